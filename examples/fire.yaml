# A campfire: flipbook flames, sparks as streaks, and smoke that shades itself.
mote: 1
prewarm: 3

systems:
  - name: flames
    emit:
      - disc: {position: [0, 0.2, 0], radius: 0.33, rate: 150, speed: 0.4, life: {between: [0.6, 1.2]}}
    forces:
      - curl: {frequency: 2, strength: 1.5}
      - gravity: {acceleration: "vec3(-3.0 * P.x, 2.4, -3.0 * P.z)"}
    update:
      - size_over_life: {curve: [0.5, 1, 0.8, 0.5]}
      - color_over_life: {gradient: ["#ffc86000", "#ffa030", "#ff6412", "#c0200000"]}
    draw: [sprites: {size: 0.65, shape: flame}]

  - name: sparks
    emit:
      - disc: {radius: 0.3, rate: 140, speed: 2, spread: 25, life: {between: [0.6, 2]}}
    forces: [curl: {frequency: 1.5, strength: 6}, wind: {velocity: [0.5, 1.2, 0]}]
    update: [color_over_life: {gradient: ["#ffd080", "#ff6010", "#80100000"]}]
    draw: [streaks: {width: 0.005, color: [8, 8, 8]}]

  - name: smoke
    emit:
      - disc: {position: [0, 1, 0], radius: 0.2, rate: 70, speed: 0.8, life: 3, angle: {between: [0, 360]}}
    forces: [curl, wind: {velocity: [0.6, 0.7, 0]}]
    update:
      - size_over_life: {curve: [0.4, 1, 1.6]}
      - color_over_life: {gradient: ["#c0602000", "#60483c50", "#44444828", "#44444800"]}
    draw: [volume: {size: 0.7, shape: smoke}]

  - name: coals
    emit:
      - disc: {radius: 0.55, count: 260, pattern: even, pscale: {between: [0.5, 1.3]},
               color: "mix(vec4(3, 0.5, 0.05, 1), vec4(0.03, 0.02, 0.02, 1), smoothstep(0.1, 0.5, length(P)))"}
      - ring: {radius: 0.7, count: 17, steps: 17, pscale: {between: [2, 2.8]}, color: "#7a5c4c"}
    draw: [meshes: {shape: shard, size: 0.12, facing: random}]

camera: {position: [0, 1.7, 4.6], target: [0.1, 1, 0], orbit: 8}
render: {exposure: 1, background: "#0a0d16", light: {from: [0, 1, 0.2], color: "#ffb070"}}
