# A walker whose x and y each follow smooth noise, and the trail that it leaves.
mote: 1
systems:
  - name: trail
    emit:
      - point: {rate: 6000, life: 5}
    init:
      - kernel:
          uniforms: {pace: 0.6}   # of the walk through the noise; lower is calmer
          code: |
            void main() {
                float t = pace * float(id) / 6000.0;

                // Far apart in one noise, x and y have nothing to do with each other.
                float x = noise01(t, 7u);
                float y = noise01(t + 100.0, 7u);
                P[TDIndex()] = vec3(mix(-9.0, 9.0, x), mix(-5.0, 5.0, y), 0.0);
            }
    forces:
      - curl: {frequency: 1.2, strength: 0.04}
    update:
      - color_over_life: {gradient: ["#ffffff", "#40c0ff", "#8040ff", "#30008000"]}
    draw:
      - sprites: {size: 0.04}
camera: {position: [0, 0, 12], target: [0, 0, 0], fov: 45}
