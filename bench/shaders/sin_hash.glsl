// Four octaves of value noise on the usual sine hash, for each axis: 96 sines a point.
float hash(vec3 cell) {
    return fract(sin(dot(cell, vec3(127.1, 311.7, 74.7))) * 43758.5453);
}

float noise(vec3 p) {
    vec3 i = floor(p);
    vec3 f = fract(p);
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(mix(hash(i), hash(i + vec3(1, 0, 0)), f.x),
                   mix(hash(i + vec3(0, 1, 0)), hash(i + vec3(1, 1, 0)), f.x), f.y),
               mix(mix(hash(i + vec3(0, 0, 1)), hash(i + vec3(1, 0, 1)), f.x),
                   mix(hash(i + vec3(0, 1, 1)), hash(i + vec3(1, 1, 1)), f.x), f.y), f.z);
}

float fbm(vec3 p) {
    float sum = 0.0, gain = 0.5;
    for (int octave = 0; octave < 4; octave++) {
        sum += gain * (noise(p) - 0.5);
        p *= 2.0;
        gain *= 0.5;
    }
    return sum;
}

void main() {
    const uint id = TDIndex();
    if (id >= TDNumElements())
        return;

    vec3 p = TDIn_P();
    vec3 q = 0.1 * p;
    vec3 v = 0.98 * TDIn_vel() + vec3(fbm(q), fbm(q + 31.4), fbm(q - 17.7)) / 60.0;
    P[id] = p + v / 60.0;
    vel[id] = v;
}
