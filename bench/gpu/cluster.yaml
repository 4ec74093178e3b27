# Bodies that each pull on all the others.
mote: 1
systems:
  - name: bodies
    emit:
      - sphere: {radius: 1, count: 100000}
    forces:
      - nbody: {method: direct, constant: 0.00001, softening: 0.01}
