// Serializes a sim's pose, the part of its path that the steps have yet to cover, and its origin.
#include "sim/snapshot/serialize.h"

#include <float.h>

void mote_serialize_pose(serializer *stream, sim_pose *pose) {
    mote_serialize_floats(stream, &pose->position.x, 3, -FLT_MAX, FLT_MAX, "the sim's position");
    mote_serialize_floats(stream, &pose->rotation.x, 4, -2, 2, "the sim's rotation");
}

void mote_serialize_velocity(serializer *stream, mote_vec3 *velocity) {
    mote_serialize_floats(stream, &velocity->x, 3, -INFINITY, INFINITY, "the sim's velocity");
}

// Version 1 kept the poses at both ends of the latest step, and the step at which the goal was due.
static void read_version_1_path(serializer *stream, mote_sim *sim) {
    sim_motion *motion = &sim->motion;
    sim_pose earlier = {0};
    mote_serialize_pose(stream, &earlier);
    double due = mote_serialize_double(stream, &(double){0}, -DBL_MAX, DBL_MAX,
                                       "the time of the sim's goal");
    bool is_fresh = mote_serialize_flag(stream, &(bool){false});
    if (!serializer_restores(stream))
        return;

    *motion = (sim_motion){
        .goal = motion->goal, .reached = motion->reached, .is_stopped = motion->is_stopped};
    motion->velocity =
        mote_velocity_between(&earlier, &motion->reached, 1 / sim->effect->info.step_rate);
    due -= (double)sim->steps;
    if (!is_fresh && due > 0 && due < 1)
        mote_add_leg(motion, due, due / sim->effect->info.step_rate);
}

static void serialize_legs(serializer *stream, sim_motion *motion) {
    const char *what = "a time on the sim's path";
    int count = mote_serialize_count(stream, &motion->leg_count, MAX_LEGS, "the sim's path");
    double reached = 0;
    for (path_leg *leg = motion->legs; leg < motion->legs + count; leg++) {
        bool is_first = leg == motion->legs;
        mote_serialize_double(stream, &leg->start, is_first ? -0x1p53 : reached, reached, what);
        reached = mote_serialize_double(stream, &leg->end, reached + DBL_MIN, 1, what);
        mote_serialize_pose(stream, &leg->from);
        mote_serialize_pose(stream, &leg->to);
        mote_serialize_velocity(stream, &leg->velocity.linear);
        mote_serialize_velocity(stream, &leg->velocity.angular);
        mote_serialize_word(stream, &leg->teleports);
        mote_serialize_flag(stream, &leg->is_stopped);
    }
}

// The hash leaves out the legs, which depend on how the host divides time into calls.
static void serialize_path(serializer *stream, sim_motion *motion) {
    mote_serialize_flag(stream, &motion->states_velocity);
    mote_serialize_velocity(stream, &motion->stated_velocity);

    stream->is_unhashed = true;
    mote_serialize_flag(stream, &motion->moved_in_pause);
    mote_serialize_word(stream, &motion->teleports);
    mote_serialize_velocity(stream, &motion->velocity.linear);
    mote_serialize_velocity(stream, &motion->velocity.angular);
    mote_serialize_double(stream, &motion->host_time, -1, 1, "the host's time");
    mote_serialize_double(stream, &motion->spare_seconds, 0, DBL_MAX, "the host's time");
    serialize_legs(stream, motion);
}

static void serialize_scale(serializer *stream, mote_sim *sim) {
    float scale = stream->version == 1 ? 1 : sim_scale(sim).y;
    float detail = stream->version == 1 ? 1 : float_of_bits(sim->inputs[INPUT_DETAIL]);
    bool is_mirrored = false;
    if (stream->version != 1) {
        mote_serialize_floats(stream, &scale, 1, MIN_SCALE, MAX_SCALE, "the sim's scale");
        is_mirrored = mote_serialize_flag(stream, &(bool){sim_scale(sim).x < 0});
        mote_serialize_floats(stream, &detail, 1, 0, 1, "the sim's detail");
    }
    if (serializer_restores(stream))
        set_scale(sim, scale, is_mirrored, detail);
}

void mote_serialize_motion(serializer *stream, mote_sim *sim) {
    sim_motion *motion = &sim->motion;
    serialize_scale(stream, sim);
    mote_serialize_flag(stream, &motion->is_stopped);
    mote_serialize_pose(stream, &motion->reached);
    mote_serialize_pose(stream, &motion->goal);
    if (stream->version == 1)
        read_version_1_path(stream, sim);
    else
        serialize_path(stream, motion);

    mote_serialize_flag(stream, &motion->is_posed);
    stream->is_unhashed = false;
}

static void serialize_origin(serializer *stream, uint32_t *words) {
    float origin[3] = {0};
    if (!serializer_reads(stream))
        memcpy(origin, words, sizeof origin);
    if (stream->version != 1)
        mote_serialize_floats(stream, origin, 3, -FLT_MAX, FLT_MAX, "the scene's origin");
    if (serializer_restores(stream))
        memcpy(words, origin, sizeof origin);
}

// In version 1, a shift left the scene where it was.
void mote_serialize_origins(serializer *stream, mote_sim *sim) {
    serialize_origin(stream, sim->inputs + INPUT_ORIGIN);
    for (int i = 0; i < sim->effect->shifted_inputs.count; i++)
        if (sim->effect->shifted_inputs.items[i].anchor != NO_INPUT)
            serialize_origin(stream, sim->inputs + sim->effect->shifted_inputs.items[i].input);
}
