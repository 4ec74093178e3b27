// Boids: separation, alignment and cohesion over the 16 neighbours that `Nebr` lists.
void main() {
    const uint id = TDIndex();
    if (id >= TDNumElements())
        return;

    vec3 p = TDIn_P();
    vec3 v = TDIn_vel();
    vec3 away = vec3(0.0), heading = vec3(0.0), centre = vec3(0.0);
    float seen = 0.0;

    for (uint k = 0u; k < 16u; k++) {
        uint other = TDIn_Nebr(0, id, k);
        vec3 offset = TDIn_P(0, other) - p;
        float squared = dot(offset, offset);
        if (squared > 3600.0)
            continue;

        away -= offset / (squared + 0.01);
        heading += TDIn_vel(0, other);
        centre += offset;
        seen += 1.0;
    }

    if (seen > 0.0)
        v += (1.5 * away + (heading / seen - v) + 0.01 * centre / seen) / 60.0;
    v = normalize(v) * clamp(length(v), 0.5, 2.0);

    P[id] = p + v / 60.0;
    vel[id] = v;
}
