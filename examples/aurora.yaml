# An aurora: charged particles from a wavering curtain spiral up a magnetic field, green to violet.
mote: 1
prewarm: 4

systems:
  - name: curtain
    emit:
      - curve:
          points: [[-9, 0, -14], [-5, 0, -7], [-1, 0, -9], [-2, 0, -3], [2, 0, -4], [3, 0, 0], [7, 0, 1]]
          rate: 150000
          normal_speed: 0.15
          velocity: [0, "0.3 + random() * (0.7 + 0.6 * simplexNoise(vec2(3.0 * P.x, 0.3 * time), 1u))", 0]
          life: {between: [0.5, 3.5]}
    forces:
      - lorentz: {magnetic: [0.3, 5, 0]}
      - curl: {frequency: 1, strength: 0.4, drift: 0.1}
    update:
      - color_over_life: {gradient: ["#40ff9000", "#30ff80", "#10d0a0a0", "#5050ff70", "#c030c040", "#c0204000"]}
    draw: [streaks: {width: 0.02, seconds: 0.2}]

  - name: stars
    emit:
      - sphere: {radius: 60, from: surface, count: 9000, pscale: "0.3 + pow(random(), 6.0)"}
    draw: [sprites: {size: 0.12, color: [30, 30, 36]}]

camera: {position: [0, -4, 7], target: [0, 1, -4], fov: 45}
render: {background: "#030614"}
