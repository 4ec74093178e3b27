# With state.snap: particles that are stuck to each kind of collider, most of them moving.
mote: 1
parameters: {lift: 0.25}
systems:
  - name: s
    emit: [point: {count: 6, position: [3 * id, 1.5, 0], velocity: [0, -9, 0]}]
    update:
      - collide_box: {position: [0, 0, time], size: [1, 1, 4], response: stick}
      - collide_sphere: {position: [3, lift, 0], response: stick}
      - collide_capsule: {position: {keys: [[0, [6, 0, 0]], [2, [6, 0, 2]]]}, response: stick}
      - collide_mesh: {file: slab.obj, position: [9, 0, time], response: stick}
      - collide_field: {file: slab.obj, resolution: 8, position: [12, 0, time], response: stick}
      - collide_plane: {position: [0, -1, time], response: stick}
