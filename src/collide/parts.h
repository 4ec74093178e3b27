// The files of collide/parts/, compiled as C.
#pragma once

#include "collide/dialect.h"
#include "collide/layout.h"

#include "collide/parts/surfaces.glsl"

#include "collide/parts/terrain.glsl"

#include "collide/parts/sweeps.glsl"

#include "collide/parts/records.glsl"
#include "collide/parts/triangles.glsl"
