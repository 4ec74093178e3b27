# A fountain of sparks that swirl, fall and bounce.
mote: 1
seed: 7
systems:
  - name: sparks
    emit:
      - disc:
          position: [0, 0.1, 0]
          radius: 0.1
          rate: 50000
          life: {between: [1.5, 3]}
          direction: [0, 1, 0]
          spread: 12
          speed: {between: [6, 8]}
          pscale: "0.4 + 7.0 * pow(random(), 50.0)"
    forces:
      - gravity
      - curl: {frequency: 0.8, strength: "3.0 + sin(time)"}
      - drag: {rate: 0.4}
    update:
      - collide_plane: {position: [0, 0, 0], normal: [0, 1, 0], bounce: 0.4, friction: 0.2}
      - color_over_life: {gradient: ["#fff3c4", "#ff7a18", "#80100000"]}
    draw:
      - streaks: {width: 0.0015, seconds: 0.025, color: [1, 0.65, 0.35]}
camera: {position: [0, 0.9, 4.5], target: [0, 1.25, 0], fov: 48}
render: {exposure: 1.7}
