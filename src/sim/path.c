// Records the host's motion of a sim as legs, and drops them as the steps pass.
#include "sim/path.h"

#include "base/common.h"

// Each leg spawns a batch of its own, so a leg is extended while the velocity stays within this
// fraction of itself.
#define STEADY 0.01f

// In steps. The pose's rate of change over a shorter leg would be mostly rounding error.
#define SHORTEST_LEG 1e-3

sim_motion mote_motion_at_origin(void) {
    sim_pose origin = {.rotation = mote_quat_identity()};
    sim_motion motion = {.goal = origin, .reached = origin};
    motion.step = motion.birth = mote_leg_at_goal(&motion);
    return motion;
}

bool mote_same_pose(const sim_pose *a, const sim_pose *b) {
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z &&
           a->rotation.w == b->rotation.w;
}

sim_pose mote_pose_on_leg(const path_leg *leg, double time) {
    if (time >= leg->end || mote_same_pose(&leg->from, &leg->to))
        return leg->to;
    if (time <= leg->start)
        return leg->from;

    float fraction = (float)((time - leg->start) / (leg->end - leg->start));
    return (sim_pose){mote_vec3_lerp(leg->from.position, leg->to.position, fraction),
                      mote_quat_nlerp(leg->from.rotation, leg->to.rotation, fraction)};
}

void mote_jump_to_goal(sim_motion *motion) {
    if (mote_same_pose(&motion->reached, &motion->goal))
        return;

    motion->reached = motion->goal;
    motion->velocity = (sim_velocity){0};
    motion->teleports++;
}

path_leg mote_leg_at_goal(const sim_motion *motion) {
    return (path_leg){.end = 1,
                      .from = motion->goal,
                      .to = motion->goal,
                      .velocity = latest_velocity(motion),
                      .teleports = motion->teleports};
}

sim_velocity mote_velocity_between(const sim_pose *from, const sim_pose *to, double seconds) {
    if (mote_same_pose(from, to))
        return (sim_velocity){0};

    float rate = (float)(1 / seconds);
    mote_quat turn = mote_quat_mul(to->rotation, mote_quat_inverse(from->rotation));
    return (sim_velocity){mote_vec3_scale(mote_vec3_sub(to->position, from->position), rate),
                          mote_vec3_scale(mote_quat_axis(turn), mote_quat_angle(turn) * rate)};
}

static bool is_near(mote_vec3 a, mote_vec3 b) {
    return mote_vec3_length_squared(mote_vec3_sub(a, b)) <=
           STEADY * STEADY * mote_vec3_length_squared(a);
}

static bool is_unbroken(const path_leg *leg, const path_leg *next) {
    return leg->teleports == next->teleports && leg->is_stopped == next->is_stopped;
}

static mote_vec3 travel_per_step(const path_leg *leg) {
    return mote_vec3_scale(mote_vec3_sub(leg->to.position, leg->from.position),
                           (float)(1 / (leg->end - leg->start)));
}

// A stated velocity says nothing of the path, so both are compared.
static bool is_steady(const path_leg *leg, const path_leg *next) {
    return is_unbroken(leg, next) && is_near(leg->velocity.linear, next->velocity.linear) &&
           is_near(leg->velocity.angular, next->velocity.angular) &&
           is_near(travel_per_step(leg), travel_per_step(next));
}

// One leg in place of what is left of two. Across a teleport it is the later one, slowed down.
static path_leg join(const path_leg *leg, const path_leg *next) {
    path_leg joined = *next;
    joined.start = MAX(leg->start, 0);
    if (!is_unbroken(leg, next))
        return joined;

    float share = (float)((next->end - next->start) / (next->end - joined.start));
    joined.from = mote_pose_on_leg(leg, joined.start);
    joined.velocity.linear = mote_vec3_lerp(leg->velocity.linear, next->velocity.linear, share);
    joined.velocity.angular = mote_vec3_lerp(leg->velocity.angular, next->velocity.angular, share);
    return joined;
}

