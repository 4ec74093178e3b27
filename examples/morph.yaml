# A cloud of beads flows from shape to shape, each bead by a short path.
mote: 1
seconds: 9
systems:
  - name: knot
    emit: [sphere: {count: 16000, from: surface, radius: 0.15}]
    init:
      - kernel:
          code: |
            void main() {
                float a = 6.2831853 * random();
                P += vec3((1.0 + 0.45 * cos(3.0 * a)) * vec2(cos(2.0 * a), sin(2.0 * a)), 0.5 * sin(3.0 * a));
                Cd.rgb = mix(vec3(0.01, 0.05, 0.5), vec3(0.01, 0.3, 0.6), 0.5 + 0.5 * sin(a));
            }
    draw: []
  - name: globe
    emit: [sphere: {count: 16000, from: surface, steps: [0, 17, 0], radius: 1.4, color: "vec4(1.0, 0.3 + 0.25 * N.y, 0.04, 1.0)"}]
    draw: []
  - name: beads
    emit: [torus: {count: 16000, from: surface, radius: 1.1, direction: [0, 0.4, 1], color: "#e03060"}]
    forces: [curl: {frequency: 0.5, strength: "time < 1.0 ? 0.0 : 7.0"}]
    update:
      - morph: {name: to_knot, to: knot, start: "5.0 + 8.0 * floor(time / 8.0)", seconds: 3, stagger: 0.8, looks: true}
      - morph: {name: to_globe, to: globe, start: "1.0 + 8.0 * floor(time / 8.0)", seconds: 3, stagger: 0.8, looks: true}
    draw: [meshes: {shape: sphere, size: 0.06, roughness: 0.45}]
camera: {position: [-1.6, 1, 6.4], target: [0, -0.12, 0], orbit: 3}
render:
  background: "#0c0e18"
  ground: {height: -1.7, color: "#385070", reflection: 0.35}
  lights:
    - spot: {position: [-3, 5, 3], angle: 55, softness: 1, intensity: 140}
    - directional: {from: [1, 0.3, -0.8], color: "#ff7040", intensity: 3, shadows: false}
