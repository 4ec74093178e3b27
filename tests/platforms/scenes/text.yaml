mote: 1
systems:
  - name: word
    emit:
      - text: {string: "m\ne", from: outline, depth: 0.1, count: 101}
