// Blurs a panorama for each roughness.
#include "render/lighting/environment.h"

#include "base/threads/parallel.h"
#include "math/color.h"
#include "mote/math/vec2.h"

#define LEVELS 5
#define SHARP_LEVELS 3    // into which the panorama is gathered
#define LEAST_COLUMNS 768 // at which it is sampled, so that every texel gets some

// The light that a texel has gathered, with its solid angle as w; and its direction.
typedef struct patch {
    mote_vec4 light;
    mote_vec3 direction;
} patch;

typedef struct filter_job {
    patch *patches[SHARP_LEVELS];
    mote_vec4 *texels;
    int level;
} filter_job;

static int side_of(int level) {
    return MAX(ENVIRONMENT_SIDE >> level, ENVIRONMENT_SIDE / 8);
}

// The lower half of the octahedron is folded out to the corners.
static mote_vec2 folded(mote_vec2 at) {
    return mote_vec2_make(copysignf(1 - fabsf(at.y), at.x), copysignf(1 - fabsf(at.x), at.y));
}

static mote_vec3 direction_of(int x, int y, int side) {
    mote_vec2 at = {2 * (float)x / (float)(side - 1) - 1, 2 * (float)y / (float)(side - 1) - 1};
    float height = 1 - fabsf(at.x) - fabsf(at.y);
    at = height < 0 ? folded(at) : at;
    return mote_vec3_normalize(mote_vec3_make(at.x, height, at.y));
}

static void deposit(const filter_job *job, mote_vec3 direction, mote_vec4 light) {
    float scale = 1 / (fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z));
    mote_vec2 at = {direction.x * scale, direction.z * scale};
    at = direction.y < 0 ? folded(at) : at;
    for (int level = 0; level < SHARP_LEVELS; level++) {
        float reach = (float)(side_of(level) - 1) / 2;
        patch *to = &job->patches[level][(int)((at.y + 1) * reach + 0.5f) * side_of(level) +
                                         (int)((at.x + 1) * reach + 0.5f)];
        to->light = mote_vec4_add(to->light, light);
    }
}

static mote_vec4 light_at(const sprite_image *panorama, int at) {
    float color[3];
    for (int k = 0; k < 3; k++) {
        float value = panorama->channels[k] ? mote_clamp(image_value(panorama, k, at), 0, 1e6f) : 0;
        color[k] = panorama->is_linear ? value : mote_srgb_to_linear(value);
    }
    return mote_vec4_make(color[0], color[1], color[2], 1);
}

// Its rows run from the bottom up.
static void gather(const filter_job *job, const sprite_image *panorama) {
    int across = DIVIDE_UP(LEAST_COLUMNS, panorama->size[0]);
    int up = DIVIDE_UP(LEAST_COLUMNS / 2, panorama->size[1]);
    int columns = across * panorama->size[0], rows = up * panorama->size[1];

    for (int y = 0; y < rows; y++) {
        mote_vec2 rise = mote_vec2_from_angle(MOTE_PI * (((float)y + 0.5f) / (float)rows - 0.5f));
        for (int x = 0; x < columns; x++) {
            float angle = 2 * MOTE_PI * (((float)x + 0.5f) / (float)columns - 0.5f);
            mote_vec4 light = light_at(panorama, y / up * panorama->size[0] + x / across);
            deposit(job,
                    mote_vec3_make(rise.x * mote_fast_sin(angle), rise.y,
                                   -rise.x * mote_fast_cos(angle)),
                    mote_vec4_scale(light, rise.x));
        }
    }
}

// By GGX's lobe for a surface that is seen head on, which at a roughness of 1 is a matte one's.
static mote_vec4 blurred(const filter_job *job, mote_vec3 direction) {
    int source = MIN(job->level, SHARP_LEVELS - 1);
    const patch *from = job->patches[source];
    float width = (float)(job->level * job->level) / 16;
    mote_vec4 sum = {0};
    for (const patch *end = from + side_of(source) * side_of(source); from < end; from++) {
        float cosine = mote_vec3_dot(direction, from->direction);
        float falloff = 1 + (1 + cosine) / 2 * (width * width - 1);
        if (cosine > 0)
            sum = mote_vec4_add_scaled(sum, from->light, cosine / (falloff * falloff));
    }
    return sum;
}

static void filter_row(void *argument, int y, int worker) {
    (void)worker;
    const filter_job *job = argument;
    int side = side_of(job->level);
    int top = 2 * (ENVIRONMENT_SIDE - (ENVIRONMENT_SIDE >> job->level));
    for (int x = 0; x < side; x++) {
        mote_vec4 sum = job->level > 0 ? blurred(job, direction_of(x, y, side))
                                       : job->patches[0][y * side + x].light;
        job->texels[(top + y) * ENVIRONMENT_SIDE + x] =
            mote_vec4_scale(sum, 1 / MAX(sum.w, 1e-20f));
    }
}

bool mote_filter_environment(arena *memory, const sprite_image *panorama, environment_map *map) {
    const int area = ENVIRONMENT_SIDE * ENVIRONMENT_SIDE;
    patch *patches = mote_allocate_zeroed(memory->context, 2 * (size_t)area, sizeof *patches);
    filter_job job = {{patches},
                      .texels = map->texels = NEW_ARRAY(memory, mote_vec4, 2 * (size_t)area)};
    if (!patches || !job.texels) {
        mote_release(memory->context, patches);
        return false;
    }

    for (int level = 1; level < SHARP_LEVELS; level++) {
        int side = side_of(level);
        job.patches[level] = job.patches[level - 1] + 4 * side * side;
        for (int i = 0; i < side * side; i++)
            job.patches[level][i].direction = direction_of(i % side, i / side, side);
    }
    gather(&job, panorama);
    for (job.level = 0; job.level < LEVELS; job.level++)
        mote_parallel_for(memory->context, side_of(job.level), filter_row, &job);

    mote_vec4 sum = {0};
    for (int i = 0; i < area; i++)
        sum = mote_vec4_add(sum, patches[i].light);
    map->mean = mote_vec3_scale(mote_vec4_xyz(sum), 1 / sum.w);
    mote_release(memory->context, patches);
    return true;
}
