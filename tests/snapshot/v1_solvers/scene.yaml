# With state.snap: water and cloth on colliders, and a system that has no capacity.
mote: 1
systems:
  - name: water
    emit: [lattice: {size: [0.3, 0.3, 0], position: [0.15, 0.15, 0]}]
    forces: [gravity, fluid: {dimensions: 2, tank_min: [0, -1, -1], tank_max: [0.3, 9, 1]}]
    update: [collide_plane: {bounce: 0}]
  - name: cloth
    emit: [cloth: {columns: 7, rows: 7, position: [-0.6, 0.55, -0.6], across: [1.2, 0, 0], down: [0, 0, 1.2]}]
    forces: [gravity, drag: {rate: 4}]
    update: [constraints, collide_sphere: {radius: 0.5, friction: 1, bounce: 0}]
  - name: dust
    emit: [point: {rate: 150, velocity: [1, 0, 0]}]
