// How an agent's velocity allows for its neighbours: it steers clear of collisions that it
// foresees, and never walks into a disc that is a barrier to it.
#pragma once

#include "solvers/crowd/motion/nearby.h"

// An agent as the substep found it.
typedef struct body {
    vpoint position, velocity;
    vfloat radius, mass;
} body;

FORCE_INLINE body body_of(const crowd_solver *solver, vint disc) {
    vfloat shape[4], motion[4];
    gather_quads_of(solver->discs, disc, shape);
    gather_quads_of(solver->motions, disc, motion);
    return (body){{motion[0], motion[1]}, {motion[2], motion[3]}, shape[2], shape[3]};
}

FORCE_INLINE vint party_at(const crowd_solver *solver, vint disc) {
    return vi_and(vi_gather(solver->parties, disc), vi_set(~ALWAYS_RANKED));
}

// Without contacts, only the immovable are solid.
FORCE_INLINE vint is_wall_to(const crowd_solver *solver, body own, body other) {
    vfloat least = vf_max(vf_mul(own.mass, vf_set(BARRIER_MASS_RATIO)),
                          vf_set(solver->desc.contacts ? 0 : MAX_MASS));
    return vf_less_equal(least, other.mass);
}

// For each neighbour in turn, makes about the least change to the `wanted` velocity that leaves the
// velocity obstacle (Fiorini and Shiller, 1998). An agent yields less to those lighter than itself.
FORCE_INLINE vpoint anticipate(const crowd_solver *solver, vint self, vpoint wanted, vfloat speed) {
    body own = body_of(solver, self);
    vfloat horizon = vf_set(solver->desc.anticipation);
    vfloat sight = vf_min(vf_mul(vf_add(speed, speed), horizon), vf_set(sight_limit(solver)));
    nearby around = find_nearby(solver, self, own.position, vf_add(own.radius, sight));

    vint party = party_at(solver, self);

    vpoint velocity = wanted;
    for (vint disc; next_nearby(&around, &disc);) {
        body other = body_of(solver, disc);
        vpoint offset = vp_sub(other.position, own.position);
        vpoint closing = vp_sub(velocity, other.velocity);
        vfloat reach = vf_mul(vf_add(own.radius, other.radius), vf_set(PERSONAL_SPACE));
        vfloat seen = vf_add(reach, sight);

        // Where and when the two will be nearest. The bias makes both pass on the same side.
        vfloat when = vf_ratio(vp_dot(offset, closing), vp_dot(closing, closing));
        when = vf_min(when, horizon);
        vpoint miss = vp_sub(vp_scale(closing, when), offset);
        vfloat depth = vf_sub(reach, vp_length(miss));
        vint threatens = vi_and(vi_and(vf_less(vf_set(0), when), vf_less(vf_set(0), depth)),
                                vf_less(vp_dot(offset, offset), vf_mul(seen, seen)));
        if (!vi_any(threatens))
            continue;

        // Or else the last to come would circle their own crowd for ever.
        vint queues =
            vi_and(vi_equal(party_at(solver, disc), party),
                   vf_less(vp_length(other.velocity), vf_mul(speed, vf_set(QUEUEING_PACE))));
        threatens = vi_and_not(threatens, vi_and_not(queues, is_wall_to(solver, own, other)));

        vfloat bias = vf_ratio(vf_mul(reach, vf_set(PASSING_BIAS)), vp_length(offset));
        vpoint away = vp_add(miss, vp_scale((vpoint){offset.y, vf_neg(offset.x)}, bias));
        vfloat share = vf_min(vf_div(other.mass, own.mass), vf_set(1));
        vfloat change = vf_ratio(vf_mul(depth, share),
                                 vf_mul(vf_max(when, vf_set(SOONEST_DODGE)), vp_length(away)));
        velocity = vp_select(threatens, vp_add(velocity, vp_scale(away, change)), velocity);
    }

    // An agent who sees no way through presses on, and the barriers keep that safe.
    vfloat onward = vf_ratio(vp_dot(velocity, wanted), vp_dot(wanted, wanted));
    vfloat lack = vf_max(vf_sub(vf_set(PERSISTENCE), onward), vf_set(0));
    return vp_limit(vp_add(velocity, vp_scale(wanted, lack)), speed);
}

