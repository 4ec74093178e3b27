// Places the scene's colliders for a substep: evaluates their parameters, tells motion from jumps,
// and fills the list.
#include "sim/colliders/state.h"

#include "backend/vm/program.h"
#include "math/components.h"
#include "mote/math/elementary.h"

// A change that stays within 1 / 2^n of a substep is a jump.
#define JUMP_HALVINGS 6

// The rate at which an angle changes is measured over this share of a substep.
#define RATE_SPAN (1.0 / 64)

// A host may set a pose less often than once a step, as far apart as this.
#define FRAME_SECONDS 0.1

// Values

static void run_program(mote_sim *sim, const effect_program *program, void **columns, int count) {
    vm_job job = {.program = program->bytecode,
                  .inputs = sim->inputs,
                  .tables = mote_find_tables(sim),
                  .sources = columns,
                  .targets = columns,
                  .count = count,
                  .end = count,
                  .max_iterations = sim->effect->max_iterations};
    mote_vm_run(sim->context, &job);
}

static void run_sampler(mote_sim *sim, const collider *of, float values[COLLIDER_VALUES]) {
    float rows[COLLIDER_VALUES][VM_GROUP] = {0};
    void *columns[COLLIDER_VALUES];
    for (int i = 0; i < COLLIDER_VALUES; i++)
        columns[i] = rows[i];

    run_program(sim, of->sampler, columns, 1);
    for (int i = 0; i < COLLIDER_VALUES; i++)
        values[i] = rows[i][0];
}

// A constant pose is interpolated as in mote_lower_moving_input.
void mote_evaluate_collider(mote_sim *sim, const collider *of, float values[COLLIDER_VALUES]) {
    if (of->sampler) {
        run_sampler(sim, of, values);
        return;
    }

    for (int i = 0; i < COLLIDER_VALUES; i++)
        values[i] = of->inputs[i] == NO_INPUT ? 0 : float_of_bits(sim->inputs[of->inputs[i]]);

    for (int i = 0; i < COLLIDER_POSE_SIZE; i++) {
        float now = values[i];
        float back = values[COLLIDER_POSE_SIZE + i] - now;
        if (back == 0)
            continue;

        uint32_t substeps = (uint32_t)substep_count(&sim->systems[of->system]);
        float left = (float)(substeps - 1 - (sim->inputs[INPUT_SUBSTEP] - 1) % substeps);
        if (i >= COLLIDER_ROTATION && i < COLLIDER_SIZE && of->shape.kind != SHAPE_PLANE)
            back -= 360 * rintf(back / 360);
        values[i] = now + back * (left / (float)substeps);
        values[COLLIDER_POSE_SIZE + i] = now + back * ((left + 1) / (float)substeps);
    }
}

// As swing() and orientation() in GLSL.

static mote_mat3 swing(mote_vec3 from, mote_vec3 to) {
    mote_vec3 sum = mote_vec3_add(from, to);
    float squared = mote_vec3_dot(sum, sum);
    mote_mat3 turn = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    for (int k = 0; k < 3 && squared >= 1e-6f; k++) {
        turn.columns[k] = mote_vec3_add_scaled(along_axis(k, 1), to, 2 * component_of(from, k));
        turn.columns[k] =
            mote_vec3_add_scaled(turn.columns[k], sum, -2 / squared * component_of(sum, k));
    }
    return turn;
}

static mote_mat3 orientation(const float degrees[3]) {
    float s[3];
    float c[3];
    for (int k = 0; k < 3; k++) {
        s[k] = mote_sin(degrees[k] * (MOTE_PI / 180));
        c[k] = mote_cos(degrees[k] * (MOTE_PI / 180));
    }

    mote_mat3 about_x = {{{1, 0, 0}, {0, c[0], s[0]}, {0, -s[0], c[0]}}};
    mote_mat3 about_y = {{{c[1], 0, -s[1]}, {0, 1, 0}, {s[1], 0, c[1]}}};
    mote_mat3 about_z = {{{c[2], s[2], 0}, {-s[2], c[2], 0}, {0, 0, 1}}};
    return mote_mat3_mul(mote_mat3_mul(about_z, about_y), about_x);
}

mote_mat3 mote_collider_axes(const collider *of, const float rotation[3]) {
    if (of->shape.kind != SHAPE_PLANE)
        return orientation(rotation);

    // Near straight down, a swing is too rough to give the normal itself.
    mote_vec3 up = mote_vec3_normalize(vector_in(rotation));
    mote_vec3 across = swing(along_axis(1, 1), up).columns[0];
    mote_vec3 deep = mote_vec3_normalize(mote_vec3_cross(across, up));
    return (mote_mat3){{mote_vec3_cross(up, deep), up, deep}};
}

