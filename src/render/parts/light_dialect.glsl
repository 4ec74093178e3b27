// The GLSL side of render/lighting/dialect.h.
#include "parts/dialect.glsl"

#define Haze int
#define multiplied(a, b) ((a) * (b))
#define mix3 mix
#define expOf exp
#define powOf pow

vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-30));
}
