# With state.snap, what every release must load. It has some of each kind of state.
mote: 1
seed: 7
step_rate: 30
parameters: {gust: 1.5}
systems:
  # Before its parents, so that children wait from one step to the next.
  - name: sparks
    capacity: 300
    emit:
      - point: {source: shells, event: death, count: 6, speed: 2, spread: 180, life: 0.3,
                inherit: [color], align: true}
      - point: {name: smoke, source: shells, rate: 25, life: 0.25}
    forces: [gravity]

  - name: shells
    integrator: verlet
    substeps: 2
    attributes: {bounces: int, is_hot: uint}
    events: [birth, collision]
    emit:
      - disc: {radius: 1, rate: 47, speed: {between: [1, 2]}, spread: 40, color: "#ffa040",
               life: {between: [0.1, 0.5]}}
    forces:
      - gravity
      - drag: {rate: 0.5}
    update:
      - collide_sphere: {position: [0, -1, 0], radius: 1.1}
      - kernel:
          code: |
            void main() {
                vel.x += gust * dt; // sideways
                bounces += int(hitN != vec3(0.0));
                is_hot = uint(age < 0.2);
            }

  - name: people
    emit:
      - box: {position: [2, 2.5, 0], size: [1.8, 2.8, 0], count: 24, group: "int(id % 2u)"}
    crowd:
      map:
        rows: ["############", "#...#...#..#", "#.......#..#", "#...#...#..#", "############"]
        patches:
          - {cells: [4, 2, 1, 1], cost: "time < 0.4 || time > 1.2 ? 0.0 : 1.0"}
      groups: [{radius: 0.15}, {radius: 0.2, speed: 3}]
      goals:
        - {position: ["6.5", "1.5 + 0.5 * time"], exit: true}
      congestion: 2
      contacts: true
      route_budget: 5
      overlays: [density, pressure, flow]

  - name: sheet
    emit:
      - cloth: {columns: 3, rows: 3, position: [0, 3, 0], across: [1, 0, 0], down: [0, 0, 1]}
    forces: [gravity]
    update:
      - constraints: {pin: "uv.y == 0.0", bending: 0.001}

  - name: sand
    space: local
    emit:
      - points: {file: sand.csv}
      - box: {position: [0.1, 0.3, 0], size: [0.1, 0.1, 0.1], rate: 12, life: 0.45}
    forces:
      - gravity
      - grains: {radius: 0.1, max_speed: 2}
    update: [collide_plane]
