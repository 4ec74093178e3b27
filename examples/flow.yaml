# Ink follows a flow field, and the canvas keeps its trails.
mote: 1
seconds: 6
step_rate: 30
systems:
  - name: pens
    emit:
      - box: {size: [18, 12, 0], rate: 650, life: 4, pscale: "0.5 + 2.5 * pow(random(), 8.0)"}
    init:
      - kernel:
          name: dip
          uniforms: {inks: ["#0c3c8c", "#1078b0", "#58b0a8", "#f2b134", "#e2502c", "#8c1c3c"]}
          code: "void main() { Cd = inks[int(clamp(3.0 + 4.0 * TDSimplexNoise(0.08 * P) + random() - random(), 0.0, 5.0))]; }"
    update:
      - kernel:
          code: |
            void main() {
                float turn = 1.9 * TDSimplexNoise(0.13 * P + 4.0);
                vel = 1.2 * vec3(cos(turn), sin(turn), 0.0);
            }
      - size_over_life: {curve: [0, 1, 1, 0]}
    draw: [sprites: {size: 0.06, shape: disc, blend: alpha}]
camera: {position: [0, 0, 10], target: [0, 0, 0], projection: orthographic, height: 9}
render: {trails: 90, background: "#f4ecdc", tonemap: none}
