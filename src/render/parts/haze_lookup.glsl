// Reads the haze's table. Written once for C and shaders: see render/lighting/dialect.h. Whoever
// includes this defines hazeAt(haze, word). Positions are measured from the stage's centre.

// A particle or a cell, as the haze takes it.
STRUCT(Splat) {
    vec3 position;
    float radius;
    float area; // that it shades
    vec3 light; // its colour times the area that it covers
};

SHARED vec3 hazeVector(Haze haze, int word) {
    return vec3(hazeAt(haze, word), hazeAt(haze, word + 1), hazeAt(haze, word + 2));
}

// NOLINTNEXTLINE(readability-non-const-parameter): GLSL has one type for a haze
SHARED int planeStart(Haze haze, int plane) {
    return HAZE_PLANES + plane * toInt(hazeAt(haze, HAZE_CELLS));
}

// In cells, whose centres are at whole numbers.
SHARED vec3 inHazeGrid(Haze haze, vec3 position) {
    return scaled(sub(position, hazeVector(haze, HAZE_LOW)), hazeAt(haze, HAZE_PER_METRE));
}

// The eight cells around a place, or around the nearest one within the grid.
STRUCT(Corners) {
    int first;
    int row;
    int layer;
    vec3 share;
};

SHARED Corners cornersAt(Haze haze, vec3 at) {
    vec3 counts = hazeVector(haze, HAZE_COUNTS);
    vec3 inside = vec3(clamp(at.x, 0.0f, counts.x - 1.001f), clamp(at.y, 0.0f, counts.y - 1.001f),
                       clamp(at.z, 0.0f, counts.z - 1.001f));
    Corners corners;
    corners.row = toInt(counts.x);
    corners.layer = toInt(counts.x * counts.y);
    corners.first = toInt(inside.x) + toInt(inside.y) * corners.row + toInt(inside.z) * corners.layer;
    corners.share = sub(inside, vec3(toFloat(toInt(inside.x)), toFloat(toInt(inside.y)), toFloat(toInt(inside.z))));
    return corners;
}

SHARED float mixLayer(Haze haze, int word, Corners corners) {
    return mix(mix(hazeAt(haze, word), hazeAt(haze, word + 1), corners.share.x),
               mix(hazeAt(haze, word + corners.row), hazeAt(haze, word + corners.row + 1), corners.share.x),
               corners.share.y);
}

SHARED float planeAt(Haze haze, int plane, Corners corners) {
    int word = planeStart(haze, plane) + corners.first;
    return mix(mixLayer(haze, word, corners), mixLayer(haze, word + corners.layer, corners), corners.share.z);
}

SHARED float keyDepthAt(Haze haze, vec3 position) {
    return hazeAt(haze, HAZE_CELLS) > 0.0f ? planeAt(haze, PLANE_KEY, cornersAt(haze, inHazeGrid(haze, position))) : 0.0f;
}

// What the lamps, and all lights but the key, give to smoke there.
SHARED vec3 otherLightAt(Haze haze, vec3 position) {
    if (!(hazeAt(haze, HAZE_CELLS) > 0.0f))
        return vec3(0.0f, 0.0f, 0.0f);

    Corners corners = cornersAt(haze, inHazeGrid(haze, position));
    return vec3(planeAt(haze, PLANE_LIGHT, corners), planeAt(haze, PLANE_LIGHT + 1, corners),
                planeAt(haze, PLANE_LIGHT + 2, corners));
}

// What smoke gives back at an optical depth from the key light: unshadowed, as much as a surface
// half turned. Light that has scattered more than once goes deeper, and counts with the ambient.
SHARED vec3 scatteredLight(vec3 key, vec3 fill, float depth) {
    float diffuse = expOf(-0.25f * lesser(depth, 60.0f));
    return addScaled(scaled(fill, 0.5f + diffuse), key, 0.7f * diffuse * diffuse * diffuse * diffuse);
}
