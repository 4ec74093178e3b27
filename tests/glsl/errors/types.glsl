int i = 1.0; // error: expected int, not float

int i = 1u; // error: expected int, not uint

vec3 v = 1.0; // error: expected vec3, not float

float x = 4294967296; // error: does not fit in 32 bits

int i = 09; // error: is not a number

const float x; // error: needs a value

const float x = 1.0;
void main() { x = 2.0; } // error: cannot be written

uniform float x = 1.0;
void main() { x++; } // error: cannot be written

void x; // error: only a function can be void

float a[0]; // error: above 0

int n = 2;
float a[n]; // error: a constant int

float a[2] = float[](1.0, 2.0, 3.0); // error: expected float[2], not float[3]

float a[2] = int[](1, 2); // error: expected float[2], not int[2]

vec3 v = {1, 2}; // error: too few values

float a[2];
float x = a[2]; // error: outside this float[2]

float a[2];
float x = a[1.0]; // error: an index must be

float a[5000]; // absent: at most 4096 numbers

float x = vec2(1).z; // error: has no "z"

vec2 v = vec2(1).xg; // error: no swizzle

void main() { vec2 v; v.xx = vec2(1); } // error: repeats a component

struct S { float x; };
float y = S(1.0).z; // error: has no "z"

struct S { float x; float x; }; // error: already a field

struct S { float x; };
struct T { float x; };
S s = T(1.0); // error: expected S, not T

struct S { float x, y; };
S s = S(1.0); // error: needs 2 values

void main() { sampler2D s; } // error: must be a uniform

uniform sampler2D a, b;
vec4 v = texture(true ? a : b, vec2(0)); // error: cannot choose
