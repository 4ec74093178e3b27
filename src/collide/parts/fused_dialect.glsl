// What the files of this folder need, to be fused into a pass. See collide/dialect.h.
#include "parts/dialect.glsl"
#include "parts/layout.glsl"

// A table's number and an offset. For a formula, the offset is its value's handle.
#define Words ivec2
#define wordsFrom(words, index) ivec2((words).x, (words).y + (index))
#define intAt(words, index) _fetchInt((words).x, (words).y + (index))
#define floatAt(words, index) _fetchFloat((words).x, (words).y + (index))
#define formulaAt(words, position) _evaluate((words).y, position)
