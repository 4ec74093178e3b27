# Every solver but the crowd's.
mote: 1
systems:
  - name: birds
    emit: [sphere: {count: 9}]
    forces:
      - flock
      - flee: {from: hawks}
    update:
      - neighbours: {count: 2}
      - kernel: {code: "void main() { Cd = TDIn_Cd(0, TDIn_Nebr(0, TDIndex(), 0)); }"}
  - name: hawks
    emit: [sphere: {count: 2}]
    forces:
      - chase: {prey: birds}
      - nbody: {from: stars}
  - name: stars
    integrator: verlet
    emit: [sphere: {count: 9}]
    forces:
      - nbody: {region: {radius: 5}}
      - coulomb: {method: direct, charge: {between: [-1, 1]}}
  - name: water
    emit: [lattice: {size: [0.1, 0.1, 0.1]}]
    forces:
      - fluid: {sound_speed: 2}
  - name: sand
    emit: [box: {count: 9}]
    forces:
      - grains: {max_speed: 0.2}
  - name: fabric
    emit:
      - rope: {count: 4}
      - cloth: {columns: 3, rows: 3}
      - cloth_mesh: {file: kite.obj}
    update:
      - constraints: {pin: "id == 0u", bending: 0.01, drag: 1, wind: "P.zxy", rate: 120}
  - name: word
    emit: [box: {count: 9}]
    update:
      - morph: {to: sand, looks: true}
