# Every kind of value, in the parameters and in the drawing.
mote: 1
audio: live
parameters:
  lift: "glow * sway + bass"
  glow: {value: 1, max: 4, osc: /glow}
  bass: {audio: [20, 150]}
  sway: {keys: sway.csv, ease: smooth, loop: true}
systems:
  - name: sparks
    emit: [point: {count: 4, speed: lift}]
    draw: [sprites: {size: "0.1 + lift", color: [1, sway, 0]}, sprites: {size: 0.1}]
camera: {position: {keys: [[0, [0, 0, 5]], [1, [1, 0, 5]]], ease: step}, target: [0, 0, 0]}
render: {exposure: glow, motion_blur: 0.1}
