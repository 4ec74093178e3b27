# A glow that is carried along, and the ribbon and the dust that it leaves behind.
mote: 1
systems:
  - name: glow
    space: local
    emit: [point: { count: 1 }]
    draw: [sprites: { shape: glow, size: 0.6, color: [1, 3, 5] }]

  - name: ribbon
    emit: [point: { rate: 60, life: 2.5 }]
    forces: [curl: { strength: 0.1 }]
    update: [color_over_life: { gradient: ['#a0f0ff', '#2080ff', '#8020ff00'] }]
    draw: [ribbons: { width: 0.16, shape: glow, color: [3, 3, 3] }]

  - name: dust
    emit: [sphere: { radius: 0.06, rate: 500, speed: 0.12, spread: 180, life: { between: [1, 3] } }]
    forces: [curl: { frequency: 2, strength: 0.5 }, drag]
    update: [color_over_life: { gradient: ['#c0f8ff', '#3090ff', '#a030ff00'] }]
    draw: [sprites: { size: 0.014, color: [3, 3, 3] }]
camera: { position: [0, 0, 5], target: [0, 0, 0] }
render: { exposure: 1 }
