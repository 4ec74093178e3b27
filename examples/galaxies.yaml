# Two spiral galaxies that brush past each other, and draw out a bridge and long tails.
mote: 1
seconds: 7.5
step_rate: 30
systems:
  # Unseen clouds of dark matter hold all the mass. They pull on each other, and on the stars.
  - name: halos
    integrator: verlet
    emit:
      - point: {name: left, count: 1500, position: [-2.2, 0, -1.1], velocity: [0.42, 0, -0.17]}
      - point: {name: right, count: 1500, position: [2.2, 0, 1.1], velocity: [-0.42, 0, 0.17]}
    init:
      - kernel:
          code: |
            float bell() { return random() - random(); }

            void main() {   // a Plummer sphere
                float r = 0.4 / sqrt(pow(0.92 * random(), -2.0 / 3.0) - 1.0);
                P += r * normalize(vec3(bell(), bell(), bell()));
                vel += vec3(bell(), bell(), bell()) * 1.04 * pow(r * r + 0.35, -0.25);
            }
    forces:
      - nbody: {constant: 0.001, softening: 0.3}
    draw: []

  - name: stars
    attributes: {axis: vec3}
    emit:
      - point: {name: left, count: 200000, position: [-2.2, 0, -1.1], velocity: [0.42, 0, -0.17], axis: [0, -1, -0.1]}
      - point: {name: right, count: 200000, position: [2.2, 0, 1.1], velocity: [-0.42, 0, 0.17], axis: [0.35, -1, -0.3]}
    init:
      - kernel:
          uniforms: {core: "#ffa850", old: "#c9b8e8", young: "#4d94ff", gas: "#ff5a9e"}
          code: |
            float bell() { return random() - random(); }

            void main() {   // a disc with two arms, on nearly circular orbits
                float r = 1.9 * pow(random(), 1.15) * (1.0 + 0.15 * bell());
                float off_arm = bell();
                float angle = 3.1416 * (float(id % 2u) + off_arm * (0.25 + 0.75 * abs(off_arm)));
                angle -= 2.6 * log(r + 0.15);

                vec3 up = normalize(axis);
                vec3 east = normalize(cross(up, vec3(0.0, 0.0, 1.0)));
                vec3 outward = east * cos(angle) + cross(up, east) * sin(angle);
                P += r * outward + 0.04 * bell() * up;
                vel += cross(up, outward) * r * sqrt(1.5 * pow(r * r + 0.27, -1.5));
                vel += vec3(bell(), bell(), bell()) * 0.02 / (0.1 + r);

                Cd = mix(core, mix(young, old, abs(off_arm)), smoothstep(0.1, 1.0, r));
                pscale = 0.8 + 5.0 * pow(random(), 500.0);
                if (r > 0.6 && abs(off_arm) < 0.25 && simplexNoise(7.0 * P, 0u) > 0.5)
                    Cd = 2.0 * gas;
            }
    forces:
      - nbody: {from: halos, constant: 0.001, softening: 0.3, theta: 1.25}
    draw:
      - sprites: {size: 0.007}

  - name: far_stars
    emit: [box: {position: [0, -6, -3], size: [24, 0, 20], count: 1500, pscale: "0.4 + 2.0 * pow(random(), 20.0)"}]
    draw: [sprites: {size: 0.012, color: "#d0dcff", gain: 2}]
camera: {position: [0, 9.5, 5], target: [0, 0, 0.6], fov: 39}
render: {exposure: 1.5, bloom: 0.35}
