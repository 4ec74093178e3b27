# The embers of ../peers/embers.yaml, with no births or deaths after the first burst.
mote: 1
systems:
  - name: dust
    emit:
      - point: {count: 100000, speed: 3, spread: 180, life: 1000}
    forces:
      - curl: {frequency: 1, strength: 1}
      - drag: {rate: 1}