const uint32_t *mote_shapes_of(const mote_sim *sim, const collider *of) {
    int number = sim->effect->systems[of->system].colliders.shapes;
    return number ? table_words(sim, number) : NULL;
}

// Motion and jumps

// With the host's parameters as they are at the end of the substep.
static mote_vec3 sample_at(mote_sim *sim, const collider *of, int value, double time) {
    float values[COLLIDER_VALUES];
    split_time(time, &sim->inputs[INPUT_END_HIGH]);
    run_sampler(sim, of, values);
    split_time(sim->now.end, &sim->inputs[INPUT_END_HIGH]);
    return vector_in(values + value);
}

// Halves the substep again and again, toward the larger change. Only a jump fails to shrink.
static bool jumps_in_time(mote_sim *sim, const collider *of, mote_vec3 start, mote_vec3 end) {
    double times[] = {sim->now.start, sim->now.end};
    mote_vec3 ends[] = {start, end};
    for (int i = 0; i < JUMP_HALVINGS; i++) {
        double time = (times[0] + times[1]) / 2;
        mote_vec3 middle = sample_at(sim, of, COLLIDER_POSITION, time);
        int replaced = mote_vec3_distance(ends[0], middle) > mote_vec3_distance(middle, ends[1]);
        times[replaced] = time;
        ends[replaced] = middle;
    }
    return !(mote_vec3_distance(ends[0], ends[1]) <= 0.5f * mote_vec3_distance(start, end));
}

// Whether it was already going this way, at half the speed or more.
static bool continues(const mote_sim *sim, const collider_progress *progress, mote_vec3 velocity) {
    double steps = fmax(FRAME_SECONDS * sim->effect->info.step_rate, 1);
    return sim->steps > progress->fast_step &&
           (double)(sim->steps - progress->fast_step) <= steps &&
           mote_vec3_dot(progress->fast_velocity, velocity) >=
               0.5f * mote_vec3_dot(velocity, velocity);
}

// For a collider that is over its speed limit. Keys and expressions show whether they jump. What
// the host sets does not, so that is a teleport unless it continues a motion.
static bool is_jump(mote_sim *sim, const collider *of, const collider_progress *progress,
                    const float *values, mote_vec3 velocity) {
    if (of->has_speed_limit)
        return true;

    mote_vec3 end = vector_in(values + COLLIDER_POSITION);
    mote_vec3 start = of->sampler ? sample_at(sim, of, COLLIDER_POSITION, sim->now.start) : end;
    float limit = values[COLLIDER_MAX_SPEED] * (float)sim->now.length;
    if (mote_vec3_distance(start, vector_in(values + COLLIDER_EARLIER_POSITION)) > limit)
        return !continues(sim, progress, velocity);
    return mote_vec3_distance(start, end) > 0.5f * limit && jumps_in_time(sim, of, start, end);
}

static bool find_jump(mote_sim *sim, const system_state *state, const collider *of,
                      collider_progress *progress, const float *values) {
    mote_vec3 moved = mote_vec3_sub(vector_in(values + COLLIDER_POSITION),
                                    vector_in(values + COLLIDER_EARLIER_POSITION));
    if (is_zero_vector(moved))
        return false;

    mote_vec3 velocity = mote_vec3_scale(moved, (float)(1 / sim->now.length));
    float speed = mote_vec3_length(velocity);
    bool jumps = speed > values[COLLIDER_MAX_SPEED] && is_jump(sim, of, progress, values, velocity);
    if (speed > 0.5f * values[COLLIDER_MAX_SPEED] && isfinite(speed) && !of->has_speed_limit &&
        substep_in_step(sim, state) == substep_count(state) - 1) {
        progress->fast_step = sim->steps;
        progress->fast_velocity = velocity;
    }
    return jumps;
}

// Turning

// Adds whole turns to each angle, to bring it nearest to the guess.
static mote_vec3 unwrapped(mote_vec3 degrees, mote_vec3 guess) {
    mote_vec3 turns = mote_vec3_scale(mote_vec3_sub(guess, degrees), 1.0f / 360);
    return mote_vec3_add_scaled(
        degrees, mote_vec3_make(rintf(turns.x), rintf(turns.y), rintf(turns.z)), 360);
}

// The change in the angles over a whole substep, at the rate that they have just before `time`.
static mote_vec3 rate_before(mote_sim *sim, const collider *of, double time, mote_vec3 angles) {
    mote_vec3 before = sample_at(sim, of, COLLIDER_ROTATION, time - RATE_SPAN * sim->now.length);
    return mote_vec3_scale(unwrapped(mote_vec3_sub(angles, before), mote_vec3_make(0, 0, 0)),
                           (float)(1 / RATE_SPAN));
}

