# A tornado: a vortex lifts a funnel of lit dust into a cloud, and tumbling debris.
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
    draw: [volume: {size: 0.3, shape: smoke, color: "#c0b4a4"}]

  - name: cloud
    emit: [disc: {position: [0, 6.9, -2], radius: 10, count: 2500, angle: {between: [0, 360]}}]
    init: [kernel: {code: "void main() { P.y += 0.08 * length(P.xz) + 0.5 * simplexNoise(0.5 * P, 1u); }"}]
    forces: [vortex: {strength: 1, pull: 0.01}, drag: {rate: 3}]
    draw: [volume: {size: 1.8, shape: smoke, color: "#8890a090"}]

  - name: debris
    emit:
      - disc: {radius: 1.5, rate: 120, life: 6, pscale: {between: [0.3, 1]}, color: {between: ["#403020", "#b08050"]}}
    forces:
      - vortex: {strength: 7, pull: 5, lift: {between: [0.3, 2]}}
      - drag: {rate: 2}
    update: [spin_over_life: {rate: {between: [-500, 500]}}]
    draw: [meshes: {shape: shard, size: 0.12, facing: random}]

camera: {position: [0, 1.8, 12], target: [0, 3.1, 0], fov: 38}
render:
  background: {gradient: [[0.25, "#1c2838"], [0.72, "#7c8c98"]]}
  ground: {color: "#5c5844", reflection: 0, radius: 40}
  light: {from: [-1, 0.14, -0.3], color: [6, 4, 2.2], ambient: [0.2, 0.24, 0.34]}
