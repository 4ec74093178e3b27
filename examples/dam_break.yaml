# A dam breaks: a block of water runs across a tank, climbs the far wall and falls back as a wave.
mote: 1
seconds: 3
systems:
  - name: water
    emit:
      - lattice: {size: [1, 1.1, 0.6], position: [-1.1, 0.55, 0], spacing: 0.025, jitter: 0.05}
    forces:
      - gravity
      - fluid: {spacing: 0.025, sound_speed: 16, tank_min: [-1.6, 0, -0.3], tank_max: [1.6, 9, 0.3]}
    attributes: {foam: float}
    update:
      - kernel:
          code: |
            // Water that is fast and thin turns to foam, which then fades.
            void main() {
                float churn = (1.0 - smoothstep(0.7, 0.98, density)) * smoothstep(1.0, 3.0, length(vel));
                foam = clamp(foam + dt * (10.0 * churn - 1.2 * foam), 0.0, 1.0);
            }
    draw:
      - liquid: {color: "#1890b0"}
camera: {position: [-1.6, 1.5, 3.1], target: [-0.08, 0.42, 0], fov: 35}
render:
  background: "#101c2c"
  ground: {color: "#606c7c"}
  light: {from: [0.6, 1, -0.5], color: [2.2, 2.1, 1.9]}
