# Ribbons of magic: wisps race round a knot, and leave trails and twinkling dust.
mote: 1
prewarm: 3

systems:
  - name: wisps
    emit:
      - sphere: {radius: 0.1, count: 9,
                 color: "mix(vec4(0, 0.6, 1, 1), vec4(1, 0.03, 0.5, 1), pow(float(id) / 8.0, 2.0))"}
    forces:
      - spring:
          stiffness: 60
          damping_ratio: 0.4
          position: ["1.9 * sin(1.1 * time + 0.04 * float(id))", "0.8 * sin(2.2 * time)", "cos(1.1 * time)"]
      - curl: {frequency: 3, strength: 9, drift: 1}
    draw: [sprites: {shape: glow, size: 0.3}]

  - name: ribbons
    emit:
      - point: {source: wisps, rate: 90, life: 5.5, inherit: [color]}
    forces: [curl: {frequency: 1.2, strength: 0.12}, drag]
    update: [opacity_over_life: {curve: [1, 0.8, 0]}]
    draw: [ribbons: {width: 0.12, shape: glow, color: [3, 3, 3]}]

  - name: dust
    emit:
      - point: {source: wisps, rate: 120, speed: {between: [0, 0.3]}, spread: 180, life: {between: [1, 4]},
                inherit: [color], pscale: "0.15 + pow(random(), 12.0)"}
    forces: [curl: {strength: 0.3}, drag]
    update: [opacity_over_life: {scale: "0.6 + 0.4 * sin(14.0 * age + float(id))"}]
    draw: [sprites: {shape: star, size: 0.14, color: [5, 5, 5]}]

camera: {position: [0, 0.5, 5.6], target: [0, 0, 0]}
render: {exposure: 1, background: "#07040f"}
