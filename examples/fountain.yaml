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
          pscale: "0.08 + 9.0 * pow(random(), 120.0)"
    forces:
      - gravity
      - curl: {frequency: 0.8, strength: "3.0 + sin(time)"}
      - drag: {rate: 0.4}
    update:
      - collide_plane: {position: [0, 0, 0], normal: [0, 1, 0], bounce: 0.4, friction: 0.2}
      - color_over_life: {gradient: ["#fff3c490", "#ff7a18", "#80100000"]}
    draw:
      - streaks: {width: 0.0015, seconds: 0.04, color: [1, 0.75, 0.5]}
camera: {position: [0, 0.6, 4.2], target: [0, 1.3, 0], fov: 50}
render:
  exposure: 2.6
  bloom: 0.3
  background: "#060812"
  ground: {color: "#403838"}
  lights: [point: {position: [0, 0.7, 0], color: "#ff9040", intensity: 2}]
  environment: {intensity: 0.1}
