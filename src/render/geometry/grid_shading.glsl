// The texels of a grid's image and volume, written once for C and the GPU: see collide/dialect.h.
//
// Whoever includes this defines Job, of(job, uniform) for the uniforms of grid_layers.h, and
// columnAt, paletteAt and voxelAt, and includes parts/haze_lookup.glsl.
// Positions are in cells, whose centres are at whole numbers.

#define MOST_VALUE 1e12f

// Steps toward the light start at a cell, and grow.
#define SHADOW_STEPS 32
#define STEPS_TO_HAZE 7 // after which the haze's coarser grid takes over
#define SHADOW_GROWTH 1.15f

// Where a coordinate lies among some cells: in a row of the columns, and `share` of the way to the
// row that is `next` further on.
STRUCT(Span) {
    int row;
    int next;
    float share;
};

SHARED Span spanAt(float at, int cells, int stride) {
    float inside = clamp(at, 0.0f, toFloat(cells - 1));
    int cell = toInt(inside);
    Span span;
    span.row = cell * stride;
    span.next = cell + 1 < cells ? stride : 0;
    span.share = inside - toFloat(cell);
    return span;
}

SHARED float bilinear(Job job, int column, int first, Span x, Span y) {
    int row = first + x.row + y.row;
    float below = mix(columnAt(job, column, row), columnAt(job, column, row + x.next), x.share);
    row += y.next;
    return mix(below, mix(columnAt(job, column, row), columnAt(job, column, row + x.next), x.share), y.share);
}

SHARED vec4 paletteColor(Job job, float value) {
    float at = (value - of(job, range_start)) * of(job, range_scale);
    Span span = spanAt(at * toFloat(PALETTE_SIZE - 1), PALETTE_SIZE, 1);
    return mix4(paletteAt(job, span.row), paletteAt(job, span.row + span.next), span.share);
}

// Images

// The light that mote's tone curve takes to a colour. No light gives white, so all are a little dimmer.
SHARED float beforeToneCurve(float color) {
    float tone = 0.92f * lesser(color, 1.0f);
    return (sqrtf(0.0625f + tone / (1.0f - tone)) - 0.25f) * greater(color, 1.0f);
}

SHARED float channelAt(Job job, int channel, Span x, Span y) {
    return channel < of(job, components) ? bilinear(job, channel, of(job, first_row), x, y) : 0.0f;
}

// With straight alpha. A vector shows its length.
SHARED vec4 imageColor(Job job, float u, float v) {
    Span x = spanAt(u, of(job, cells).x, of(job, strides).x);
    Span y = spanAt(v, of(job, cells).y, of(job, strides).y);
    float first = bilinear(job, 0, of(job, first_row), x, y);
    if (of(job, components) == 1)
        return paletteColor(job, first);

    vec4 parts = vec4(first, channelAt(job, 1, x, y), channelAt(job, 2, x, y), channelAt(job, 3, x, y));
    if (of(job, shows_colors) != 0)
        return parts;
    return paletteColor(job, length4(parts));
}

// The mean of taps x taps samples, premultiplied.
SHARED vec4 imageTexel(Job job, int x, int y) {
    int count = of(job, taps);
    vec4 sum = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    for (int down = 0; down < count; down++) {
        for (int across = 0; across < count; across++) {
            float u = of(job, window).x + toFloat(x * count + across) * of(job, window).z;
            float v = of(job, window).y + toFloat(y * count + down) * of(job, window).w;
            vec4 color = multiplied4(imageColor(job, u, v), of(job, tint));
            float alpha = clamp(color.w, 0.0f, 1.0f);
            sum = addScaled4(sum, vec4(clamp(color.x, 0.0f, MOST_VALUE), clamp(color.y, 0.0f, MOST_VALUE),
                                       clamp(color.z, 0.0f, MOST_VALUE), 1.0f), alpha);
        }
    }

    float alpha = sum.w / toFloat(count * count);
    vec4 mean = scaled4(sum, 1.0f / greater(sum.w, 1e-20f));
    if (of(job, is_tone_mapped) != 0)
        mean = vec4(beforeToneCurve(mean.x), beforeToneCurve(mean.y), beforeToneCurve(mean.z), mean.w);
    return scaled4(mean, alpha);
}

// Volumes

SHARED float depthInside(float at, int cells) {
    return lesser(at + 0.5f, toFloat(cells) - 0.5f - at);
}

