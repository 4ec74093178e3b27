// The haze's tasks over its own table, written once for C and the GPU. Whoever includes this defines
// storeHaze(haze, word, value) and depositAt(haze, cell).

#define DEVIATIONS 3.0f
#define WANTED_CELLS 110000.0f
#define LONGEST_SIDE 160.0f // cells
#define SOLID_DEPTH 4.0f    // the optical depth of a solid, to smoke in its shadow

SHARED int momentsOf(int group) {
    return HAZE_MOMENTS + group * (1 + MOMENT_PARTS) * MOMENT_WORDS;
}

SHARED void totalMoment(Haze haze, int index) {
    int word = momentsOf(index / MOMENT_WORDS) + index % MOMENT_WORDS;
    float sum = 0.0f;
    for (int part = 1; part <= MOMENT_PARTS; part++)
        sum += hazeAt(haze, word + part * MOMENT_WORDS);
    storeHaze(haze, word, sum);
}

SHARED void storeVector(Haze haze, int word, vec3 v) {
    storeHaze(haze, word, v.x);
    storeHaze(haze, word + 1, v.y);
    storeHaze(haze, word + 2, v.z);
}

STRUCT(Cloud) {
    float total;
    float radius; // of its splats
    vec3 middle;
    vec3 deviation;
    vec3 color; // the sum
};

SHARED Cloud cloudOf(Haze haze, int group) {
    int first = momentsOf(group);
    Cloud cloud;
    cloud.total = hazeAt(haze, first + 9);
    float share = 1.0f / greater(cloud.total, 1e-30f);
    cloud.radius = hazeAt(haze, first + 10) * share;
    cloud.middle = scaled(hazeVector(haze, first), share);
    cloud.color = hazeVector(haze, first + 6);

    vec3 variance = sub(scaled(hazeVector(haze, first + 3), share), multiplied(cloud.middle, cloud.middle));
    cloud.deviation = vec3(sqrtf(clamp(variance.x, 0.0f, 1e18f)), sqrtf(clamp(variance.y, 0.0f, 1e18f)),
                           sqrtf(clamp(variance.z, 0.0f, 1e18f)));
    return cloud;
}

// A white surface gives back 1 / pi of the light that falls on it.
SHARED void fitLamp(Haze haze, int lamp) {
    Cloud cloud = cloudOf(haze, 1 + lamp);
    int first = HAZE_LAMPS + lamp * LAMP_WORDS;
    bool shines = dot(cloud.middle, cloud.middle) < 1e30f;
    storeVector(haze, first, shines ? cloud.middle : vec3(0.0f, 0.0f, 0.0f));
    storeHaze(haze, first + 3, sqrtf(dot(cloud.deviation, cloud.deviation) + 0.5f * cloud.radius * cloud.radius));
    storeVector(haze, first + 4, scaled(cloud.color, shines ? 0.31830989f : 0.0f));
}

// The cloud's mean and deviation move smoothly as points come and go, so the shadows do not flicker.
// Large splats need few cells.
SHARED void fitGrid(Haze haze) {
    Cloud cloud = cloudOf(haze, 0);
    vec3 reach = addScaled(scaled(cloud.deviation, DEVIATIONS), vec3(2.0f, 2.0f, 2.0f), cloud.radius);
    float longest = greater(reach.x, greater(reach.y, reach.z));
    if (!(cloud.total > 1e-30f && longest > 1e-9f && longest < 1e12f && dot(cloud.middle, cloud.middle) < 1e30f))
        return;

    vec3 shape = vec3(greater(reach.x / longest, 0.0625f), greater(reach.y / longest, 0.0625f),
                      greater(reach.z / longest, 0.0625f));
    float along = powOf(WANTED_CELLS / (shape.x * shape.y * shape.z), 1.0f / 3.0f);
    along = lesser(lesser(along, LONGEST_SIDE), 5.0f * longest / greater(cloud.radius, 1e-30f));
    vec3 counts = vec3(floorf(along * shape.x) + 2.0f, floorf(along * shape.y) + 2.0f, floorf(along * shape.z) + 2.0f);

    storeVector(haze, HAZE_LOW, addScaled(cloud.middle, shape, -longest));
    storeHaze(haze, HAZE_PER_METRE, 0.5f * along / longest);
    storeVector(haze, HAZE_COUNTS, counts);
    storeHaze(haze, HAZE_CELLS, counts.x * counts.y * counts.z);
    storeHaze(haze, HAZE_RADIUS, cloud.radius);
    storeVector(haze, HAZE_TINT, scaled(cloud.color, 1.0f / cloud.total));
    storeHaze(haze, HAZE_AREA, cloud.total);
}

