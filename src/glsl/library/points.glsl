// What a kernel can ask of the engine, in mote's words and in TouchDesigner's.

// In [0, 1), and new for each call, point and substep.
float random();

// Removes the point at the end of the substep.
void kill();

// fract(time * rate), and as precise after a hundred hours as at the start.
float phase(float rate);

// The colour of a gradient, with t from 0 to 1.
vec4 texture(sampler1D gradient, float t);

uint TDIndex();
uint TDNumElements();

float TDSimplexNoise(vec3 p) { return simplexNoise(p, 0u); }
