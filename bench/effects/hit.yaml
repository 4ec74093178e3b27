# A bullet's impact: additive sparks, and smoke that has to be sorted.
mote: 1
camera: {position: [0, 2, 8], target: [0, 0, 0]}
render: {exposure: 1}
systems:
  - name: sparks
    emit:
      - point: {count: 40, speed: {between: [2, 6]}, spread: 70, life: {between: [0.3, 0.8]}}
    forces: [gravity, drag: {rate: 2}]
    update:
      - color_over_life: {gradient: ["#ffe0a0", "#ff600000"]}
    draw:
      - streaks: {width: 0.02}
  - name: smoke
    emit:
      - sphere: {count: 12, radius: 0.1, speed: 0.6, life: {between: [0.8, 1.2]}, angle: {between: [0, 360]}}
    forces: [drag: {rate: 2}]
    update:
      - color_over_life: {gradient: ["#808080c0", "#40404000"]}
    draw:
      - sprites: {size: 0.4, shape: smoke, blend: alpha}