SHARED void fitHaze(Haze haze, int first_group, int lamps) {
    for (int word = 0; word < HAZE_PLANES; word++)
        storeHaze(haze, word, 0.0f);
    if (first_group == 0)
        fitGrid(haze);
    for (int lamp = 0; lamp < lamps; lamp++)
        fitLamp(haze, lamp);
}

// By the splats' mean radius, and at least enough to hide the cells. It leaves the extinction per
// cell in PLANE_DENSITY.
SHARED void blurCell(Haze haze, int axis, int cell, int place, int stride) {
    float per_metre = hazeAt(haze, HAZE_PER_METRE);
    float reach = clamp(1.3f * hazeAt(haze, HAZE_RADIUS) * per_metre, 1.6f, 3.9f);
    int count = toInt(hazeAt(haze, HAZE_COUNTS + axis));
    int before = planeStart(haze, PLANE_DENSITY + axis - 1);
    float per_square = 1.0f / (reach * reach);

    float sum = 0.0f;
    float total = 0.0f;
    for (int i = -toInt(reach); i <= toInt(reach); i++) {
        float falloff = 1.0f - toFloat(i * i) * per_square;
        int other = cell + i * stride;
        total += falloff * falloff;
        if (place + i >= 0 && place + i < count)
            sum += falloff * falloff * (axis == 0 ? depositAt(haze, other) : hazeAt(haze, before + other));
    }

    float scale = axis == 0 ? hazeAt(haze, HAZE_AREA) * per_metre * per_metre / 1073741824.0f : 1.0f;
    storeHaze(haze, planeStart(haze, PLANE_DENSITY + axis % 2) + cell, sum * scale / total);
}

SHARED float stepsWithin(float at, float stride, float count) {
    return (stride > 0.0f ? count - 0.51f - at : at + 0.49f) / greater(fabsf(stride), 1e-6f);
}

// The optical depth from a cell's centre, with a step for each layer of cells that the ray crosses.
SHARED float depthToward(Haze haze, vec3 at, vec3 direction, float metres) {
    vec3 counts = hazeVector(haze, HAZE_COUNTS);
    float stretch = 1.0f / greater(greater(fabsf(direction.x), fabsf(direction.y)), greater(fabsf(direction.z), 0.5f));
    vec3 stride = scaled(direction, stretch);
    float steps = lesser(lesser(stepsWithin(at.x, stride.x, counts.x), stepsWithin(at.y, stride.y, counts.y)),
                         lesser(stepsWithin(at.z, stride.z, counts.z), metres * hazeAt(haze, HAZE_PER_METRE) / stretch));
    int last = toInt(clamp(steps, 0.0f, 2.0f * LONGEST_SIDE));

    int first = planeStart(haze, PLANE_DENSITY);
    int row = toInt(counts.x);
    int layer = toInt(counts.x * counts.y);
    vec3 start = add(at, vec3(0.5f, 0.5f, 0.5f));
    float depth = 0.5f * hazeAt(haze, first + toInt(at.x) + toInt(at.y) * row + toInt(at.z) * layer);
    for (int i = 1; i <= last; i++) {
        vec3 next = addScaled(start, stride, toFloat(i));
        depth += hazeAt(haze, first + toInt(next.x) + toInt(next.y) * row + toInt(next.z) * layer);
    }
    return depth * stretch;
}