// Two poses cannot tell a fast spin from an angle that wraps or jumps, but the rate can. It is
// measured twice, in case the first time held the jump.
static mote_vec3 change_of_angles(mote_sim *sim, const collider *of, mote_vec3 earlier,
                                  mote_vec3 now) {
    mote_vec3 rate =
        of->sampler ? rate_before(sim, of, sim->now.end, now) : mote_vec3_make(0, 0, 0);
    if (mote_vec3_length(rate) > 90) {
        double time = sim->now.start + 0.4 * sim->now.length;
        mote_vec3 other = rate_before(sim, of, time, sample_at(sim, of, COLLIDER_ROTATION, time));
        rate = mote_vec3_length(other) < mote_vec3_length(rate) ? other : rate;
    }
    return unwrapped(mote_vec3_sub(now, earlier), rate);
}

// Each angle turns about its own axis, as the later ones have turned that.
static mote_vec3 spin_of_angles(mote_vec3 now, mote_vec3 change) {
    mote_vec3 spin = mote_vec3_make(0, 0, change.z);
    spin = mote_vec3_add_scaled(spin, orientation((float[]){0, 0, now.z}).columns[1], change.y);
    spin = mote_vec3_add_scaled(spin, orientation((float[]){0, now.y, now.z}).columns[0], change.x);
    return mote_vec3_scale(spin, MOTE_PI / 180);
}

static void find_turning(mote_sim *sim, const collider *of, const float *values,
                         placed_collider *placed) {
    mote_vec3 now = vector_in(values + COLLIDER_ROTATION);
    mote_vec3 earlier = vector_in(values + COLLIDER_EARLIER_ROTATION);
    bool is_plane = of->shape.kind == SHAPE_PLANE;
    placed->turns = !is_zero_vector(mote_vec3_sub(now, earlier)) &&
                    (!is_plane || mote_vec3_dot(now, earlier) > 0);
    if (!placed->turns)
        return;

    placed->turning = is_plane
                          ? swing(mote_vec3_normalize(earlier), mote_vec3_normalize(now))
                          : mote_turning_between(orientation(values + COLLIDER_EARLIER_ROTATION),
                                                 orientation(values + COLLIDER_ROTATION));
    mote_vec3 change = is_plane ? mote_vec3_make(0, 0, 0) : change_of_angles(sim, of, earlier, now);
    placed->spin = mote_vec3_length(change) > 150 ? spin_of_angles(now, change)
                                                  : mote_spin_of(placed->turning);
}

// Records

// Takes a collider from its own space to its system's, in which it moves as the sim does.
static void change_space(const mote_sim *sim, const collider *of, const float *values,
                         placed_collider *placed) {
    bool is_inverse = sim->effect->systems[of->system].is_local;
    sim_pose first = mote_pose_on_leg(&sim->motion.step, path_time(sim, sim->now.start));
    sim_pose last = mote_pose_on_leg(&sim->motion.step, path_time(sim, sim->now.end));
    sim_frame earlier = mote_sim_frame(sim, first, is_inverse);
    sim_frame now = mote_sim_frame(sim, last, is_inverse);

    placed->size = mote_vec3_scale(placed->size, now.scale);
    placed->position = frame_apply(&now, placed->position);
    placed->earlier_position = frame_apply(&earlier, placed->earlier_position);
    placed->axes = mote_mat3_mul(now.axes, placed->axes);
    placed->turns |= !mote_same_pose(&first, &last);
    if (!placed->turns)
        return;

    mote_mat3 before = mote_collider_axes(of, values + COLLIDER_EARLIER_ROTATION);
    placed->turning = mote_turning_between(mote_mat3_mul(earlier.axes, before), placed->axes);
    placed->spin = mote_spin_of(placed->turning);
}

static placed_collider place(mote_sim *sim, const collider *of, const float *values, bool jumps) {
    placed_collider placed = {.id = of->number,
                              .layers = of->layer,
                              .shape = of->shape.kind,
                              .contains = of->contains,
                              .size = vector_in(values + COLLIDER_SIZE),
                              .earlier_size = vector_in(values + COLLIDER_EARLIER_SIZE),
                              .field = of->shape.field,
                              .tree = of->shape.tree,
                              .side = of->shape.side,
                              .point_radius = values[COLLIDER_POINT_RADIUS],
                              .bounce = values[COLLIDER_BOUNCE],
                              .friction = values[COLLIDER_FRICTION],
                              .position = vector_in(values + COLLIDER_POSITION),
                              .axes = mote_collider_axes(of, values + COLLIDER_ROTATION),
                              .earlier_position = vector_in(values + COLLIDER_EARLIER_POSITION),
                              .jumps = jumps};
    find_turning(sim, of, values, &placed);
    if (of->is_in_other_space)
        change_space(sim, of, values, &placed);
    return placed;
}

