# A million points fall past an attractor, moved by a shader in TouchDesigner's dialect.
mote: 1
systems:
  - name: points
    emit:
      - sphere: {radius: 1, count: 1000000}
    integrator: none
    update:
      - kernel:
          code: |
            const float STEP = 1.0 / 60.0;

            void main() {
                uint row = TDIndex();
                if (row >= TDNumElements())
                    return;

                vec3 pull = -normalize(TDIn_P()) * 4.0;
                vec3 moving = (TDIn_vel() + (vec3(0.0, -9.81, 0.0) + pull) * STEP) * 0.99;
                P[row] = TDIn_P() + moving * STEP;
                vel[row] = moving;
            }
