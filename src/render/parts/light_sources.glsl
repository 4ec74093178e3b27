// The light that reaches a point, and where the point lies in a shadow map. Written once for C and
// shaders: see render/lighting/dialect.h. Positions are measured from the stage's centre.

STRUCT(Incident) {
    vec3 direction; // toward the light
    vec3 color;
    float reach;  // metres to the light
    float spread; // the tangent of half the angle that it fills
};

SHARED bool hasBit(int bits, int index) {
    return (bits >> index & 1) != 0;
}

SHARED float smoothRamp(float at) {
    float share = clamp(at, 0.0f, 1.0f);
    return share * share * (3.0f - 2.0f * share);
}

// From a glowing ball, inside which the light levels off.
SHARED Incident fromBall(vec3 way, float radius, vec3 color) {
    float squared = greater(dot(way, way), 1e-12f);
    Incident light;
    light.reach = sqrtf(squared);
    light.direction = scaled(way, 1.0f / light.reach);
    light.color = scaled(color, 1.0f / (squared + radius * radius));
    light.spread = lesser(radius / light.reach, 1.0f);
    return light;
}

SHARED Incident incidentLight(Lights lights, int index, vec3 position) {
    Incident light;
    light.direction = lit(lights, light_places)[index];
    light.color = lit(lights, light_colors)[index];
    light.reach = 1e12f;
    light.spread = lit(lights, light_sizes)[index];

    if (hasBit(lit(lights, local_lights), index)) {
        light = fromBall(sub(light.direction, position), light.spread, light.color);
        float inside = -dot(light.direction, lit(lights, light_aims)[index]) - lit(lights, cone_edges)[index];
        light.color = scaled(light.color, smoothRamp(inside * lit(lights, cone_slopes)[index]));
    }
    return light;
}

// The shadow maps are squares, one below another. A light among the things that it shadows has a
// tile in its square for each face of a cube. A texel holds the height of the nearest solid above
// the map's far end, or 0.
STRUCT(ShadowPoint) {
    float x; // in texels, from the middle of its tile
    float y;
    float middle_x;
    float middle_y;
    float reach; // texels from there to the last whole one
    float height;
    float texel;   // its width in metres
    float slope_x; // of the surface's height, from one texel to the next
    float slope_y;
};

SHARED vec3 inShadowFrame(Lights lights, int index, int face, vec3 v) {
    if (!hasBit(lit(lights, cube_shadows), index))
        return vec3(dot(v, lit(lights, shadow_rights)[index]), dot(v, lit(lights, shadow_ups)[index]),
                    dot(v, lit(lights, shadow_forwards)[index]));

    int axis = face >> 1;
    float side = (face & 1) != 0 ? -1.0f : 1.0f;
    vec3 turned = axis == 0 ? vec3(v.y, v.z, v.x) : axis == 1 ? vec3(v.z, v.x, v.y) : v;
    return vec3(turned.x, -side * turned.y, side * turned.z);
}

SHARED int cubeFace(vec3 way) {
    float most = greater(fabsf(way.x), greater(fabsf(way.y), fabsf(way.z)));
    return way.x == most ? 0 : way.x == -most ? 1 : way.y == most ? 2 : way.y == -most ? 3 : way.z > 0.0f ? 4 : 5;
}

SHARED ShadowPoint shadowPoint(Lights lights, int index, vec3 position, vec3 normal) {
    bool is_cube = hasBit(lit(lights, cube_shadows), index);
    vec3 way = sub(position, lit(lights, shadow_origins)[index]);
    int face = is_cube ? cubeFace(way) : 0;
    vec3 at = inShadowFrame(lights, index, face, way);
    float tile = is_cube ? lit(lights, shadow_side) / 3.0f : lit(lights, shadow_side);
    float lean = hasBit(lit(lights, local_lights), index) ? 1.0f / greater(at.z, 1e-12f) : 0.0f;

    ShadowPoint point;
    point.texel = 1.0f / (lit(lights, shadow_zooms)[index] * tile * (lean > 0.0f ? lean : 1.0f));
    point.x = at.x / point.texel;
    point.y = -at.y / point.texel;
    point.reach = 0.5f * tile - 1.0f;
    point.middle_x = (toFloat(face >> 1) + 0.5f) * tile - 0.5f;
    point.middle_y = (toFloat(face & 1) + 0.5f) * tile - 0.5f + toFloat(index) * lit(lights, shadow_side);
    point.height = greater(lit(lights, shadow_ends)[index] - at.z, 0.0f);

    vec3 tilt = inShadowFrame(lights, index, face, normal);
    float rise = point.texel / greater(-dot(tilt, vec3(at.x * lean, at.y * lean, 1.0f)), 0.15f);
    point.slope_x = -tilt.x * rise;
    point.slope_y = tilt.y * rise;
    return point;
}

// From 1 down to 0 at the sides of a map, so that no shadow is cut off there.
SHARED float shadowFade(Lights lights, int index, ShadowPoint point) {
    float inside = 1.0f - greater(fabsf(point.x), fabsf(point.y)) / point.reach;
    return hasBit(lit(lights, cube_shadows), index) ? 1.0f : smoothRamp(8.0f * inside);
}
