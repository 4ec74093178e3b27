# A plume of smoke in 96,000 cells.
mote: 1
systems:
  - name: air
    grid: {cells: [40, 60, 40], size: [2, 3, 2], position: [0, 1.5, 0]}
    update:
      - kernel:
          code: |
            void main() {
                float source = smoothstep(0.25, 0.1, distance(P, vec3(0.0, 0.3, 0.0)));
                density += 6.0 * source * dt;
                heat += 6.0 * source * dt;
            }
      - gas: {buoyancy: 2, cooling: 1}
