// Sweeps a point past one moving triangle, whose corners are measured from that point. It follows
// parts/face_contact.glsl.

// The weights of the triangle's nearest place to the origin.
SHARED vec3 nearestWeights(Corners t) {
    vec3 ab = sub(t.b, t.a);
    vec3 bc = sub(t.c, t.b);
    vec3 ca = sub(t.a, t.c);
    vec3 normal = cross(ab, bc);
    vec3 areas = vec3(dot(normal, cross(t.b, bc)), dot(normal, cross(t.c, ca)),
                      dot(normal, cross(t.a, ab)));
    if (areas.x > 0.0f && areas.y > 0.0f && areas.z > 0.0f)
        return scaled(areas, 1.0f / (areas.x + areas.y + areas.z));

    float u = clamp(-dot(t.a, ab) / greater(dot(ab, ab), 1e-30f), 0.0f, 1.0f);
    float v = clamp(-dot(t.b, bc) / greater(dot(bc, bc), 1e-30f), 0.0f, 1.0f);
    float w = clamp(-dot(t.c, ca) / greater(dot(ca, ca), 1e-30f), 0.0f, 1.0f);
    vec3 onAb = addScaled(t.a, ab, u);
    vec3 onBc = addScaled(t.b, bc, v);
    vec3 onCa = addScaled(t.c, ca, w);
    if (dot(onAb, onAb) <= lesser(dot(onBc, onBc), dot(onCa, onCa)))
        return vec3(1.0f - u, u, 0.0f);
    return dot(onBc, onBc) <= dot(onCa, onCa) ? vec3(0.0f, 1.0f - v, v) : vec3(w, 0.0f, 1.0f - w);
}

SHARED vec3 unitOrZero(vec3 v) {
    return scaled(v, 1.0f / greater(lengthOf(v), 1e-18f));
}

SHARED vec3 frontOf(Corners t) {
    return unitOrZero(cross(sub(t.b, t.a), sub(t.c, t.a)));
}

// From that place toward the origin. Within the triangle, its own normal is more precise.
SHARED vec3 normalAt(Corners t, vec3 weights) {
    vec3 away = negated(blend(t, weights));
    if (weights.x * weights.y * weights.z == 0.0f)
        return unitOrZero(away);

    vec3 front = frontOf(t);
    return dot(front, away) < 0.0f ? negated(front) : front;
}

// Where the two come within the contact's distance, or else are nearest.
STRUCT(FaceSweep) {
    FaceContact touch;
    float when; // as a share of the sweep
    float gap;  // beyond that distance
};

// Goes from the plane at the triangle's nearest place to where the point meets that plane, and again.
// `touch` has the weights at the start.
SHARED FaceSweep sweepCorners(FaceContact touch, Corners start, Corners travels, float steps,
                              float tolerance) {
    FaceSweep swept;
    swept.when = 0.0f;
    swept.gap = 0.0f;
    Corners now = start;
    for (int i = 0; i < rolled(MOST_SWEEP_ROUNDS); i++) {
        touch.normal = normalAt(now, touch.weights);
        swept.gap = lengthOf(blend(now, touch.weights)) - touch.distance;
        float closing = dot(blend(travels, touch.weights), touch.normal) * steps;
        if (swept.gap <= tolerance || closing <= 0.0f || swept.when == 1.0f ||
            i == rolled(MOST_SWEEP_ROUNDS) - 1)
            break;

        swept.when = lesser(swept.when + swept.gap / closing, 1.0f);
        now.a = addScaled(start.a, travels.a, swept.when * steps);
        now.b = addScaled(start.b, travels.b, swept.when * steps);
        now.c = addScaled(start.c, travels.c, swept.when * steps);
        touch.weights = nearestWeights(now);
    }
    swept.touch = touch;
    return swept;
}