// The share of a light that solids block, between the four nearest texels of its coarse map.
// NOLINTNEXTLINE(readability-non-const-parameter): GLSL has one type for a haze
SHARED float solidShade(Lights lights, Haze haze, int index, vec3 position) {
    if (!hasBit(lit(lights, casting_lights), index))
        return 0.0f;

    ShadowPoint point = shadowPoint(lights, index, position, vec3(0.0f, 0.0f, 0.0f));
    float x = clamp(point.x, -point.reach, point.reach) + point.middle_x;
    float y = clamp(point.y, -point.reach, point.reach) + point.middle_y;
    int first = HAZE_SHADOWS + toInt(y) * HAZE_SHADOW_STRIDE + toInt(x);
    float blocked = 0.0f;
    for (int i = 0; i < 4; i++) {
        int column = i % 2;
        int row = i / 2;
        float share = fabsf(x - floorf(x) - toFloat(1 - column)) * fabsf(y - floorf(y) - toFloat(1 - row));
        blocked += hazeAt(haze, first + column + row * HAZE_SHADOW_STRIDE) > point.height + point.texel ? share : 0.0f;
    }
    return blocked * shadowFade(lights, index, point);
}

// With no ambient light of its own to count it with, the light that scatters again is added here.
SHARED float scatteredShare(float depth) {
    float diffuse = expOf(-0.25f * lesser(depth, 60.0f));
    return diffuse * (0.25f + 0.45f * diffuse * diffuse * diffuse);
}

// One ray serves all lamps.
SHARED vec3 lampLight(Haze haze, int lamps, vec3 at, vec3 position) {
    vec3 sum = vec3(0.0f, 0.0f, 0.0f);
    vec3 way = sum;
    float total = 1e-30f;
    for (int i = 0; i < lamps; i++) {
        int first = HAZE_LAMPS + i * LAMP_WORDS;
        float radius = hazeAt(haze, first + 3);
        Incident light = fromBall(sub(hazeVector(haze, first), position), radius, hazeVector(haze, first + 4));
        float weight = light.color.x + light.color.y + light.color.z;
        sum = add(sum, light.color);
        way = addScaled(way, light.direction, weight * greater(light.reach - radius, 0.0f));
        total += weight;
    }

    way = scaled(way, 1.0f / total);
    return lamps > 0 ? scaled(sum, scatteredShare(depthToward(haze, at, unit(way), lengthOf(way)))) : sum;
}

// `shading` has a bit for each light that soft matter shadows. The key is the first light, if that
// is directional.
SHARED void marchCell(Lights lights, Haze haze, int shading, int lamps, bool lights_smoke, int cell, vec3 at) {
    vec3 position = addScaled(hazeVector(haze, HAZE_LOW), at, 1.0f / hazeAt(haze, HAZE_PER_METRE));
    vec3 sum = lampLight(haze, lights_smoke ? lamps : 0, at, position);
    float key_depth = 0.0f;
    for (int i = 0; i < lit(lights, light_count); i++) {
        Incident light = incidentLight(lights, i, position);
        float depth = hasBit(shading, i) ? depthToward(haze, at, light.direction, light.reach) : 0.0f;
        if (i < PLANE_KEY)
            storeHaze(haze, planeStart(haze, i) + cell, depth);
        if (!lights_smoke)
            continue;

        float shade = solidShade(lights, haze, i, position);
        if (i == 0 && !hasBit(lit(lights, local_lights), 0))
            key_depth = depth + SOLID_DEPTH * shade;
        else
            sum = addScaled(sum, light.color, scatteredShare(depth) * (1.0f - shade));
    }

    storeHaze(haze, planeStart(haze, PLANE_KEY) + cell, key_depth);
    storeHaze(haze, planeStart(haze, PLANE_LIGHT) + cell, sum.x);
    storeHaze(haze, planeStart(haze, PLANE_LIGHT + 1) + cell, sum.y);
    storeHaze(haze, planeStart(haze, PLANE_LIGHT + 2) + cell, sum.z);
}

// A task from HAZE_BLUR on, for one cell.
SHARED void runCellTask(Lights lights, Haze haze, int which, int shading, int lamps, bool lights_smoke, int x, int y, int z) {
    int row = toInt(hazeAt(haze, HAZE_COUNTS));
    int layer = row * toInt(hazeAt(haze, HAZE_COUNTS + 1));
    int cell = x + y * row + z * layer;
    int axis = which - HAZE_BLUR;
    if (which == HAZE_MARCH)
        marchCell(lights, haze, shading, lamps, lights_smoke, cell, vec3(toFloat(x), toFloat(y), toFloat(z)));
    else
        blurCell(haze, axis, cell, axis == 0 ? x : axis == 1 ? y : z, axis == 0 ? 1 : axis == 1 ? row : layer);
}
