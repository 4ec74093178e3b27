# Crowds, with each kind of map.
mote: 1
systems:
  - name: people
    emit: [box: {position: [2, 2, 0], size: [3, 3, 0], count: 6, group: "int(id % 2u)", mass: 2}]
    crowd:
      map:
        rows: ["......", ".#.~..", "......", "......"]
        legend: {"~": 3}
        subdivide: 2
        patches: [{cells: [4, 2, 1, 1], cost: "time < 0.4 ? 0.0 : 1.0"}, {cells: [5, 3, 1, 1]}]
      groups: [{radius: 0.15}, {radius: 0.4, speed: 3}]
      goals: [{position: ["5.0", "1.0 + time"], exit: true}, {position: [1, 3], size: [1, 1], group: 1}]
      congestion: 2
      contacts: true
      pedestrians: true
      overlays: [density, pressure, flow]
  - name: block
    emit: &few [point: {count: 1, position: [0.5, 0.5, 0]}]
    crowd:
      map:
        rows: |
          ...
          .#.
      goals: &goals [position: [2, 1]]
      speed: {between: [1, 2]}
  - {name: open, emit: *few, crowd: {map: {size: [4, 4]}, goals: *goals}}
  - {name: tiles, emit: *few, crowd: {map: {file: hall.csv, legend: {3: 2}}, goals: *goals}}
  - {name: benchmark, emit: *few, crowd: {map: {file: hall.map}, goals: *goals}}
  - {name: painted, emit: *few, crowd: {map: {file: hills.png, legend: {"#000000": 2}}, goals: *goals}}
