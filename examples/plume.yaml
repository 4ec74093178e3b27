# A fire's smoke curls up through a breeze, and carries embers: a gas, drawn as a volume.
mote: 1
seconds: 4.5
systems:
  - name: air
    grid: {cells: [80, 88, 48], size: [2.5, 2.75, 1.5], position: [0.5, 1.2, 0]}
    update:
      - kernel:
          code: |
            void main() {
                float source = smoothstep(0.28, 0.18, length(P * vec3(1.0, 2.5, 1.0) - vec3(0.0, 0.4, 0.0)));
                if (source > 0.0) {
                    float flicker = max(0.5 + 1.5 * TDSimplexNoise(vec4(6.0 * P, 2.0 * time)), 0.0);
                    density += 8.0 * source * flicker * dt;
                    heat += 16.0 * source * flicker * dt;
                }
            }
      - gas: {buoyancy: 2.5, vorticity: 1.2, cooling: 2, dissipation: 0.4, wind: [0.35, 0, 0]}
    draw:
      - volume: {extinction: 55, color: "#6c6c70", emission: heat, range: [0.05, 1.5], glow: 300, light: 5}

  - name: embers
    emit: [disc: {position: [0, 0.15, 0], radius: 0.25, rate: 250, speed: 2, spread: 50, life: {between: [0.6, 2.5]}}]
    forces: [advect: {grid: air, rate: 2}, gravity: {acceleration: [0, 0.5, 0]}]
    update: [color_over_life: {gradient: ["#ffd080", "#ff6010", "#a0180000"]}]
    draw: [streaks: {width: 0.002, seconds: 0.04, color: [14, 14, 14], light: 0}]

  - name: stones
    emit: [ring: {position: [0, 0.03, 0], radius: 0.38, count: 15, steps: 15, pscale: {between: [0.6, 1.3]}}]
    draw: [meshes: {shape: sphere, size: 0.19, scale: [1, 0.6, 0.75], color: "#48443c", roughness: 0.8}]

camera: {position: [0.6, 1.2, 4.2], target: [0.4, 1, 0]}
render:
  exposure: 1
  bloom: 0.2
  background: "#0c1220"
  ground: {color: "#34302c", reflection: 0}
  light: {from: [-1, 0.9, 0.2], color: [3, 3.4, 4.2], ambient: [0.08, 0.1, 0.17]}
