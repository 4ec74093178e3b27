# Steps are so short that the points stay where they are, with about 24 neighbours each.
mote: 1
step_rate: 100000
systems:
  - name: points
    emit: [box: {size: [23.2, 23.2, 23.2], count: 100000, speed: 0.5, spread: 180}]
    forces: [fluid: {spacing: 0.5}]
