# The scene of flock.yaml, with an operator of its own in place of the built-in one.
mote: 1
step_rate: 100000
operators: [flock.glsl]
systems:
  - name: points
    emit: [box: {size: [23.2, 23.2, 23.2], count: 100000, speed: 0.5, spread: 180}]
    forces: [flock: {}]
