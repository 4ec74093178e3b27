# The language, each kind of uniform, and operators of the scene's own.
mote: 1
operators: [lift.glsl, stair.glsl]
systems:
  - name: lures
    emit: [stair: {count: 2}]
  - name: moths
    attributes: {weights: "float[3]", heat: float}
    emit: [sphere: {count: 5}]
    init:
      - kernel: {name: kindle, code: "void main() { heat = random(); }"}
    forces:
      - lift: {how: fast, fade: [1, 0.5, 0]}
    update:
      - kernel:
          file: language.glsl
          inputs: [lures]
          passes: 2
          uniforms:
            gain: {between: [1, 2]}
            twice: "2.0 * P"
            steps: [1, 2, 3, 4, 5]
            few: [1, 2]
            corners: [[0, 1], [1, 0]]
            turn: {type: mat2, value: [0, 1, -1, 0]}
            picture: {file: hills.png, encoding: srgb, wrap: repeat}
            air: wind.fga
            ramp: ["#000000", "#ffffff"]
