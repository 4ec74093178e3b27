mote: 1
measures:
  centre: {mean: P, of: embers}
  hottest: {max: heat, of: air}
systems:
  - name: air
    grid: {cells: [6, 6]}
    init: [kernel: {code: "void main() { density = float(TDDimCoords(id)[0]); }"}]
    update:
      - diffuse: {attribute: heat}
      - collide_sphere
      - gas: {cycles: 1}
    draw: [image, image: {attribute: heat, gradient: ["#00000000", "#ff8000"]}]
  - name: embers
    attributes: {hits: float}
    emit:
      - cells: {grid: air, count: 3, rate: "20000.0 + time"}
    forces:
      - advect: {grid: air}
      - follow_gradient: {grid: air, attribute: heat}
      - spring: {position: centre}
    update:
      - deposit: {grid: air, attribute: heat, value: hottest}
      - kernel:
          uniforms: {target: {system: embers, attribute: hits}}
          code: "void main() { scatterMax(target, 0, P.x); }"
