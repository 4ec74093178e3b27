# Two streams cross. Each is a group, with an exit of its own.
mote: 1
seconds: 40
systems:
  - name: streams
    emit:
      - box: {name: west, position: [2, 27, 0], size: [3, 18, 0], rate: 42, group: 0, color: "#ff8a30"}
      - box: {name: north, position: [48, 2, 0], size: [18, 3, 0], rate: 42, group: 1, color: "#30a0ff"}
    capacity: 8000
    crowd:
      map: {size: [96, 54]}
      groups:
        - {speed: 4}
        - {speed: 4}
      goals:
        - {group: 0, position: [95, 27], size: [2, 54], exit: true}
        - {group: 1, position: [48, 53], size: [90, 2], exit: true}
      radius: 0.3
      contacts: true
