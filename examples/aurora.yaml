# An aurora: charged particles from a wavering curtain spiral up a magnetic field, green to violet.
mote: 1
prewarm: 4

systems:
  - name: curtain
    emit:
      - curve:
          points: [[-30, 0, -34], [-13, 0, -23], [-4, 0, -17], [-8, 0, -11], [0, 0, -10], [-2, 0, -4], [3, 0, -3], [3, 0, 1], [7, 0, 3]]
          rate: 120000
          normal_speed: 0.15
          velocity: [0, "0.3 + random() * (1.1 + 0.9 * simplexNoise(vec2(2.5 * P.x, 0.3 * time), 1u))", 0]
          life: {between: [0.5, 3.5]}
    forces:
      - lorentz: {magnetic: [0.3, 5, 0]}
      - curl: {frequency: 1, strength: 0.4, drift: 0.1}
    update:
      - color_over_life: {gradient: ["#40ff9000", "#30ff80", "#10d0a0a0", "#5050ff70", "#c030c040", "#c0204000"]}
    draw: [streaks: {width: 0.04, seconds: 0.5, gain: 0.05}]

  - name: stars
    emit:
      - sphere: {radius: 60, from: surface, count: 12000, pscale: "0.25 + pow(random(), 14.0)"}
    draw: [sprites: {size: 0.08, color: [5, 5, 6]}]

  - name: firs
    emit:
      - box: {position: [0, -4.6, -1], size: [15, 0, 4], count: 150, pscale: "0.5 + 0.5 * random() + 0.02 * P.x * P.x"}
    draw: []

  - name: boughs
    emit: [point: {source: firs, event: birth, count: 9, inherit: [pscale]}]
    init: [kernel: {code: "void main() { float up = float(id % 9u) / 9.0; P.y += 1.05 * up * pscale; pscale *= 1.0 - 0.9 * up; }"}]
    draw: [meshes: {shape: cone, size: 0.55, scale: [1.35, 1, 1.35], color: "#000000", roughness: 1}]

camera: {position: [0, -4, 7], target: [0, -0.4, -4], fov: 45}
render: {exposure: 1, background: {gradient: ["#02030e", "#04101e", "#0c3038"]}}
