# A cubic metre of water runs down a tank.
mote: 1
systems:
  - name: water
    emit:
      - lattice: {size: [1, 1, 1], position: [-1, 0.5, 0], spacing: 0.01, jitter: 0.05}
    forces:
      - gravity
      - fluid: {spacing: 0.01, sound_speed: 16, tank_min: [-1.5, 0, -0.5], tank_max: [1.5, 9, 0.5]}
