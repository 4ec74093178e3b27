# Sparks ride a growing coral: reaction-diffusion on a grid, and births from its cells.
mote: 1
seconds: 9
systems:
  - name: reef
    grid: {cells: [416, 260], size: [16, 10]}
    attributes: {food: float, coral: float, growth: float}
    init:
      - kernel:
          code: |
            void main() {
                food = 1.0;
                coral = 0.5 * step(abs(length(P * vec3(0.5, 1, 0)) - 0.7 + 0.4 * TDSimplexNoise(P)), 0.15);
            }
    update:
      - kernel:
          name: react # Gray and Scott's reaction, in units of cells and passes
          passes: 12
          code: |
            void main() {
                float area = cellSize().x * cellSize().y, eaten = food * coral * coral;
                vec2 spread = area * vec2(0.21 * laplacian(food), 0.105 * laplacian(coral));
                float change = spread.y + eaten - 0.1165 * coral;
                food += spread.x - eaten + 0.0545 * (1.0 - food);
                coral += change;
                growth = max(0.9993 * growth, min(2000.0 * change, 2.5));
            }
      - kernel:
          name: shade
          code: |
            void main() {
                float lit = max(dot(normalize(vec3(-gradient(coral).xy, 2.5)), vec3(-0.5, 0.6, 0.6)), 0.0);
                vec3 color = mix(vec3(0.0, 0.3, 0.4), vec3(0.9, 0.1, 0.12), smoothstep(0.2, 1.6, growth));
                Cd.rgb = smoothstep(0.05, 0.3, coral) * (color * lit * lit + 0.4 * pow(lit, 20.0)) + vec3(1, 1.5, 3) / 800.0;
            }
    draw: [image]

  - name: sparks
    emit: [cells: {grid: reef, attribute: growth, threshold: 1, rate: 9000, life: 1.2}]
    update:
      - kernel:
          uniforms: {height: {grid: reef, attribute: coral}}
          code: "void main() { vel = 0.3 * cross(sampleGradient(height, P), vec3(0, 0, 1)); }"
      - color_over_life: {gradient: ["#ffe0a000", "#ffc060", "#ff604000"]}
    draw: [streaks: {width: 0.008, seconds: 0.1, color: [4, 4, 4]}]
render: {exposure: 1, bloom: 0.25}
