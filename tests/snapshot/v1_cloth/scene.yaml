mote: 1
systems:
  - name: obj
    emit: [cloth_mesh: {file: parts.obj}]
    forces: [gravity]
    update: [constraints]
  - name: gltf
    emit: [cloth_mesh: {file: parts.gltf}]
    forces: [gravity]
    update: [constraints]
