# A cloud of embers that the mouse leads in `mote view`. Left alone, the lure wanders.
mote: 1
seconds: 12
parameters:
  mouse: [0, 0, 0]
  mouse_down: 0
systems:
  - name: embers
    emit:
      - sphere: {radius: 3, rate: 40000, life: {between: [3, 5]}}
    forces:
      - radial:
          position: "mix(vec3(2.4 * sin(0.9 * time), 0.9 * sin(1.8 * time), 0.0), mouse, mouse_down)"
          strength: 7
          falloff: inverse
          radius: 1.5
          softening: 0.4
      - curl: {frequency: 0.6, strength: 5}
      - drag: {rate: 1.6}
    update:
      - color_by_speed: {range: [0.5, 5], gradient: ["#0a1450", "#c02860", "#ff9a3c", "#fff3c4"]}
    draw:
      - sprites: {size: 0.012}
camera: {position: [0, 1, 10], target: [0, 0, 0], fov: 38}
render: {exposure: 3}