static void remove_legs(sim_motion *motion, int first, int count) {
    motion->leg_count -= count;
    memmove(motion->legs + first, motion->legs + first + count,
            (size_t)(motion->leg_count - first) * sizeof *motion->legs);
}

// These legs last less than a step together, so a break is the last thing to be given up.
static void join_shortest(sim_motion *motion) {
    path_leg *legs = motion->legs;
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i + 1 < motion->leg_count; i++) {
        double cost =
            legs[i + 1].end - MAX(legs[i].start, 0) + !is_unbroken(legs + i, legs + i + 1);
        best = cost < least ? i : best;
        least = MIN(cost, least);
    }

    legs[best + 1] = join(legs + best, legs + best + 1);
    remove_legs(motion, best, 1);
}

// A sim that was stopped, moved and resumed within one frame is being used again somewhere else,
// unless it merely went on as it was going.
static bool is_relocated(const sim_motion *motion, double seconds) {
    return motion->moved_in_pause && !motion->is_stopped &&
           mote_vec3_distance(motion->reached.position, motion->goal.position) >
               2 * mote_vec3_length(motion->velocity.linear) * seconds;
}

void mote_add_leg(sim_motion *motion, double end, double seconds) {
    path_leg *legs = motion->legs;
    double start = motion->leg_count > 0 ? legs[motion->leg_count - 1].end : 0;
    seconds += motion->spare_seconds;
    motion->spare_seconds = end < 1 && end < start + SHORTEST_LEG ? seconds : 0;
    if (motion->spare_seconds > 0 || end <= start)
        return;

    if (is_relocated(motion, seconds))
        mote_jump_to_goal(motion);
    motion->velocity = mote_velocity_between(&motion->reached, &motion->goal, seconds);

    path_leg added = mote_leg_at_goal(motion);
    added.start = start;
    added.end = end;
    added.from = motion->reached;
    added.is_stopped = motion->is_stopped;
    motion->reached = motion->goal;
    motion->moved_in_pause = false;

    if (motion->leg_count > 0 && is_steady(&legs[motion->leg_count - 1], &added)) {
        legs[motion->leg_count - 1] = join(&legs[motion->leg_count - 1], &added);
        return;
    }
    if (motion->leg_count == MAX_LEGS)
        join_shortest(motion);
    legs[motion->leg_count++] = added;
}

void mote_forget_legs(sim_motion *motion) {
    motion->leg_count = 0;
    motion->host_time = 0;
}

// Nothing reads the step's poses until the sim has one.
void mote_begin_path_step(sim_motion *motion) {
    motion->step.teleports = motion->teleports;
    for (int i = 0; motion->is_posed && i < motion->leg_count && motion->legs[i].start < 1; i++) {
        path_leg part = motion->legs[i];
        part.from = mote_pose_on_leg(&motion->legs[i], 0);
        part.to = mote_pose_on_leg(&motion->legs[i], 1);
        part.start = MAX(part.start, 0);
        part.end = MIN(part.end, 1);
        part.is_stopped = false;
        motion->step = i == 0 ? part : join(&motion->step, &part);
    }
}

void mote_end_path_step(sim_motion *motion) {
    int passed = 0;
    for (int i = 0; i < motion->leg_count; i++) {
        motion->legs[i].start--;
        passed += --motion->legs[i].end <= 0;
    }
    remove_legs(motion, 0, passed);
    motion->host_time--;
}

static void shift_pose(sim_pose *pose, mote_vec3 origin) {
    pose->position = mote_vec3_sub(pose->position, origin);
}

void mote_shift_path(sim_motion *motion, mote_vec3 origin) {
    shift_pose(&motion->goal, origin);
    shift_pose(&motion->reached, origin);
    for (int i = 0; i < motion->leg_count; i++) {
        shift_pose(&motion->legs[i].from, origin);
        shift_pose(&motion->legs[i].to, origin);
    }
    motion->is_posed = true;
}
