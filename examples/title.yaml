# A word burns in the wind, in a loop with no seam.
mote: 1
loop: 3
step_rate: 30
systems:
  - name: veils
    emit: [text: {string: mote, size: 2, from: outline, rate: 150000, life: 2}]
    forces:
      - curl: {frequency: 1.5, strength: "2.6 * age", drift: 1.3}
      - wind: {velocity: [0.6, 0.8, -0.3], rate: 1.5}
    update:
      - color_over_life: {gradient: [[0, "#ffd890"], [0.08, "#ff7020"], [0.3, "#e02070"], [0.55, "#6030ff"], [0.8, "#1080ff"], [1, "#10c0ff00"]]}
    draw: [sprites: {size: 0.004}]

  - name: letters
    emit: [text: {string: mote, size: 2, from: outline, count: 20000, color: "#ffe0b0"}]
    draw: [sprites: {size: 0.008}]

  - name: embers
    emit:
      - box: {size: [9, 4, 12], rate: 90, life: 3, velocity: [0.3, 0.35, 0], pscale: "0.4 + pow(random(), 4.0)"}
    forces: [curl: {strength: 0.3}]
    update: [color_over_life: {gradient: ["#ffa03000", "#ff6020", "#c030c0", "#2060ff00"]}]
    draw: [sprites: {size: 0.025, gain: 5}]

camera: {position: [0.1, 0.4, 8], target: [0.1, 0.4, 0], fov: 30, aperture: 0.16, bokeh: disc}
render: {exposure: 1.5, background: {gradient: ["#04050e", "#140818"]}}
