// Direct summation as one would write it in ISPC, with its refined rsqrt and fused multiply-adds.
export void NAME(uniform int count, uniform float softening, const uniform float x[],
                 const uniform float y[], const uniform float z[], const uniform float mass[],
                 uniform float ax[], uniform float ay[], uniform float az[]) {
    foreach (i = 0 ... count) {
        float px = x[i], py = y[i], pz = z[i];
        float sx = 0, sy = 0, sz = 0;
        for (uniform int j = 0; j < count; j++) {
            float dx = x[j] - px, dy = y[j] - py, dz = z[j] - pz;
            float inverse = rsqrt(softening * softening + dx * dx + dy * dy + dz * dz);
            float pull = mass[j] * inverse * (inverse * inverse);
            sx += dx * pull;
            sy += dy * pull;
            sz += dz * pull;
        }
        ax[i] = sx;
        ay[i] = sy;
        az[i] = sz;
    }
}
