# What C and CPUs leave undefined, on random bits: NaNs, denormals and huge numbers among them.
mote: 1
seconds: 0.1
systems:
  - name: bits
    attributes: {digest: uint, fading: float}
    emit:
      - box: {count: 701, fading: 3e-38}
    update:
      - kernel:
          code: |
            uint draw() { return uint(random() * 65536.0) << 16 | uint(random() * 65536.0); }
            void take(uint x) { digest = (digest ^ x) * 0x9e3779b9u; digest ^= digest >> 15; }
            void take(float x) { take(floatBitsToUint(x)); }

            void main() {
                uint u = draw(), v = draw() >> (id & 31u);
                float a = uintBitsToFloat(u), b = uintBitsToFloat(v), zero = a - a;
                fading *= 0.3;

                take(u / v); take(u % v); take(uint(int(u) / int(v))); take(uint(int(u) % int(v)));
                take(u << v); take(u >> v); take(uint(int(u) >> v)); take(uint(findMSB(v)));
                take(uint(int(a))); take(uint(a)); take(float(u)); take(float(int(u)));
                take(a * b); take(a / b); take(zero / zero); take(mod(a, b)); take(fma(a, b, a));
                take(min(a, sqrt(-b))); take(max(zero, -zero)); take(sign(zero / zero));
                take(round(a)); take(fract(a)); take(ldexp(a, int(v))); take(inversesqrt(a));
                take(sin(a)); take(tan(a)); take(atan(a, b)); take(asin(a)); take(tanh(a));
                take(exp(a)); take(log(a)); take(pow(a, b)); take(pow(zero / zero, 3.0));
                take(packHalf2x16(vec2(a, zero / zero))); take(unpackHalf2x16(u).x);
                take(normalize(vec3(a, b, zero)).x); take(simplexNoise(vec3(a, b, zero / zero), 1u));
            }
