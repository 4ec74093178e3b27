# The operators that need a file or another system.
mote: 1
seconds: 0.5
systems:
  - name: ions
    emit:
      - points: {file: ions.csv}
    forces:
      - coulomb
      - kernel:
          uniforms: {wind: wind.fga}
          code: "void main() { accel += sampleField(wind, P).xyz; }"
  - name: shell
    emit:
      - cloth_mesh: {file: tetrahedron.obj}
    forces: [gravity]
    update:
      - constraints: {pin: "P.x > 0.5"}
    draw: [surface]
