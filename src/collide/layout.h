// The numbers of collide/parts/layout.glsl, for C.
#pragma once

#include "collide/parts/layout.glsl"