// From 1 down to 0 at the grid's sides, and beyond them.
SHARED float fadeAt(Job job, vec3 at) {
    float inside = lesser(depthInside(at.x, of(job, cells).x) * of(job, per_fade).x,
                          depthInside(at.y, of(job, cells).y) * of(job, per_fade).y);
    inside = clamp(lesser(inside, depthInside(at.z, of(job, cells).z) * of(job, per_fade).z), 0.0f, 1.0f);
    return inside * inside * inside * (4.0f - 3.0f * inside);
}

SHARED float densityAt(Job job, vec3 at) {
    Span x = spanAt(at.x, of(job, cells).x, 1);
    Span y = spanAt(at.y, of(job, cells).y, of(job, strides).y);
    Span z = spanAt(at.z, of(job, cells).z, of(job, strides).z);
    return clamp(mix(bilinear(job, DENSITY, z.row, x, y), bilinear(job, DENSITY, z.row + z.next, x, y), z.share),
                 0.0f, MOST_VALUE);
}

// From the stage's centre, in metres.
SHARED vec3 cellPosition(Job job, vec3 at) {
    return addScaled(addScaled(addScaled(of(job, corner), of(job, cell_x), at.x), of(job, cell_y), at.y), of(job, cell_z), at.z);
}

// The optical depth from a cell's centre to the key light.
SHARED float shadowAt(Job job, Haze haze, vec3 centre) {
    int steps_here = of(job, has_haze) != 0 ? STEPS_TO_HAZE : SHADOW_STEPS;
    float per_step = of(job, extinction_scale) * of(job, shadow) * of(job, light_step);
    float depth = 0.0f;
    float start = 0.0f;
    float stride = 1.0f;
    for (int i = 0; i < steps_here && depth < 16.0f; i++) {
        vec3 at = addScaled(centre, of(job, to_light), start + 0.5f * stride);
        float fade = fadeAt(job, at);
        if (fade == 0.0f)
            break;

        depth += densityAt(job, at) * fade * stride * per_step;
        start += stride;
        stride *= SHADOW_GROWTH;
    }
    if (of(job, has_haze) != 0)
        depth += of(job, shadow) * keyDepthAt(haze, cellPosition(job, addScaled(centre, of(job, to_light), start)));
    return lesser(depth, 16.0f);
}

SHARED float albedoAt(Job job, int channel, int row) {
    return of(job, shows_colors) != 0 ? clamp(columnAt(job, ALBEDO + channel, row), 0.0f, MOST_VALUE) : 1.0f;
}

SHARED float extinctionAt(Job job, int row) {
    return of(job, components) > 0 ? clamp(columnAt(job, DENSITY, row), 0.0f, MOST_VALUE) * of(job, extinction_scale) : 0.0f;
}

// A cell as the haze takes it. Of its glow, only what gets through a few cells like it counts.
SHARED Splat splatAt(Job job, int row) {
    float extinction = extinctionAt(job, row);
    vec4 color = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    if (task(job, group) > 0)
        color = paletteColor(job, columnAt(job, EMISSION, row));

    Splat splat;
    splat.position = vec3(0.0f, 0.0f, 0.0f);
    splat.radius = 0.5f * of(job, light_step);
    splat.area = 0.0f;
    splat.light = splat.position;
    if (!(task(job, group) > 0 ? color.x + color.y + color.z > 0.0f : extinction * splat.radius > 1e-5f))
        return splat;

    int cell_y = row % of(job, strides).z / of(job, strides).y;
    int cell_z = row / of(job, strides).z;
    vec3 centre = vec3(toFloat(row % of(job, strides).y), toFloat(cell_y), toFloat(cell_z));
    float size = fadeAt(job, centre) * of(job, cell_volume);
    splat.position = cellPosition(job, centre);
    splat.area = extinction * size;
    splat.light = scaled(vec3(color.x, color.y, color.z), color.w * of(job, glow) * size / (1.0f + 8.0f * splat.radius * extinction));
    return splat;
}

