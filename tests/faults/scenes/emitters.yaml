# Every emitter, each kind of value, and births from events.
mote: 1
parameters: {gust: 1.5, tint: "#ff8000", aim: {keys: [[0, [0, 1, 0]], [1, [1, 0, 0]]]}}
systems:
  - name: shapes
    capacity: 200
    attributes: {heat: float, trail: "vec2[2]"}
    events: [birth, death, 3]
    emit:
      - point: {rate: {keys: [[0, 5], [1, 60]]}, life: &life {between: [0.2, 1]}, heat: "gust * 2.0"}
      - sphere: {count: 3, life: *life, color: tint, direction: aim, speed: 1, every: 0.5}
      - box: {rate: "10.0 + time", position: [0, "sin(time)", {between: [0, 1]}]}
      - line: {per_metre: 2, position: {keys: [[0, [0, 0, 0]], [1, [4, 0, 0]]]}}
      - cone: {count: 2, pscale: {between: [1, 2]}}
      - cylinder: {count: 2}
      - disc: {count: 2}
      - ring: {count: 2}
      - torus: {count: 2}
      - lattice: {spacing: 0.5}
      - curve: {points: [[0, 0, 0], [1, 1, 0], [2, 0, 1]], count: 2}
    update:
      - size_over_life
      - raise_event: {when: "age > 0.1", number: 3}
  - name: assets
    space: local
    emit:
      - mesh: {file: tetrahedron.obj, texture: hills.png, count: 2}
      - mesh: {name: inside, file: tetrahedron.obj, from: volume, count: 2}
      - image: {file: hills.png, by: brightness, count: 2}
      - points: {file: utf16.csv}
      - mesh: {name: skinned, file: {file: skinned.gltf, tool: unity}, count: 2}
      - mesh: {name: printed, file: facet.stl, count: 2}
      - points: {name: lidar, file: scan.pts}
      - points: {name: scan, file: dots.ply}
  - name: children
    capacity: 200
    attributes: {heat: float}
    emit:
      - point: {source: shapes, event: death, count: 2, inherit: [color, heat], align: true}
      - point: {name: wake, source: shapes, rate: 20, per_metre: 1, life: 0.2, inherit_velocity: 0.5}
  - name: pool
    emit:
      - point: {count: 3, respawn: true, life: *life}
