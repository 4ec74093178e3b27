#version 460
#include "macros.glsl"
#include "macros.glsl"

#include <parts/rotation.glsl>

uniform sampler1D ramp;
uniform float spare[2] = float[](1.0, 2.0);
uniform float few[4];

struct Ray {
    vec3 from, along;
    float marks[2];
};

const float TABLE[] = {0.5, 1.5, 2.5};
const float LONG[] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89};
float total = 0.0;

float reach(Ray ray, inout int calls, out mat3 frame);

float reach(Ray ray, inout int calls, out mat3 frame) {
    frame = transpose(mat3(ray.from, ray.along, vec3(1.0))) * mat3(2.0);
    if (calls++ > 4 || ray == Ray(P, vel, float[2](0.0, 1.0)))
        return 0.0;
    return determinant(inverse(frame)) + ray.marks[calls % 2];
}

void main() {
    Ray ray = {P, twice, {gain, steps[id % 5u]}};
    int JOIN(cal, ls) = 0;
    mat3 frame;
    float scores[4];
    total = simplexNoise(time, 1u);

    for (int i = 0; i < ROUNDS; i++)
        scores[i] = TWICE(reach(ray, calls, frame));
    while (total < heat) {
        total += TABLE[calls % TABLE.length()] + LONG[calls];
        if (total > 9.0)
            break;
        if (calls == 2)
            continue;
        scores[calls++] -= spare[calls & 1] + few[3];
    }
    do {
        frame[calls % 3].zy *= turn * corners[id % 2u];
    } while (--calls > 0);

    switch (int(id)) {
    case 0:
        kill();
    case 1:
        raiseEvent(2u);
        break;
    default:
        total = id > 3u && (total += 1.0, true) ? -total : simplexNoise(P, sceneSeed);
    }

    weights[TDIndex()][id % 3u] = scores[id] + frame[1][1] + TDIn_weights(0, 1u, 2);
    Cd = texture(picture, P.xy) * texture(ramp, total) + sampleField(air, P);
    vel[TDIndex()] += TDIn_P(1, 0u) - TDIn_P(0, TDNumElements() - 1u) + float(TDInputNumPoints(1));
}
