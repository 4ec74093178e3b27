# The game spawns these, and draws them itself.
mote: 1
systems:
  - name: sparks
    capacity: 4000
    emit:
      [
        point:
          { count: 0, speed: { between: [2, 14] }, spread: 180, life: { between: [0.15, 0.6] } },
      ]
    forces: [drag: { rate: 5 }]
