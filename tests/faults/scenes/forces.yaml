# Every force and look over life that needs no solver, and every integrator.
mote: 1
prewarm: 0.02
systems:
  - name: dust
    emit: [sphere: {count: 5, life: 2}]
    forces:
      - gravity: {region: {shape: box, size: [2, 2, 2], falloff: 0.5}}
      - axial
      - planar
      - radial
      - vortex
      - curl
      - wind: {gusts: 0.5}
      - field: {vector: "P.yzx"}
      - field_file: {file: wind.fga}
      - follow_curve: {points: [[0, 2, 0], [0.3, 1, 0.2], [0, 0, 0]]}
      - conform: {shape: field, file: tetrahedron.obj, resolution: 8}
    update:
      - limit_speed
      - color_by_speed
      - color_over_life: {gradient: [[0, "#ffffff"], [0.3, "#ff0000"], [1, "#00000000"]]}
      - opacity_by_speed
      - opacity_over_life: {curve: [[0, 0], [0.1, 1], [1, 0]]}
      - size_by_speed
      - size_over_life: {curve: [0, 1, 0.5, 0]}
      - spin_by_speed
      - spin_over_life
  - name: ions
    integrator: rk4
    emit: [sphere: {count: 5}]
    forces:
      - lorentz: {magnetic: [0, 1, 0]}
      - drag
  - name: beads
    integrator: verlet
    substeps: 2
    emit: [sphere: {count: 5}]
    forces:
      - spring
  - name: strays
    integrator: explicit
    emit: [sphere: {count: 5, speed: 1}]
