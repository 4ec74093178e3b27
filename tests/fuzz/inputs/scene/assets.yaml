mote: 1
operators: [own.glsl]
systems:
- name: s
  capacity: 99
  emit:
  - mesh: {file: a.obj, count: 5}
  - image: {file: a.png, count: 5}
  forces: [own, field_file: {file: a.fga}]
  update:
  - collide_mesh: {file: a.obj}
  - collide_field: {file: a.obj, resolution: 8}
  - collide_height: {file: a.png}