static bool is_recorded(const collider_progress *progress, const float *values, bool jumps) {
    bool is_same = progress->has_record && progress->jumps == jumps;
    for (int i = 0; i < COLLIDER_VALUES; i++)
        is_same &= bits_of_float(progress->values[i]) == bits_of_float(values[i]);
    return is_same;
}

// Returns the angle by which the collider turns.
static float set_inputs(mote_sim *sim, const collider *of, const float *values, bool jumps) {
    float distance = mote_vec3_distance(vector_in(values + COLLIDER_POSITION),
                                        vector_in(values + COLLIDER_EARLIER_POSITION));
    bool is_fast = distance > 0.5f * values[COLLIDER_MAX_SPEED] * (float)sim->now.length;
    sim->inputs[of->swept_input] = is_fast && !jumps ? UINT32_MAX : 0;

    placed_collider placed = {0};
    find_turning(sim, of, values, &placed);
    memcpy(sim->inputs + of->swept_input + 1, &placed.spin, sizeof placed.spin);
    return jumps || of->shape.kind == SHAPE_PLANE ? 0 : mote_vec3_length(placed.spin);
}

float mote_place_scene_colliders(mote_sim *sim, const system_state *state, bool *resizes) {
    const system_colliders *own = &state->system->colliders;
    collider_list *list = &sim->colliders->lists[state - sim->systems].scene;
    bool has_changed = false;
    float widest_turn = 0;

    for (int i = own->first; i < own->first + own->count; i++) {
        const collider *of = sim->effect->colliders.items[i];
        collider_progress *progress = &sim->colliders->colliders[i];
        float values[COLLIDER_VALUES];
        mote_evaluate_collider(sim, of, values);
        bool jumps = find_jump(sim, state, of, progress, values);
        for (int k = 0; k < 3; k++)
            *resizes |= values[COLLIDER_SIZE + k] != values[COLLIDER_EARLIER_SIZE + k];

        if (!of->layer) {
            widest_turn = fmaxf(widest_turn, set_inputs(sim, of, values, jumps));
        } else if ((of->is_in_other_space && sim->motion.is_posed) ||
                   !is_recorded(progress, values, jumps)) {
            memcpy(progress->values, values, sizeof values);
            progress->jumps = jumps;
            progress->has_record = has_changed = true;
            placed_collider placed = place(sim, of, values, jumps);
            mote_set_record(list, of->number - 1, &placed, mote_shapes_of(sim, of));
        }
    }
    if (has_changed)
        mote_index_colliders(list, own->count);
    return widest_turn;
}

// How far a formula's own change with time takes its surface, as seen from the corners of a cube.
static float formula_travel(mote_sim *sim, const collider *of, const float *values) {
    float rows[2][4][VM_GROUP] = {0};
    for (int end = 0; end < 2; end++) {
        void *columns[] = {rows[end][0], rows[end][1], rows[end][2], rows[end][3]};
        for (int i = 0; i < 3 * 8; i++)
            rows[end][i % 3][i / 3] = i / 3 >> i % 3 & 1 ? 1.0f : -1.0f;
        split_time(sim->now.start - (end ? 0 : sim->now.length), &sim->inputs[INPUT_TIME_HIGH]);
        run_program(sim, of->formula, columns, 8);
    }

    float longest = 0;
    for (int i = 0; i < 8; i++)
        longest = fmaxf(longest, fabsf(rows[1][3][i] - rows[0][3][i]));
    longest *= of->shape.kind == SHAPE_FORMULA ? values[COLLIDER_SIZE] : 1;
    return longest <= values[COLLIDER_MAX_SPEED] * (float)sim->now.length ? longest : 0;
}

float mote_scene_travel(mote_sim *sim, const system_state *state) {
    const system_colliders *own = &state->system->colliders;
    float longest = 0;
    for (int i = own->first; i < own->first + own->count; i++) {
        const collider *of = sim->effect->colliders.items[i];
        float values[COLLIDER_VALUES];
        mote_evaluate_collider(sim, of, values);
        if (of->formula && of->formula->bytecode->inputs.count > 0)
            longest = fmaxf(longest, formula_travel(sim, of, values));

        bool moves = of->is_in_other_space && sim->motion.is_posed;
        for (int k = 0; k < COLLIDER_POSE_SIZE; k++)
            moves |= values[k] != values[COLLIDER_POSE_SIZE + k];
        if (!moves)
            continue;

        collider_progress progress = sim->colliders->colliders[i];
        placed_collider placed =
            place(sim, of, values, find_jump(sim, state, of, &progress, values));
        longest = fmaxf(longest, mote_surface_travel(&placed, mote_shapes_of(sim, of)));
    }
    return longest;
}
