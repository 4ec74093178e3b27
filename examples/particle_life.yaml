# Particle life: six kinds attract and repel each other unequally, and striped worms hatch and hunt.
mote: 1
seconds: 12
systems:
  - name: cells
    attributes: {kind: float}
    emit:
      - box: {size: [58, 36, 0], count: 18000, kind: "floor(6.0 * random())"}
    init:
      - kernel:
          name: paint
          uniforms: {palette: ["#fff0c0", "#ffa030", "#ff3060", "#a030e0", "#3060ff", "#20d0d0"]}
          code: "void main() { Cd = palette[int(kind)]; }"
    forces:
      - kernel:
          name: life
          uniforms:
            reach: 1.5
            liking: [1, 0.5, -0.4, -0.6, -0.4, 0.15]   # for its own kind, the next, and so on round
          code: |
            void main() {
                for (uint other : neighbours(reach)) {
                    vec3 offset = TDIn_P(0, other) - P;
                    float r = length(offset) / reach;
                    float pull = liking[int(mod(TDIn_kind(0, other) - kind, 6.0))] * (1.0 - r);
                    accel += 6.0 * normalize(offset) * (pull - 26.0 * max(0.35 - r, 0.0));
                }
                accel -= 40.0 * (P - clamp(P, -vec3(28, 17, 0), vec3(28, 17, 0)));
            }
      - drag: {rate: 12}
    draw:
      - sprites: {size: 0.11}
camera: {position: [0, 0, 50], target: [0, 0, 0], projection: orthographic, height: 22}
render: {background: "#04050c", trails: 0.5}
