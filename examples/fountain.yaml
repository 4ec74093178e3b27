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
    forces:
      - gravity
      - curl: {frequency: 0.8, strength: "3.0 + sin(time)"}
      - drag: {rate: 0.4}
    update:
      - collide_plane: {position: [0, 0, 0], normal: [0, 1, 0], bounce: 0.4, friction: 0.2}
      - color_over_life: {gradient: ["#fff3c4", "#ff7a18", "#80100000"]}
    draw:
      - sprites: {size: 0.015}
camera: {position: [0, 2, 8], target: [0, 1.5, 0], fov: 40}
