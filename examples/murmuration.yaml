# A murmuration at dusk: starlings wheel over their roost, and part around three falcons.
mote: 1
seconds: 17.3
systems:
  - name: starlings
    emit:
      - sphere: {radius: 1, count: 16000, direction: [1, 0, 0.4], spread: 25, speed: 12}
    init:
      - kernel: {name: spread, code: "void main() { P *= vec3(45.0, 9.0, 24.0); }"}
    forces:
      - flock: {radius: 1.8, separation: 5, separation_radius: 1.4, alignment: 5, cohesion: 3, speed: 12}
      - flee: {from: falcons, radius: 10, field_of_view: 360, strength: 30}
      - curl: {frequency: 0.02, strength: 5, drift: 0.1}
      - kernel:
          name: roost
          code: |
            // Each way has its own limit, past which the birds turn back.
            void main() {
                accel -= 9.0 * sign(P) * smoothstep(0.6, 1.6, abs(P) / vec3(40.0, 15.0, 30.0));
            }
    draw: # a streak points the way that it flies
      - streaks: {width: 0.8, seconds: 0.001, shape: bird, blend: alpha, color: "#100c18"}
  - name: falcons
    emit:
      - sphere: {radius: 30, count: 3, speed: 15, spread: 180}
    forces:
      - chase: {prey: starlings, radius: 4, field_of_view: 120, strength: 12}
      - radial: {strength: 11}
      - flock: {speed: 18}
    draw:
      - streaks: {width: 2, seconds: 0.001, shape: bird, fps: 24, blend: alpha, color: "#100c18"}
camera: {follow: starlings, position: [0, -16, 46], target: [0, -3, 0], fov: 60}
render:
  exposure: 1
  background: {gradient: ["#4a5f9a", "#7277a8", "#a58fac", "#dba59c", "#f8bf90", "#ffd9a0"]}
