// The orbit in hand-written AVX2 over columns, with fused multiply-adds.
#include "peers.h"

#include <immintrin.h>

static inline void move(float *position, float *velocity, __m256 at, __m256 pull, float gravity) {
    const __m256 step = _mm256_set1_ps(STEP);
    __m256 acceleration = _mm256_fmadd_ps(at, pull, _mm256_set1_ps(gravity));
    __m256 moving = _mm256_fmadd_ps(acceleration, step, _mm256_load_ps(velocity));
    moving = _mm256_mul_ps(moving, _mm256_set1_ps(0.99f));
    _mm256_store_ps(velocity, moving);
    _mm256_store_ps(position, _mm256_fmadd_ps(moving, step, at));
}

void orbit_by_hand(void *state) {
    const columns c = *(columns *)state;
    for (int i = 0; i < POINTS; i += 8) {
        __m256 x = _mm256_load_ps(c.position[0] + i);
        __m256 y = _mm256_load_ps(c.position[1] + i);
        __m256 z = _mm256_load_ps(c.position[2] + i);
        __m256 squared = _mm256_fmadd_ps(z, z, _mm256_fmadd_ps(y, y, _mm256_mul_ps(x, x)));
        __m256 pull = _mm256_div_ps(_mm256_set1_ps(-4.0f), _mm256_sqrt_ps(squared));

        move(c.position[0] + i, c.velocity[0] + i, x, pull, 0.0f);
        move(c.position[1] + i, c.velocity[1] + i, y, pull, -9.81f);
        move(c.position[2] + i, c.velocity[2] + i, z, pull, 0.0f);
    }
}
