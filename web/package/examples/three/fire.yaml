# Flames, sparks, smoke and coals.
mote: 1
prewarm: 3
systems:
  - name: flames
    emit:
      [
        disc:
          {
            position: [0, 0.2, 0],
            radius: 0.36,
            rate: 110,
            speed: 0.4,
            life: { between: [0.6, 1.2] },
          },
      ]
    forces:
      - curl: { frequency: 2, strength: 1.5 }
      - gravity: { acceleration: 'vec3(-3.0 * P.x, 2.6, -3.0 * P.z)' }
    update:
      - size_over_life: { curve: [0.5, 1, 0.8, 0.5] }
      - color_over_life: { gradient: ['#ffc86000', '#ffa030', '#ff6412', '#c0200000'] }
    draw: [sprites: { size: 0.75, shape: flame }]

  - name: sparks
    emit: [disc: { radius: 0.3, rate: 90, speed: 2.4, spread: 25, life: { between: [0.6, 2.2] } }]
    forces: [curl: { frequency: 1.5, strength: 6 }, wind: { velocity: [0.4, 1.3, 0] }]
    update: [color_over_life: { gradient: ['#ffd080', '#ff6010', '#80100000'] }]
    draw: [streaks: { width: 0.006, color: [8, 8, 8] }]

  - name: smoke
    emit:
      [
        disc:
          {
            position: [0, 1.2, 0],
            radius: 0.2,
            rate: 30,
            speed: 0.8,
            life: 3,
            angle: { between: [0, 360] },
          },
      ]
    forces: [curl, wind: { velocity: [0.5, 0.8, 0] }]
    update:
      - size_over_life: { curve: [0.4, 1, 1.6] }
      - color_over_life: { gradient: ['#c0602000', '#70584c60', '#55555838', '#55555800'] }
    draw: [volume: { size: 0.9, shape: smoke }]

  - name: coals
    emit:
      - disc:
          {
            radius: 0.55,
            count: 120,
            pattern: even,
            color: 'vec4(vec3(3, 0.5, 0.05) * (0.6 - length(P)), 1)',
          }
      - ring:
          { radius: 0.7, count: 15, steps: 15, pscale: { between: [1.6, 2.2] }, color: '#7a5c4c' }
    draw: [meshes: { shape: shard, size: 0.16, facing: random }]
camera: { position: [0, 1.5, 5], target: [0, 1, 0] }
render: { exposure: 1, light: { from: [0, 1, 0.2], color: '#ffb070' } }
