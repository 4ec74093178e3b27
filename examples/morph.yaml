# A cloud of particles that flows from shape to shape, each particle by a short path.
mote: 1
seconds: 12
systems:
  - name: knot
    emit: [sphere: {count: 300000, from: surface, radius: 0.16, color: "vec4(0.15, 0.55 + 0.45 * N.y, 1.0, 1.0)"}]
    init:
      - kernel:
          code: |
            void main() {
                float a = 6.2831853 * random();
                P += vec3((1.0 + 0.45 * cos(3.0 * a)) * vec2(cos(2.0 * a), sin(2.0 * a)), 0.5 * sin(3.0 * a));
            }
    draw: []
  - name: globe
    emit: [sphere: {count: 300000, from: surface, steps: [0, 17, 0], radius: 1.4, color: "vec4(1.0, 0.3 + 0.25 * N.y, 0.08, 1.0)"}]
    draw: []
  - name: dust
    emit: [torus: {count: 300000, from: surface, direction: [0, 1, 1], color: "#c050ff"}]
    forces: [curl: {frequency: 0.9, strength: "time < 1.0 ? 0.0 : 4.0"}]
    update:
      - morph: {name: to_knot, to: knot, start: "1.0 + 8.0 * floor(time / 8.0)", seconds: 3, looks: true}
      - morph: {name: to_globe, to: globe, start: "5.0 + 8.0 * floor(time / 8.0)", seconds: 3, looks: true}
camera: {position: [0, 1, 7], target: [0, 0, 0], orbit: 8}