// An agent's velocity along `normal` must be at least `least`.
typedef struct barrier {
    vint holds;
    vpoint normal;
    vfloat least;
} barrier;

// A far heavier disc is a moving wall. Two agents who anticipate may each close half of their gap,
// as in the buffered Voronoi cells of Zhou, Wang, Bandyopadhyay and Schwager, 2017.
FORCE_INLINE barrier barrier_of(const crowd_solver *solver, body own, body other, float firmness) {
    vpoint apart = vp_sub(own.position, other.position);
    vfloat distance = vp_length(apart);
    vfloat gap = vf_sub(distance, vf_mul(vf_add(own.radius, other.radius), vf_set(firmness)));
    vfloat rate = vf_mul(vf_max(gap, vf_mul(gap, vf_set(0.25f))), vf_set(1 / solver->now.seconds));
    vpoint normal = vp_scale(apart, vf_ratio(vf_set(1), distance));

    vfloat ratio = vf_set(BARRIER_MASS_RATIO);
    vint is_wall = is_wall_to(solver, own, other);
    vint is_peer = vi_and(vi_set(solver->desc.anticipation > 0 ? UINT32_MAX : 0),
                          vf_less(own.mass, vf_min(vf_mul(other.mass, ratio), vf_set(MAX_MASS))));
    vfloat least = vf_select(is_wall, vf_sub(vp_dot(other.velocity, normal), rate),
                             vf_mul(rate, vf_set(-0.5f)));
    return (barrier){vi_and(vi_or(is_wall, is_peer), vf_less(vf_set(0), distance)), normal, least};
}

// Slides the velocity along each barrier. That may turn it into an earlier one, so a second pass
// slows the agent until it breaks none, which standing still never does.
FORCE_INLINE vpoint respect_barriers(const crowd_solver *solver, vint self, vpoint velocity,
                                     vfloat fastest) {
    body own = body_of(solver, self);
    vfloat stride = vf_mul(vf_max(vp_length(velocity), vf_set(solver->now.speed)),
                           vf_set(3 * solver->now.seconds));
    stride = vf_min(stride, vf_set(sight_limit(solver)));
    const nearby start = find_nearby(solver, self, own.position, vf_add(own.radius, stride));

    vint turned = vi_set(0);
    nearby around = start;
    for (vint disc; next_nearby(&around, &disc);) {
        barrier bar = barrier_of(solver, own, body_of(solver, disc), 1);
        vfloat lack = vf_sub(bar.least, vp_dot(velocity, bar.normal));
        vint breaks = vi_and(bar.holds, vf_less(vf_set(0), lack));
        velocity = vp_select(breaks, vp_add(velocity, vp_scale(bar.normal, lack)), velocity);
        turned = vi_or(turned, breaks);
    }
    if (!vi_any(turned))
        return velocity;

    vfloat pace = vf_min(vf_ratio(fastest, vp_length(velocity)), vf_set(1));
    around = start;
    for (vint disc; next_nearby(&around, &disc);) {
        barrier bar = barrier_of(solver, own, body_of(solver, disc), FIRM_CORE);
        vfloat allowed = vf_max(vf_neg(bar.least), vf_set(0));
        vfloat toward = vf_neg(vp_dot(velocity, bar.normal));
        vint breaks = vi_and(bar.holds, vf_less(allowed, toward));
        pace = vf_select(breaks, vf_min(pace, vf_ratio(allowed, toward)), pace);
    }
    return vp_select(turned, vp_scale(velocity, pace), velocity);
}
