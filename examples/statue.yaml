# A chess pawn of lit grains, which die in a wave and blow away as embers that light it.
mote: 1
seconds: 4

systems:
  - name: pawn
    emit:
      - sphere:
          position: [0, 1.55, 0]
          radius: 0.3
          from: surface
          count: 9000
          life: &wave 4.8 - 3.5 * P.x - 1.4 * P.y + 0.5 * simplexNoise(3.0 * P, 1u)
      - torus: {position: [0, 1.22, 0], radius: 0.24, tube_radius: 0.06, from: surface, count: 4500, life: *wave}
      - cone: {position: [0, 1.7, 0], direction: [0, -1, 0], radius: 0.36, height: 1.45, from: side,
               count: 13000, life: *wave}
      - torus: {name: foot, position: [0, 0.24, 0], radius: 0.36, tube_radius: 0.12, from: surface,
                count: 13000, life: *wave}
      - cylinder: {position: [0, 0.07, 0], radius: 0.56, height: 0.14, from: surface, count: 19000, life: *wave}
    draw: [meshes: {shape: sphere, size: 0.032, color: "#e8e4dc", roughness: 0.5}]

  - name: embers
    emit:
      - sphere: {source: pawn, event: death, count: 8, radius: 0.016, speed: 0.04, spread: 180, life: {between: [1, 3]},
                 pscale: "0.6 + 3.0 * pow(random(), 200.0)"}
    forces:
      - curl: {frequency: 2.5, strength: 1.3}
      - wind: {velocity: [1.4, -0.05, 0], rate: 1.5}
    update:
      - color_over_life: {gradient: ["#ffd890", "#ff7820", "#f04020", "#a0204080", "#40208000"]}
    draw: [sprites: {size: 0.004, color: [2.5, 2.5, 2.5], light: 3}]

camera: {position: [1, 1.5, 4.9], target: [0.75, 0.98, 0], fov: 30}
render:
  exposure: 1
  bloom: 0.2
  background: "#080a12"
  ground: {color: "#50535e", reflection: 0.25}
  light: {from: [-1, 0.7, 0.25], color: [1.3, 1.7, 2.3], ambient: [0.03, 0.05, 0.09]}
