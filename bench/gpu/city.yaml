# Agents find their way around three long walls to one goal.
mote: 1
systems:
  - name: agents
    emit:
      - box: {position: [1400, 1400, 0], size: [2800, 2800, 0], count: 10000000}
    crowd:
      map:
        size: [2800, 2800]
        patches:
          - {cells: [700, 0, 8, 2200]}
          - {cells: [1400, 600, 8, 2200]}
          - {cells: [2100, 0, 8, 2200]}
      goals:
        - {position: [2600, 200], radius: 20}
      speed: 4
      max_density: 2.5
