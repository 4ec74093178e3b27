// Lets C compile the texts about light that it shares with shaders: see collide/dialect.h.
#pragma once

#include "render/lighting/lighting.h"

#include "collide/dialect.h"

typedef const light_uniforms *Lights;
typedef float *Haze;

#define hazeAt(haze, word) ((haze)[word])
#define storeHaze(haze, word, value) ((haze)[word] = (value))
#define lit(lights, name) ((lights)->name)
#define multiplied mote_vec3_mul
#define mix3 mote_vec3_lerp
#define expOf mote_exp
#define powOf mote_pow
#define unit mote_vec3_normalize
