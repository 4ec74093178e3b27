# A million particles in curl noise, held together by a pull to the centre.
mote: 1
systems:
  - name: swarm
    emit:
      - sphere: {radius: 2, count: 1000000}
    forces:
      - curl: {frequency: 0.8, strength: 3}
      - radial: {position: [0, 0, 0], strength: 1.5, falloff: none}   # a positive strength attracts
      - drag: {rate: 0.9}
    update:
      - color_by_speed: {range: [0, 3], gradient: ["#3366ff", "#ff4d1a"]}
