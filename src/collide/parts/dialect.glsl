// The GLSL side of collide/dialect.h. Whoever includes this also defines the type Words, and
// wordsFrom, intAt, floatAt and formulaAt.

#define SHARED
#define SELDOM
#define STRUCT(name) struct name

#define add(a, b) ((a) + (b))
#define sub(a, b) ((a) - (b))
#define scaled(v, factor) ((v) * (factor))
#define addScaled(a, b, factor) ((a) + (b) * (factor))
#define negated(v) (-(v))
#define transformed(m, v) ((m) * (v))
#define untransformed(m, v) ((v) * (m))
#define toInt int
#define toFloat float
#define lengthOf length
#define lesser min
#define greater max
#define fabsf abs
#define floorf floor
#define sqrtf sqrt
