# Particles that climb their own trail, held together by a measure.
mote: 1
measures:
  centre: {mean: P, of: ants}
systems:
  - name: ants
    emit:
      - sphere: {count: 300, speed: 1, spread: 180}
    forces:
      - follow_gradient: {grid: trail, attribute: scent, strength: 3}
      - spring: {position: centre}
    update:
      - deposit: {grid: trail, attribute: scent, rate: 20}
  - name: trail
    grid: {cells: [9, 7, 5], size: [3, 3, 3], wrap: repeat}
    attributes: {scent: float}
    update:
      - diffuse: {attribute: scent, rate: 4}
