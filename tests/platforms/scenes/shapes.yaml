# The emitters and colliders that need a curve, an expression or a file.
mote: 1
seconds: 0.6
systems:
  - name: drops
    emit:
      - curve: {points: [[-1, 2, 0], [0, 2.5, 0.4], [1, 2, 0], [0, 1.5, -1]], count: 101, radius: 0.2}
      - mesh: {file: tetrahedron.obj, count: 101, position: [0, 0.6, 0]}
      - mesh: {name: inside, file: tetrahedron.obj, from: volume, count: 101, position: [0, 1.2, 0]}
      - image: {file: hills.png, by: brightness, count: 101, position: [0, 1, 0.3]}
    forces:
      - gravity
      - follow_curve: {points: [[0, 2, 0], [0.3, 1, 0.2], [0, 0, 0]], speed: 4}
    update:
      - collide_field: {file: tetrahedron.obj, resolution: 12, position: [-0.3, -0.6, -0.3]}
      - collide_field: {name: ball, distance: "length(P) - 0.4", position: [0.2, 1, 0]}
      - collide_height: {file: hills.png, size: [3, 0.8, 3]}
      - raise_event: {when: "vel.y > 0.0"}
