# A ring of embers, drawn to a wandering lure. Drag to move the lure.
mote: 1
seconds: 12
parameters:
  mouse: [0, 0, 0]
  mouse_down: 0
systems:
  - name: embers
    emit:
      - ring: {radius: 2.9, direction: [0, 0, 1], pattern: even, rate: 60000, life: 3}
    forces:
      - radial:
          position: "mix(vec3(1.4 * sin(0.9 * time), 0.8 * sin(1.3 * time), 0.0), mouse, mouse_down)"
          strength: 5.5
          falloff: inverse
          softening: 0.3
      - curl: {frequency: 1.5, strength: 1.7}
      - drag: {rate: 2}
    update:
      - color_over_life: {gradient: ["#2050ff30", "#8040ff", "#ff4070", "#ffa040", "#fff3c400"]}
    draw:
      - sprites: {size: 0.008}
camera: {position: [0, 0, 10.5], target: [0, 0, 0], fov: 38}
render: {exposure: 4}
