# Fireworks: rockets that burst into stars as they die, and trails behind both.
mote: 1
seconds: 8
prewarm: 3

systems:
  - name: rockets
    emit:
      - disc:
          radius: 9
          rate: 1.6
          speed: {between: [22, 28]}
          spread: 12
          life: {between: [1.5, 1.9]}
          color: "vec4(0.53 + 0.47 * cos(2.4 * float(id) + vec3(0.0, 2.1, 4.2)), 1.0)"
    forces: [gravity]
    draw: []

  - name: stars
    emit:
      - point: {source: rockets, event: death, count: 240, speed: {between: [14, 16]}, spread: 180,
                life: {between: [1.4, 2.2]}, inherit: [color], inherit_velocity: 0.3}
    forces:
      - gravity: {acceleration: [0, -3, 0]}
      - drag: {rate: 1.6}
    update:
      - kernel: {code: "void main() { Cd.a = 1.0 - smoothstep(0.4 * life, life, age); }"}
    draw:
      - sprites: {size: 0.11, color: [3, 3, 3]}

  - name: trails
    capacity: 250000
    emit:
      - point: {source: stars, per_metre: 25, life: 1.1, inherit: [color]}
      - point: {name: exhaust, source: rockets, per_metre: 60, speed: 0.6, spread: 180,
                life: {between: [0.2, 0.9]}, color: "#ffb060"}
    update:
      - size_over_life: {curve: [1, 0]}
    draw:
      - sprites: {size: 0.055}

camera: {position: [0, 16, 54], target: [0, 27, 0], fov: 36}
render: {exposure: 1.5, bloom: 0.35}
