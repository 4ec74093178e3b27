# Two liquids collide: the material point method (MLS-MPM), written as nothing but kernels.
mote: 1
seconds: 3.5
substeps: 10
systems:
  - name: water
    attributes: {swell: float}
    emit:
      - disc: {name: blue, position: [-1.1, -0.2, 0], direction: [0, 0, 1], radius: 0.7, count: 15000,
               pattern: even, velocity: [1.5, 0, 0], color: "#20b0ff"}
      - disc: {name: pink, position: [1.1, 0.5, 0], direction: [0, 0, 1], radius: 0.5, count: 7700,
               pattern: even, velocity: [-1.5, 0.5, 0], color: "#ff3080"}
    integrator: none
    update:
      - kernel:
          uniforms: {flow: {grid: tank, attribute: vel}, sums: {grid: tank, attribute: momentum}}
          code: |
            float cell;
            // One of the nine cells around P: its index, its offset in metres, and its weight.
            float around(int i, out ivec2 index, out vec2 offset) {
                vec2 place = (P.xy + vec2(2.0, 1.25)) / cell;
                index = ivec2(place) + ivec2(i % 3, i / 3) - 1;
                offset = (vec2(index) + 0.5 - place) * cell;
                vec2 d = abs(offset) / cell;
                vec2 spline = mix(0.5 * (1.5 - d) * (1.5 - d), 0.75 - d * d, bvec2(i % 3 == 1, i / 3 == 1));
                return spline.x * spline.y;
            }
            void main() {
                ivec2 index; vec2 offset, v = vec2(0.0); mat2 slope = mat2(0.0);
                cell = 4.0 / float(textureSize(flow, 0).x);
                for (int i = 0; i < 9; i++) { // from the grid
                    vec2 share = around(i, index, offset) * texelFetch(flow, ivec3(index, 0), 0).xy;
                    v += share;
                    slope += outerProduct(share, offset) * (4.0 / (cell * cell));
                }
                if (time > dt) vel.xy = v;
                P.xy = clamp(P.xy + vel.xy * dt, cell - vec2(2.0, 1.25), vec2(2.0, 1.25) - 1.01 * cell);
                swell = min(swell + (1.0 + swell) * dt * (slope[0][0] + slope[1][1]), 0.0);
                slope -= mat2(4.0 * 60.0 * swell * dt / (cell * cell)); // pressure
                for (int i = 0; i < 9; i++) { // and back
                    float weight = around(i, index, offset);
                    scatterAdd(sums, index, weight * vec3(vel.xy + slope * offset, 1.0));
                }
            }
    draw: [liquid: {size: 0.026, clarity: 0.15}]

  - name: tank
    grid: {cells: [160, 100], size: [4, 2.5]}
    attributes: {momentum: vec3} # and the mass
    update:
      - kernel:
          code: |
            void main() {
                vec2 v = momentum.xy / max(momentum.z, 1e-6) + vec2(0.0, -3.0 * dt);
                bvec2 isWall = greaterThan(P.xy * sign(v), vec2(2.0, 1.25) - 3.0 * cellSize().xy);
                vel.xy = mix(v, vec2(0.0), isWall);
                momentum = vec3(0.0);
            }
    draw: []
camera: {position: [1.5, 0.4, 4.3], target: [0.2, -0.3, 0]}
render:
  background: "#0c1020"
  ground: {height: -1.21, color: "#585c6c"}
  light: {from: [-1, 1.5, 0.8], color: [2.8, 2.7, 2.6]}
