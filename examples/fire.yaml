# A campfire: flipbook flames, which light their smoke, the logs and the ground; and sparks as streaks.
mote: 1
prewarm: 3

systems:
  - name: flames
    emit:
      - disc: {position: [0, 0.25, 0], radius: 0.3, rate: 75, speed: 0.6, life: {between: [0.5, 1.15]},
               pscale: {between: [0.5, 1]}, angle: {between: [-12, 12]}}
    forces:
      - curl: {frequency: 2, strength: 2}
      - gravity: {acceleration: "vec3(-4.0 * P.x, 2.4, -4.0 * P.z)"}
    update:
      - size_over_life: {curve: [0.6, 1, 0.8, 0.3]}
      - color_over_life: {gradient: ["#ffc86000", "#ffa03090", "#ff7414", "#ff5008", "#f0300000"]}
    draw: [sprites: {size: 0.55, scale: [0.8, 1.6], shape: flame, gain: 2.2, light: 8}]

  - name: sparks
    emit:
      - disc: {position: [0, 0.6, 0], radius: 0.25, rate: 100, speed: 1.5, spread: 30, life: {between: [0.6, 2]}}
    forces: [curl: {frequency: 3, strength: 3}, wind: {velocity: [0.4, 1, 0], rate: 2}]
    update: [color_over_life: {gradient: ["#ffd080", "#ff6010", "#80100000"]}]
    draw: [streaks: {width: 0.002, seconds: 0.03, color: [16, 16, 16], light: 0}]

  - name: smoke
    emit:
      - disc: {position: [0, 0.9, -0.2], radius: 0.25, rate: 150, speed: 0.9, life: 2.5, angle: {between: [0, 360]}}
    forces: [curl: {frequency: 2.5, strength: 1.5}, wind: {velocity: [0.5, 0.9, 0], rate: 2}]
    update:
      - size_over_life: {curve: [0.4, 1, 1.6]}
      - opacity_over_life: {curve: [0, 0.2, 0.15, 0]}
    draw: [volume: {size: 0.4, shape: smoke, color: "#808080"}]

  - name: logs
    attributes: {N: vec3}
    emit:
      - ring: {position: [0, 0.17, 0], radius: 0.36, count: 7, steps: 7, pscale: {between: [0.85, 1.1]},
               N: "vec3(-P.x + 0.3 * P.z, 0.2, -P.z - 0.3 * P.x)"}
    draw: [meshes: {shape: cylinder, size: 0.65, scale: [0.2, 1, 0.2], facing: N, color: "#483020", roughness: 0.9}]

  - name: stones
    emit:
      - ring: {position: [0, 0.03, 0], radius: 0.78, count: 19, steps: 19, pscale: {between: [0.7, 1.3]},
               angle: {between: [0, 180]}}
    draw: [meshes: {shape: sphere, size: 0.28, scale: [1, 0.6, 0.75], color: "#787068", roughness: 0.8}]

camera: {position: [0, 1.5, 4.2], target: [0.1, 0.9, 0], orbit: 8}
render:
  exposure: 1
  bloom: 0.2
  background: "#080b16"
  ground: {color: "#6a5c50", reflection: 0}
  light: {from: [-1, 1, 0.3], color: [0.2, 0.3, 0.55], ambient: [0.03, 0.04, 0.08]}
