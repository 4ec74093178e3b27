# Fireworks: rockets that burst into stars as they die, and trails behind both.
mote: 1
seconds: 8
prewarm: 3

systems:
  - name: rockets
    emit:
      - box:
          size: [34, 0, 16]
          rate: 2.2
          speed: {between: [22, 29]}
          spread: 8
          life: {between: [1.5, 1.9]}
          color: "vec4(0.53 + 0.47 * cos(2.4 * float(id) + vec3(0.0, 2.1, 4.2)), 1.0)"
    forces: [gravity]
    draw: []

  - name: stars
    emit:
      - point: {source: rockets, event: death, count: 210, speed: {between: [20, 23]}, spread: 180,
                life: {between: [1.4, 2.4]}, inherit: [color], inherit_velocity: 0.3}
      - point: {name: heart, source: rockets, event: death, count: 60, speed: 8, spread: 180, life: 1.3,
                color: "#ffd090", inherit_velocity: 0.3}
    forces:
      - gravity: {acceleration: [0, -4, 0]}
      - drag: {rate: 1.6}
    update:
      - kernel: {code: "void main() { Cd.a = 1.0 - smoothstep(0.4 * life, life, age); }"}
    draw:
      - sprites: {size: 0.11, gain: 7}

  - name: trails
    capacity: 250000
    emit:
      - point: {source: stars, per_metre: 20, life: 1.3, inherit: [color]}
      - point: {name: exhaust, source: rockets, per_metre: 60, speed: 0.6, spread: 180,
                life: {between: [0.2, 0.9]}, color: "#ffb060"}
    update:
      - size_over_life: {curve: [1, 0]}
    draw:
      - sprites: {size: 0.065}

  - name: city
    emit:
      - box: {position: [0, 14.6, 40], size: [18, 0.7, 4], count: 130, pscale: "0.4 + random() * random()",
              color: "mix(vec4(1, 0.35, 0.06, 1), vec4(0.2, 0.5, 1, 1), pow(random(), 5.0))"}
    draw: [sprites: {size: 0.07, gain: 2.5}]

camera: {position: [0, 16, 54], target: [0, 27, 0], fov: 37, aperture: 0.3, bokeh: disc}
render: {exposure: 2, bloom: 0.35, background: {gradient: ["#03040e", "#090c24", "#281838"]}}
