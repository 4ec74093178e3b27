shared float tile[64]; // absent: no "shared": there are no work groups

void main() { barrier(); } // absent: no "barrier"

void main() { uint i = gl_LocalInvocationIndex; } // absent: no "gl_LocalInvocationIndex"

void main() { uint n; atomicAdd(n, 1u); } // absent: no "atomicAdd": there are no atomics

void main() { P.x = dFdx(P.y); } // absent: no "dFdx": there are no derivatives

void main() { P = fwidth(P); } // absent: no "fwidth"

void main() { double x = 1.0; } // absent: no "double"

void main() { P = vec3(dvec3(1)); } // absent: no "dvec3"

float x = float(1.0lf); // absent: no "double"

void main() { discard; } // absent: kill() removes the point

layout(std430, binding = 0) buffer Data { float x[]; }; // absent: no "buffer"

layout(rgba8) uniform image2D target; // absent: no "image2D"

uniform samplerCube sky; // absent: no "samplerCube"

uniform sampler2D maps[2]; // absent: no array of sampler2D

uniform Block { float x; }; // absent: no uniform blocks

struct Light { vec3 at; };
uniform Light light; // absent: no uniform structs

out vec4 fragColor; // absent: no "out" variables

void main() { vec3 p = TDInPrim_P(0, 0); } // absent: no primitives

void main() {
    uint i = TDIndex();
    P[i + 1u] = vec3(0); // absent: only its own point
}

void main() {
    for (uint i = 0u; i < TDNumElements(); i++)
        P[i].x = 0.0; // absent: only its own point
}

void main() { P.x = float(_less(1.0, P.y)); } // error: no function "_less"

void main() { raiseEvent(32); } // absent: from 0 to 31
