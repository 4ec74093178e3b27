// A layer's points as the sim shows them, and what each looks like.
#include "render/point_set.h"

#include "math/hash.h"

static const void *stored(const system_state *state, int column) {
    return column == NO_COLUMN ? NULL : state->columns[column];
}

// Only positions are carried into the world, so only blending makes these differ.
static const void *blended(const mote_sim *sim, const system_state *state, int column) {
    bool may_differ = column != NO_COLUMN && is_between_steps(sim);
    return stored(state, may_differ ? shown_column(sim, state->system, column) : column);
}

point_set mote_layer_points(const render_layer *layer, const mote_sim *sim) {
    sync_particles(sim);
    const system_state *state = &sim->systems[layer->system];
    const look_columns *looks = &state->system->looks;
    const mote_points *shown = &state->points;
    point_set points = {.style = layer->style,
                        .sprites = {.count = shown->count,
                                    .position = {shown->x, shown->y, shown->z},
                                    .scale = blended(sim, state, looks->pscale),
                                    .tint = {layer->tint[0], layer->tint[1], layer->tint[2]},
                                    .size = layer->size * sim_scale(sim).y},
                        .id = shown->id,
                        .seed = stored(state, looks->seed),
                        .age = stored(state, looks->age),
                        .life = stored(state, looks->life),
                        .angle = blended(sim, state, looks->angle),
                        .frame = stored(state, looks->frame),
                        .parent = stored(state, looks->parent),
                        .system = layer->system,
                        .next_id = state->next_id,
                        .is_rotated = is_carried(sim, state->system),
                        .rotation = system_pose(sim, state->system).rotation,
                        .scale = system_scale(sim, state->system),
                        .sim_scale = sim_scale(sim).y,
                        .lag = (float)shown_lag(sim),
                        .time = shown_time(sim)};

    for (int k = 0; k < 4; k++)
        points.sprites.color[k] = blended(sim, state, looks->color[k]);
    for (int k = 0; k < 3; k++) {
        points.velocity[k] = blended(sim, state, COLUMN_VEL + k);
        points.motion[k] = blended(sim, state, motion_of(state->system) + k);
    }
    for (int k = 0; k < 2 && layer->style && layer->style->scale_column; k++)
        points.scales[k] =
            blended(sim, state, find_column(state->system, layer->style->scale_column) + k);

    const facing_style *facing = layer->style ? &layer->style->facing : NULL;
    if (facing && facing->column) {
        int first = shown_column(sim, state->system, facing_column(state->system, facing));
        for (int k = 0; k < (facing->kind == FACING_ROTATION ? 4 : 3); k++)
            points.facing[k] = state->columns[first + k];
    }
    return points;
}

// A random number from 0 up to 1, constant over the particle's life.
static float random_of(const point_set *points, int row, uint32_t draw) {
    return (float)(vi_hash(vi_hash(points->seed[row] + 1) + draw) >> 8) * 0x1p-24f;
}

static mote_vec3 random_direction(const point_set *points, int row, uint32_t draw) {
    float height = 2 * random_of(points, row, draw) - 1;
    float around = 2 * MOTE_PI * random_of(points, row, draw + 1);
    float radius = sqrtf(1 - height * height);
    return mote_vec3_make(radius * mote_fast_cos(around), height, radius * mote_fast_sin(around));
}

static mote_quat rotation_about(mote_vec3 axis, float degrees) {
    float half = mote_radians(degrees) / 2;
    mote_vec3 v = mote_vec3_scale(axis, mote_fast_sin(half));
    return mote_quat_make(v.x, v.y, v.z, mote_fast_cos(half));
}

// The shortest rotation from +y to a unit vector. A zero vector gives the identity.
static mote_quat tilt_to(mote_vec3 to) {
    if (to.y < 0 && to.x * to.x + to.z * to.z < 1e-8f)
        return mote_quat_make(1, 0, 0, 0);
    return mote_quat_normalize(mote_quat_make(to.z, 0, -to.x, 1 + to.y));
}

mote_quat mote_point_rotation(const point_set *points, int row, mote_vec3 to_camera) {
    const facing_style *facing = &points->style->facing;
    mote_vec3 axis = {0, 1, 0};
    mote_quat tilt;

    if (facing->kind == FACING_ROTATION) {
        mote_vec3 v = vector_at(points->facing, row);
        tilt = mote_quat_normalize(mote_quat_make(v.x, v.y, v.z, points->facing[3][row]));
    } else if (facing->kind == FACING_RANDOM) {
        tilt = mote_quat_mul(tilt_to(random_direction(points, row, 1)),
                             rotation_about(axis, 360 * random_of(points, row, 3)));
        axis = random_direction(points, row, 4); // so that it tumbles
    } else if (facing->kind == FACING_CAMERA) {
        tilt = tilt_to(to_camera);
    } else {
        tilt = tilt_to(mote_vec3_normalize(facing->kind == FACING_VECTOR
                                               ? vector_at(points->facing, row)
                                               : vec3_of(facing->direction)));
    }

    if (points->is_rotated && facing->kind != FACING_CAMERA)
        tilt = mote_quat_mul(points->rotation, mirror_rotation(points->scale, tilt));
    return points->angle ? mote_quat_mul(tilt, rotation_about(axis, points->angle[row])) : tilt;
}

float mote_point_frame(const point_set *points, int row, int frames) {
    const flipbook *sheet = &points->style->frames;
    double age = points->age ? MAX(points->age[row] - points->lag, 0) : points->time;
    double frame = sheet->shuffled ? floorf(random_of(points, row, 0) * (float)frames) : 0;

    if (points->frame)
        frame += points->frame[row];
    else if (sheet->fps > 0 || sheet->shuffled)
        frame += age * sheet->fps;
    else
        frame = MIN(age / points->life[row], 1) * (frames - 1);

    bool is_inside = frame > 0 && frame < frames;
    float wrapped = (float)(is_inside ? frame : frame - floor(frame / frames) * frames);
    return wrapped >= 0 && wrapped < (float)frames ? wrapped : 0;
}
