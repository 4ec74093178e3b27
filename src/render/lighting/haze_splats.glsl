// The haze's tasks over a layer's splats, written once for C and the GPU. Whoever includes this
// defines Splats, splatAt(splats, row), task(splats, uniform) for those of haze.h,
// storeHaze(haze, word, value) and addDeposit(splats, cell, units).

// The soft matter is weighed by its area and keeps its absorption; a lamp has its light as both.
SHARED void measureSplats(Splats splats, Haze haze, int part, int count) {
    int each = count / MOMENT_PARTS + 1;
    float total = 0.0f;
    float radii = 0.0f;
    vec3 places = vec3(0.0f, 0.0f, 0.0f);
    vec3 squares = places;
    vec3 colors = places;
    for (int row = part * each; row < count && row < (part + 1) * each; row++) {
        Splat splat = splatAt(splats, row);
        vec3 color = multiplied(task(splats, group) > 0 ? splat.light : vec3(splat.area, splat.area, splat.area),
                                task(splats, splat_gain));
        float weight = dot(color, vec3(1.0f, 1.0f, 1.0f)) / 3.0f;
        if (weight > 0.0f && weight < 1e18f && dot(splat.position, splat.position) < 1e18f) {
            total += weight;
            radii += weight * splat.radius;
            places = addScaled(places, splat.position, weight);
            squares = addScaled(squares, multiplied(splat.position, splat.position), weight);
            colors = add(colors, color);
        }
    }

    int first = HAZE_MOMENTS + (task(splats, group) * (1 + MOMENT_PARTS) + 1 + part) * MOMENT_WORDS;
    for (int i = 0; i < MOMENT_WORDS; i++) {
        vec3 triple = i < 3 ? places : i < 6 ? squares : i < 9 ? colors : vec3(total, radii, 0.0f);
        float value = i % 3 == 0 ? triple.x : i % 3 == 1 ? triple.y : triple.z;
        storeHaze(haze, first + i, value + (task(splats, is_first) != 0 ? 0.0f : hazeAt(haze, first + i)));
    }
}

// Areas are added as integers, so that their order does not matter. All together make 2^30.
SHARED void depositSplat(Splats splats, Haze haze, int row) {
    Splat splat = splatAt(splats, row);
    float share = splat.area * dot(task(splats, splat_gain), vec3(1.0f, 1.0f, 1.0f)) / (3.0f * hazeAt(haze, HAZE_AREA));
    vec3 at = inHazeGrid(haze, splat.position);
    vec3 room = sub(hazeVector(haze, HAZE_COUNTS), at);
    if (!(share > 0.0f && share < 2.0f && at.x > 0.0f && at.y > 0.0f && at.z > 0.0f && room.x > 1.0f &&
          room.y > 1.0f && room.z > 1.0f))
        return;

    Corners corners = cornersAt(haze, at);
    for (int i = 0; i < 4; i++) {
        float units = 1073741824.0f * share * ((i & 1) != 0 ? corners.share.y : 1.0f - corners.share.y) *
                      ((i & 2) != 0 ? corners.share.z : 1.0f - corners.share.z);
        int cell = corners.first + (i & 1) * corners.row + (i >> 1) * corners.layer;
        addDeposit(splats, cell, toInt(units * (1.0f - corners.share.x) + 0.5f));
        addDeposit(splats, cell + 1, toInt(units * corners.share.x + 0.5f));
    }
}
