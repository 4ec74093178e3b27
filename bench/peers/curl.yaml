# A million points stirred by a shader in TouchDesigner's dialect, from six samples of one noise.
mote: 1
systems:
  - name: points
    emit:
      - sphere: {radius: 1, count: 1000000}
    integrator: none
    update:
      - kernel:
          uniforms: {uTime: time - dt}
          code: |
            uniform float uTime;
            const float STEP = 1.0 / 60.0;
            const float REACH = 0.01;

            float slope(vec3 at, vec3 axis) {
                return (TDSimplexNoise(at + REACH * axis) - TDSimplexNoise(at - REACH * axis))
                    / (2.0 * REACH);
            }

            void main() {
                uint row = TDIndex();
                if (row >= TDNumElements())
                    return;

                vec3 at = TDIn_P() * 0.8 + vec3(0.0, uTime * 0.1, 0.0);
                vec3 rise = vec3(slope(at, vec3(1, 0, 0)), slope(at, vec3(0, 1, 0)),
                                 slope(at, vec3(0, 0, 1)));
                vec3 push = (rise.yzx - rise.zxy) * 3.0 + -normalize(TDIn_P()) * 1.5;
                vec3 moving = (TDIn_vel() + push * STEP) * 0.985;
                P[row] = TDIn_P() + moving * STEP;
                vel[row] = moving;
            }
