# A silk flag in a gusting wind.
mote: 1
seconds: 6
systems:
  - name: flag
    substeps: 4
    emit:
      - cloth: {columns: 91, rows: 61, position: [0, 3, 0], across: [1.5, 0, 0], down: [0, -1, 0], mass: 0.00003}
    init:
      - kernel:
          uniforms: {sky: "#e8402a", dusk: "#8a1f5c", sun: "#ffc04d", sea: "#14407e"}
          code: |
            void main() {
                float from_sun = length((uv - vec2(0.38, 0.56)) * vec2(1.5, 1.0));
                float swell = 0.68 + 0.03 * sin(14.0 * uv.x);
                Cd = mix(dusk, sky, smoothstep(0.0, 0.55, uv.y));
                Cd = mix(sun, Cd, smoothstep(0.255, 0.305, from_sun));
                Cd = mix(Cd, sea, smoothstep(swell - 0.025, swell + 0.025, uv.y));
            }
    forces:
      - gravity
    update:
      - constraints:
          pin: "uv.x == 0.0"
          shear: 0.003
          bending: 0.00008
          drag: 8
          wind: |
            vec3(6.0, 0.0, 0.0) + 0.5 * curlNoise(0.4 * (P - vec3(4.0 * time, 0.0, 0.0)), 0u)
              + vec3(0.0, 0.0, 2.8) * sin(10.0 * P.x + 7.0 * P.y - 14.0 * time)
    draw:
      - surface: {roughness: 0.5, metal: 0.25}
  - name: pole
    emit:
      - rope: {count: 2, from: [-0.015, 0, 0], to: [-0.015, 3.09, 0]}
    draw:
      - lines: {width: 0.03, color: "#e0e0e8", metal: 1, roughness: 0.55}
      - meshes: {shape: sphere, size: 0.075, color: "#ffc860", metal: 1, roughness: 0.2}
camera: {position: [0.5, 2.0, 2.7], target: [0.66, 2.5, 0], fov: 30}
render:
  bloom: 0.05
  background: {gradient: ["#3870c0", "#a0c4e4"]}
  light: {from: [-1, 0.55, 0.5], color: [4.2, 3.7, 3], size: 3, ambient: [0.45, 0.52, 0.7]}
