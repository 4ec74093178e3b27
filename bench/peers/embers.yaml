# 100,000 live points with births, deaths, drag and turbulence. quarks.mjs has the same effect.
mote: 1
systems:
  - name: embers
    emit:
      - point: {rate: 50000, speed: 3, spread: 180, life: {between: [1.5, 2.5]}}
    forces:
      - curl: {frequency: 1, strength: 1}
      - drag: {rate: 1}
