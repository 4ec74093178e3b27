// GLSL's geometric functions.

float dot(float a, float b) { return a * b; }
float dot(vec2 a, vec2 b) { return a.x * b.x + a.y * b.y; }
float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
float dot(vec4 a, vec4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

vec3 cross(vec3 a, vec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

float length(float v) { return abs(v); }
float length(genVec v) { return sqrt(dot(v, v)); }
float distance(genType a, genType b) { return length(a - b); }

// Zero for a zero vector.
genType normalize(genType v) { return v * _inverseLength(dot(v, v)); }
float _inverseLength(float squared);

genType faceforward(genType normal, genType incident, genType reference) {
    return dot(reference, incident) < 0.0 ? normal : -normal;
}

genType reflect(genType incident, genType normal) {
    return incident - 2.0 * dot(normal, incident) * normal;
}

genType refract(genType incident, genType normal, float eta) {
    float cosine = dot(normal, incident);
    float k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    return k < 0.0 ? genType(0.0) : eta * incident - (eta * cosine + sqrt(k)) * normal;
}