// The light that a cell gives for each metre, and its extinction. It is lit as a volume's sprite is.
SHARED vec4 litVoxel(Job job, Haze haze, int x, int y, int z) {
    int row = x + y * of(job, strides).y + z * of(job, strides).z;
    vec3 centre = vec3(toFloat(x), toFloat(y), toFloat(z));
    vec4 voxel = vec4(0.0f, 0.0f, 0.0f, 0.0f);
    float extinction = extinctionAt(job, row);

    if (extinction * of(job, light_step) > 1e-5f) {
        vec3 light = scatteredLight(of(job, light_color), of(job, ambient), shadowAt(job, haze, centre));
        if (of(job, has_other_lights) != 0)
            light = add(light, otherLightAt(haze, cellPosition(job, centre)));
        vec4 albedo = vec4(albedoAt(job, 0, row), albedoAt(job, 1, row), albedoAt(job, 2, row), 1.0f);
        voxel = scaled4(multiplied4(multiplied4(albedo, of(job, tint)), vec4(light.x, light.y, light.z, 1.0f)), extinction);
    }

    if (of(job, glow) > 0.0f) {
        vec4 color = paletteColor(job, columnAt(job, EMISSION, row));

        // What glows is soot, whose grey would turn the fire pink.
        float cold = 1.0f / (1.0f + 30.0f * color.w * greater(color.x, greater(color.y, color.z)));
        voxel = multiplied4(voxel, vec4(cold, cold, cold, 1.0f));
        voxel = addScaled4(voxel, vec4(color.x, color.y, color.z, 0.0f), color.w * of(job, glow));
    }
    return scaled4(voxel, fadeAt(job, centre));
}

SHARED vec4 voxelsInPlane(Job job, int first, Span x, Span y) {
    int row = first + x.row + y.row;
    vec4 below = mix4(voxelAt(job, row), voxelAt(job, row + x.next), x.share);
    row += y.next;
    return mix4(below, mix4(voxelAt(job, row), voxelAt(job, row + x.next), x.share), y.share);
}

SHARED vec4 voxelNear(Job job, vec3 at) {
    Span x = spanAt(at.x, of(job, cells).x, 1);
    Span y = spanAt(at.y, of(job, cells).y, of(job, strides).y);
    Span z = spanAt(at.z, of(job, cells).z, of(job, strides).z);
    return mix4(voxelsInPlane(job, z.row, x, y), voxelsInPlane(job, z.row + z.next, x, y), z.share);
}

// A ray, and the depths between which it is in the grid.
STRUCT(Ray) {
    vec3 start;
    vec3 per_depth;
    float metres_per_depth;
    float enters;
    float leaves;
};

SHARED Ray clipRay(Ray ray, float start, float per_depth, int cells) {
    float slope = fabsf(per_depth) < 1e-12f ? 1e-12f : per_depth;
    float low = (-0.5f - start) / slope;
    float high = (toFloat(cells) - 0.5f - start) / slope;
    Ray clipped = ray;
    clipped.enters = greater(ray.enters, lesser(low, high));
    clipped.leaves = lesser(ray.leaves, greater(low, high));
    return clipped;
}

SHARED Ray rayOfTexel(Job job, int x, int y) {
    float u = of(job, window).x + toFloat(x) * of(job, window).z;
    float v = of(job, window).y + toFloat(y) * of(job, window).w;
    vec3 aside = addScaled(scaled(of(job, right), u), of(job, up), v);
    float spread = of(job, perspective);

    Ray ray;
    ray.start = addScaled(of(job, eye), aside, 1.0f - spread);
    ray.per_depth = addScaled(of(job, forward), aside, spread);
    ray.metres_per_depth = sqrtf(1.0f + spread * (u * u + v * v));
    ray.enters = 0.0f;
    ray.leaves = MOST_VALUE;
    ray = clipRay(ray, ray.start.x, ray.per_depth.x, of(job, cells).x);
    ray = clipRay(ray, ray.start.y, ray.per_depth.y, of(job, cells).y);
    return clipRay(ray, ray.start.z, ray.per_depth.z, of(job, cells).z);
}

// The light and the opacity of one slab along a ray. Each step is taken as uniform, and integrated.
SHARED vec4 marchSlab(Job job, Ray ray, int slab) {
    float front = of(job, nearest) + toFloat(slab) * of(job, thickness);
    float start = greater(front, ray.enters);
    float stride = (lesser(front + of(job, thickness), ray.leaves) - start) / toFloat(of(job, steps));
    float metres = stride * ray.metres_per_depth;
    vec4 sum = vec4(0.0f, 0.0f, 0.0f, 0.0f);

    for (int i = 0; stride > 0.0f && i < of(job, steps); i++) {
        vec4 voxel = voxelNear(job, addScaled(ray.start, ray.per_depth, start + (toFloat(i) + 0.5f) * stride));

        // (1 - exp(-depth)) / depth, with the exponential as 1 over a cubic.
        float depth = lesser(voxel.w * metres, 1e6f);
        float rise = 1.0f + depth * (0.5f + depth * (1.0f / 6.0f));
        sum = addScaled4(sum, voxel, (1.0f - sum.w) * rise / (1.0f + voxel.w * metres * rise) * metres);
    }
    return sum;
}
