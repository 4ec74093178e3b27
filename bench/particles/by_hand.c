// The orbit in hand-written AVX2 over columns, with fused multiply-adds and without.
#include "peers.h"

#include <immintrin.h>
#include <stdbool.h>

#define INLINE static inline __attribute__((always_inline))

INLINE __m256 mul_add(bool fuses, __m256 a, __m256 b, __m256 c) {
    return fuses ? _mm256_fmadd_ps(a, b, c) : _mm256_add_ps(_mm256_mul_ps(a, b), c);
}

INLINE void move(bool fuses, float *position, float *velocity, __m256 at, __m256 pull,
                 float gravity) {
    const __m256 step = _mm256_set1_ps(STEP);
    __m256 acceleration = mul_add(fuses, at, pull, _mm256_set1_ps(gravity));
    __m256 moving = mul_add(fuses, acceleration, step, _mm256_load_ps(velocity));
    moving = _mm256_mul_ps(moving, _mm256_set1_ps(0.99f));
    _mm256_store_ps(velocity, moving);
    _mm256_store_ps(position, mul_add(fuses, moving, step, at));
}

INLINE void orbit(bool fuses, void *state) {
    const columns c = *(columns *)state;
    for (int i = 0; i < POINTS; i += 8) {
        __m256 x = _mm256_load_ps(c.position[0] + i);
        __m256 y = _mm256_load_ps(c.position[1] + i);
        __m256 z = _mm256_load_ps(c.position[2] + i);
        __m256 squared = mul_add(fuses, z, z, mul_add(fuses, y, y, _mm256_mul_ps(x, x)));
        __m256 pull = _mm256_div_ps(_mm256_set1_ps(-4.0f), _mm256_sqrt_ps(squared));

        move(fuses, c.position[0] + i, c.velocity[0] + i, x, pull, 0.0f);
        move(fuses, c.position[1] + i, c.velocity[1] + i, y, pull, -9.81f);
        move(fuses, c.position[2] + i, c.velocity[2] + i, z, pull, 0.0f);
    }
}

void orbit_by_hand(void *state) {
    orbit(false, state);
}

void orbit_by_hand_with_fma(void *state) {
    orbit(true, state);
}
