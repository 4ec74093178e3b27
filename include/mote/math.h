// Includes all of mote's game maths. It needs no context, and each header also works alone.
#ifndef MOTE_MATH_H
#define MOTE_MATH_H

#include "mote/math/axes.h"
#include "mote/math/clock.h"
#include "mote/math/collide.h"
#include "mote/math/curve.h"
#include "mote/math/easing.h"
#include "mote/math/elementary.h"
#include "mote/math/integrate.h"
#include "mote/math/mat3.h"
#include "mote/math/mat4.h"
#include "mote/math/quat.h"
#include "mote/math/random.h"
#include "mote/math/ray.h"
#include "mote/math/scalar.h"
#include "mote/math/screen.h"
#include "mote/math/shapes.h"
#include "mote/math/transform.h"
#include "mote/math/vec2.h"
#include "mote/math/vec3.h"
#include "mote/math/vec4.h"

#endif
