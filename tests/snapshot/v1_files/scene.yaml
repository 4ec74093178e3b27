mote: 1
systems:
  - name: cloth
    emit: [cloth_mesh: {file: cloth.obj}]
    forces: [gravity]
    update: [constraints]
  - name: splats
    emit: [points: {file: splats.ply}]
    forces: [field_file: {file: wind.fga}]
