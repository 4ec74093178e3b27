# Rain under a street lamp: each drop that lands throws a splash and starts a ripple.
mote: 1
prewarm: 2

systems:
  - name: drops
    emit:
      - box: {position: [-0.6, 3, -1], size: [6, 0, 5], rate: 3000, velocity: [1.2, -7, 0], life: 1}
    update:
      - collide_plane: {response: kill}
      - kernel: # a cone of warm light in the blue
          code: |
            void main() {
                float lit = smoothstep(0.5, 0.15, length(P.xz) / (2.8 - min(P.y, 2.7)));
                Cd = vec4(mix(vec3(0.05, 0.13, 0.35), vec3(3.0, 1.9, 0.8), lit), 1);
            }
    draw: [streaks: {width: 0.0025, seconds: 0.025}]

  - name: splashes
    emit:
      - ring: {source: drops, event: collision, align: true, count: 14, radius: 0.004,
               speed: {between: [0.6, 1.2]}, normal_speed: 0.45, life: 0.22, inherit: [color]}
    forces: [gravity]
    update: [opacity_over_life]
    draw: [streaks: {width: 0.003, seconds: 0.015, gain: 2}]

  - name: ripples
    emit:
      - point: {source: drops, event: collision, count: 1, life: 0.6, inherit: [color], position: [0, 0.005, 0]}
    update:
      - size_over_life: {curve: [0, 0.7, 1]}
      - opacity_over_life: {curve: [0.7, 0.15, 0]}
    draw: [sprites: {shape: ring, size: 0.26, facing: [0, 1, 0]}]

  - name: street
    emit:
      - box: {position: [0, 1.7, -12], size: [18, 2.2, 8], count: 110, pscale: "0.3 + random() * random()",
              color: "id % 3u == 0u ? vec4(0.1, 0.5, 1, 1) : vec4(1, 0.5 * random(), 0.05, 1)"}
    draw: [sprites: {size: 0.07, gain: 22}]

camera: {position: [0, 0.42, 2.3], target: [0, 0.24, 0], aperture: 0.055, focus: 2, bokeh: hexagon}
render:
  exposure: 1
  bloom: 0.25
  background: {gradient: ["#050914", "#0c1428", "#060a14"]}
  ground: {color: "#20242c", radius: 3}
  light: {ambient: "#203050"}
  lights: [spot: {position: [0, 2.8, 0], target: [0, 0, 0], angle: 50, softness: 1, color: "#ffc070", intensity: 20}]
