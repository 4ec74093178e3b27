# A chess pawn, made of shapes, whose particles die in a wave and blow away as embers.
mote: 1
seconds: 4

systems:
  - name: pawn
    emit:
      - sphere:
          position: [0, 1.55, 0]
          radius: 0.3
          from: surface
          count: 70000
          life: &wave 4.8 - 3.5 * P.x - 1.4 * P.y + 0.5 * simplexNoise(3.0 * P, 1u)
          color: &marble "vec4(vec3(0.9, 0.92, 1) * pow(0.52 + 0.48 * dot(N, vec3(-0.68, 0.55, 0.48)), 3.0), 1)"
      - torus: {position: [0, 1.22, 0], radius: 0.24, tube_radius: 0.06, from: surface, count: 35000,
                life: *wave, color: *marble}
      - cone: {position: [0, 1.7, 0], direction: [0, -1, 0], radius: 0.36, height: 1.45, from: side,
               count: 100000, life: *wave, color: *marble}
      - torus: {name: foot, position: [0, 0.24, 0], radius: 0.36, tube_radius: 0.12, from: surface,
                count: 100000, life: *wave, color: *marble}
      - cylinder: {position: [0, 0.07, 0], radius: 0.56, height: 0.14, from: surface, count: 150000,
                   life: *wave, color: *marble}
    draw: [sprites: {size: 0.011, shape: disc, blend: alpha}]

  - name: embers
    emit:
      - point: {source: pawn, event: death, count: 1, speed: 0.04, spread: 180, life: {between: [1, 3]},
                pscale: "0.6 + 3.0 * pow(random(), 200.0)"}
    forces:
      - curl: {frequency: 2.5, strength: 1.3}
      - wind: {velocity: [1.4, -0.05, 0], rate: 1.5}
    update:
      - color_over_life: {gradient: ["#ffd890", "#ff7820", "#f04020", "#a0204080", "#40208000"]}
    draw: [sprites: {size: 0.004, color: [2.5, 2.5, 2.5]}]

camera: {position: [0.8, 1.4, 4.4], target: [0.8, 1.05, 0], fov: 32}
render: {exposure: 1}
