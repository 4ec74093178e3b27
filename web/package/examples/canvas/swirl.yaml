# A ring of light that frays in the wind. Hold the pointer down to pull on it.
mote: 1
prewarm: 3
parameters:
  mouse: [0, 0, 0]
  mouse_down: false
systems:
  - name: light
    emit:
      - ring: { radius: 1, direction: [0, 0, 1], rate: 30000, life: { between: [1, 4] } }
    forces:
      - curl: { frequency: 1.1, strength: 0.9, drift: 0.3 }
      - gravity: { acceleration: 'mouse_down ? 4.0 * normalize(mouse - P) : vec3(0)' }
      - drag: { rate: 2 }
    update:
      - color_over_life: { gradient: ['#ffe0a0', '#ff5a78', '#7a48ff', '#1060ff00'] }
    draw: [sprites: { size: 0.008 }]
camera: { position: [0, 0, 6], target: [0, 0, 0] }
render: { exposure: 2 }
