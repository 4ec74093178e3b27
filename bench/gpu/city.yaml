# Agents find their way around three long walls to one goal.
mote: 1
systems:
  - name: agents
    emit:
      - box: {position: [1536, 1536, 0], size: [3072, 3072, 0], count: 10000000}
    crowd:
      map:
        size: [3072, 3072]
        patches:
          - {cells: [768, 0, 8, 2400]}
          - {cells: [1536, 672, 8, 2400]}
          - {cells: [2304, 0, 8, 2400]}
      goals:
        - {position: [2900, 200], radius: 20}
      speed: 4
      max_density: 2.5
