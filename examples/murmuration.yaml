# A murmuration at dusk: starlings wheel over their roost, and part around three falcons.
mote: 1
seconds: 20
systems:
  - name: starlings
    emit:
      - sphere: {radius: 1, count: 60000, direction: [1, 0, 0.4], spread: 25, speed: 12}
    init:
      - kernel: {name: spread, code: "void main() { P *= vec3(65.0, 12.0, 32.0); }"}
    forces:
      - flock: {radius: 1.8, separation: 5, separation_radius: 1.4, alignment: 5, cohesion: 3, speed: 12}
      - flee: {from: falcons, radius: 10, field_of_view: 360, strength: 30}
      - curl: {frequency: 0.02, strength: 5, drift: 0.1}
      - kernel:
          name: roost
          code: |
            // Each way has its own limit, past which the birds turn back.
            void main() {
                accel -= 9.0 * sign(P) * smoothstep(0.6, 1.6, abs(P) / vec3(55.0, 20.0, 30.0));
            }
    update:
      - kernel:
          name: dusk
          code: |
            void main() {
                vec3 heading = normalize(vel);
                Cd.rgb = mix(vec3(0.12, 0.2, 1.0), vec3(1.0, 0.38, 0.1), smoothstep(-0.9, 0.9, heading.x * 0.6 + heading.y));
            }
    draw:
      - sprites: {size: 0.18}
  - name: falcons
    emit:
      - sphere: {radius: 40, count: 3, speed: 15, spread: 180}
    forces:
      - chase: {prey: starlings, radius: 4, field_of_view: 120, strength: 12}
      - radial: {strength: 11}
      - flock: {speed: 18}
    draw:
      - sprites: {size: 0.4, color: "#ffffff"}
camera: {position: [0, -45, 180], target: [0, -5, 0], fov: 35}
render: {exposure: 1.7, background: "#070818"}
