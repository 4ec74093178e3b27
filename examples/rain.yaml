# Rain under a street lamp: each drop that lands throws a splash and starts a ripple.
mote: 1
prewarm: 2

systems:
  - name: drops
    emit:
      - box: {position: [-0.6, 3, -0.6], size: [7, 0, 6], rate: 6000, velocity: [1.2, -7, 0], life: 1}
    update:
      - collide_plane: {response: kill}
      - kernel: # a cone of warm light in the blue
          code: |
            void main() {
                float lit = smoothstep(0.5, 0.15, length(P.xz) / (2.8 - min(P.y, 2.7)));
                Cd = vec4(mix(vec3(0.08, 0.16, 0.4), vec3(3.0, 1.7, 0.6), lit), 1);
            }
    draw: [streaks: {width: 0.003, seconds: 0.025}]

  - name: splashes
    emit:
      - ring: {source: drops, event: collision, align: true, count: 10, radius: 0.004,
               speed: {between: [0.4, 1.3]}, normal_speed: 0.5, life: 0.25, inherit: [color]}
    forces: [gravity]
    update: [opacity_over_life]
    draw: [streaks: {width: 0.004, seconds: 0.01}]

  - name: ripples
    emit:
      - point: {source: drops, event: collision, count: 1, life: 0.6, inherit: [color]}
    update:
      - size_over_life: {curve: [0, 0.7, 1]}
      - opacity_over_life: {curve: [0.7, 0.15, 0]}
    draw: [sprites: {shape: ring, size: 0.24, facing: [0, 1, 0]}]

camera: {position: [0, 1, 3.6], target: [0, 0.55, 0], aperture: 0.03}
render: {exposure: 1, background: "#0a1220"}
