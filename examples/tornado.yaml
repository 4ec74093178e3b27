# A tornado: a vortex lifts a funnel of lit dust, and tumbling debris.
mote: 1
prewarm: 6

systems:
  - name: dust
    emit:
      - disc: {radius: 2.4, rate: 5000, life: 6, angle: {between: [0, 360]}, pscale: {between: [0.5, 1.2]},
               mass: {between: [0.7, 1.5]}}
    forces:
      - vortex:
          position: ["0.35 * sin(0.7 * P.y + time)", 0, "0.3 * cos(0.5 * P.y + time)"]
          strength: 18
          pull: "44.0 / (1.0 + 0.4 * P.y * P.y)"
          lift: 7
      - curl: {frequency: 1.2, strength: 5}
      - drag: {rate: 6}
    update:
      - size_over_life: {curve: [1, 0.7, 1, 1.5, 2.5]}
      - opacity_over_life: {curve: [0, 0.16, 0.2, 0.1, 0]}
    draw: [volume: {size: 0.36, shape: smoke, color: "#e0ccb0", shadow: 1.2}]

  - name: debris
    emit:
      - disc: {radius: 1.5, rate: 120, life: 6, pscale: {between: [0.3, 1]}, color: {between: ["#403020", "#b08050"]}}
    forces:
      - vortex: {strength: 7, pull: 5, lift: {between: [0.3, 2]}}
      - drag: {rate: 2}
    update: [spin_over_life: {rate: {between: [-500, 500]}}]
    draw: [meshes: {shape: shard, size: 0.12, facing: random}]

camera: {position: [0, 1, 12], target: [0, 3.2, 0], fov: 38}
render: {background: "#10161e", light: {from: [-1, 0.5, 0.6], color: [2.6, 1.9, 1.2]}}
