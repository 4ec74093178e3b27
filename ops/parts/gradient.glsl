// The surface on which a field is 0.

// Negative in the solid.
float field(vec3 p);

// As the functions of surfaces.glsl, from the field's value at p and its slope over `reach`.
vec4 fieldSurface(vec3 p, float value, float reach) {
    vec3 low = p - reach;
    vec3 high = p + reach;
    vec3 slope = vec3(field(vec3(high.x, p.yz)) - field(vec3(low.x, p.yz)),
                      field(vec3(p.x, high.y, p.z)) - field(vec3(p.x, low.y, p.z)),
                      field(vec3(p.xy, high.z)) - field(vec3(p.xy, low.z))) /
                 max(high - low, 1e-30);
    float steepness = length(slope);
    return vec4(steepness > 1e-6 ? slope / steepness : vec3(0.0, 1.0, 0.0),
                value / max(steepness, 0.5));
}
