# Every collider, and their pictures.
mote: 1
systems:
  - name: drops
    events: [collision]
    emit: [sphere: {count: 5, position: [0, 3, 0]}]
    forces: [gravity]
    update:
      - collide_plane: {friction: 0.3}
      - collide_sphere: {position: [0, "time", 0]}
      - collide_box: {response: stick}
      - collide_capsule: {response: kill}
      - collide_mesh: {file: tetrahedron.obj}
      - collide_world
  - name: hail
    emit: [sphere: {count: 5, position: [0, 3, 0]}]
    update:
      - collide_field: {file: tetrahedron.obj, resolution: 8}
      - collide_field: {name: ball, file: ball.vf, bounds: [[0, 0, 0], [1, 1, 1]]}
      - collide_height: {file: hills.png}
  - name: sleet
    emit: [sphere: {count: 5, position: [0, 3, 0]}]
    update:
      - collide_field: {distance: "length(P) - 0.4"}
      - collide_height: {height: "0.1 * P.x"}
      - collide_depth
render: {colliders: true}
