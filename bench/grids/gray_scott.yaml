# Gray and Scott's reaction and diffusion. gray_scott.ispc does the same.
mote: 1
systems:
  - name: dish
    grid: {cells: [1024, 1024], wrap: repeat}
    attributes: {u: float, v: float}
    init:
      - kernel: {name: seed, code: "void main() { u = 1.0; v = 0.1 + 0.2 * random(); }"}
    update:
      - kernel:
          uniforms: {feed: 0.037, removal: 0.06}
          code: |
            void main() {
                vec2 spread = vec2(0.2, 0.1) * laplacian(vec2(u, v));
                float reaction = u * v * v;
                u += spread.x - reaction + feed * (1.0 - u);
                v += spread.y + reaction - (feed + removal) * v;
            }
