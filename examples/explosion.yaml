# A fireball rolls up into smoke, for a game's flipbook: run it with --sheet 8x8 -o explosion.png.
mote: 1
step_rate: 32
seconds: 2
systems:
  - name: air
    grid: {cells: [84, 92, 70], size: [3.8, 4.2, 3.2], position: [0, 0.55, 0]}
    update:
      - kernel:
          code: |
            void main() {
                if (time > 0.4)
                    return;
                float lumps = 0.5 + 0.5 * cellularNoiseFbm(1.5 * normalize(P + 1e-4), sceneSeed, 2, 2.6, 0.35);
                float radius = (1.0 - exp(-8.0 * time)) * (1.6 - 1.9 * lumps * lumps);
                float blast = smoothstep(0.02, -0.06, length(P) - radius) * (1.0 - time / 0.4);
                density = max(density, blast);
                heat = max(heat, blast * (2.6 + 2.2 * simplexNoise(1.8 * P, sceneSeed)));
                vel += blast * dt * 16.0 * curlNoise(1.6 * P, sceneSeed);
            }
      - gas: {buoyancy: 1.7, vorticity: 2.5, cooling: 1.7, dissipation: 0.4}
    draw:
      - volume:
          extinction: {keys: [[0.9, 30], [1.5, 12], [2, 0]]}
          color: "#5c5652"
          emission: heat
          range: [0.25, 2]
          glow: 170

  - name: sparks
    emit: [sphere: {radius: 0.2, count: 160, speed: {between: [5.5, 7.5]}, spread: 180, life: {between: [0.3, 0.9]}}]
    forces: [drag: {rate: 4.5}]
    update: [color_over_life: {gradient: ["#ffe0a0", "#ff9030", "#ff501000"]}]
    draw: [streaks: {width: 0.006, seconds: 0.08, gain: 8}]

camera: {position: [0, 0.4, 12], target: [0, 0.4, 0], fov: 20}
render: {exposure: 1, bloom: 0, background: transparent, light: {from: [-1, 1, 0.5], intensity: 2}}
