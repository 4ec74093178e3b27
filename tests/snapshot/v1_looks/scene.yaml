# Version 1 kept no headings, strands, previous looks or sizes from `init`.
mote: 1
systems:
  - name: darts
    emit: [point: {count: 1, velocity: [6, 0, 0], life: 2}]
    init: [kernel: {code: "void main() { pscale = 3.0; }"}]
    update: [size_over_life: {curve: [2, 2]}]
    draw: [meshes: {size: 1, facing: vel}]
  - name: trail
    emit: [point: {source: darts, per_metre: 2, life: 2}]
    draw: [ribbons: {width: 0.1}]
camera: {position: [0, 0, 20], target: [0, 0, 0]}
render: {exposure: 1}
