# Ribbons of magic: wisps race round a knot, and leave trails and twinkling dust.
mote: 1
prewarm: 3

systems:
  - name: wisps
    emit:
      - sphere: {radius: 0.1, count: 16,
                 color: "mix(vec4(0, 0.6, 1, 1), vec4(1, 0.03, 0.5, 1), pow(float(id) / 15.0, 1.5))"}
    forces:
      - spring:
          stiffness: 60
          damping_ratio: 0.4
          position: ["1.9 * sin(1.1 * time + 0.034 * float(id))", "0.9 * sin(2.2 * time)", "1.1 * cos(1.1 * time)"]
      - curl: {frequency: 3, strength: 9, drift: 1}
    draw: [sprites: {shape: glow, size: 0.3}]

  - name: ribbons
    emit:
      - point: {source: wisps, rate: 90, life: 5.6, inherit: [color]}
    forces: [curl: {frequency: 1.2, strength: 0.12}, drag]
    update: [opacity_over_life: {curve: [1, 0.8, 0]}]
    draw: [ribbons: {width: 0.05, shape: glow, gain: 5}]

  - name: dust
    emit:
      - point: {source: wisps, rate: 70, speed: {between: [0, 0.8]}, spread: 180, life: {between: [2, 5]},
                inherit: [color], pscale: "0.15 + pow(random(), 12.0)"}
    forces: [curl: {strength: 0.3}, drag]
    update: [opacity_over_life: {scale: "0.6 + 0.4 * sin(14.0 * age + float(id))"}]
    draw: [sprites: {size: 0.022, gain: 16}]

camera: {position: [0, 0.7, 5.4], target: [0, 0, 0], aperture: 0.12, focus: 5.5, bokeh: disc}
render: {exposure: 1, background: {gradient: ["#04030c", "#100828"]}}
