// Convex shapes about the origin. Each returns the outward unit normal at the nearest point of its
// surface, and the distance to that point, which is negative inside.

vec4 sphereSurface(vec3 p, float radius) {
    float reach = length(p);
    return vec4(reach > 1e-18 ? p * (1.0 / reach) : vec3(0.0, 1.0, 0.0), reach - radius);
}

vec4 capsuleSurface(vec3 p, float radius, float height) {
    p.y -= clamp(p.y, -0.5 * height, 0.5 * height);
    return sphereSurface(p == vec3(0.0) ? vec3(1e-12, 0.0, 0.0) : p, radius);
}

// The face whose plane the point is furthest beyond, or nearest to.
vec4 boxFace(vec3 p, vec3 size) {
    vec3 beyond = abs(p) - 0.5 * size;
    vec3 side = mix(vec3(1.0), vec3(-1.0), lessThan(p, vec3(0.0)));
    if (beyond.y >= max(beyond.x, beyond.z))
        return vec4(0.0, side.y, 0.0, beyond.y);
    return beyond.x >= beyond.z ? vec4(side.x, 0.0, 0.0, beyond.x) : vec4(0.0, 0.0, side.z, beyond.z);
}

vec4 boxSurface(vec3 p, vec3 size) {
    vec4 outside = sphereSurface(p - clamp(p, -0.5 * size, 0.5 * size), 0.0);
    return outside.w > 1e-18 ? outside : boxFace(p, size);
}
