mote: 1
systems:
  - name: ring
    emit: [torus: {count: 2111, life: {between: [0.05, 3]}, color: [1, 0, 0]}]
  - name: dust
    emit: [box: {count: 2203, rate: 300}]
    forces: [curl]
    update:
      - morph: {to: ring, seconds: 0.2, looks: true}
