# The scene of grains.yaml, with an operator of its own in place of the built-in one.
mote: 1
step_rate: 100000
operators: [grains.glsl]
systems:
  - name: points
    emit: [box: {size: [23.2, 23.2, 23.2], count: 100000, speed: 0.5, spread: 180}]
    attributes: {partners: "uint[12]", stretches: "vec3[12]"}
    update: [grains: {radius: 0.3}]
