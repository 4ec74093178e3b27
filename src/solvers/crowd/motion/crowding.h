// The stages of motion_lanes.c in which other agents push a block's agents, slow them and turn
// them.
#pragma once

#include "math/elementary.h"
#include "math/hash.h"
#include "solvers/crowd/motion/avoidance.h"
#include "solvers/crowd/motion/block.h"
#include "solvers/crowd/motion/steering.h"
#include "solvers/crowd/motion/walls.h"

// Agents in one clump all feel the same push, and their own pressure can pin them in a doorway.
// Each agent gets a random push of its own, which lasts long enough to part them.
FORCE_INLINE vpoint jitter(const block *b, int i) {
    vint row =
        vi_add(vi_lane_numbers(), vi_set((uint32_t)(b->first + i) +
                                         (b->solver->now.clock / JITTER_SUBSTEPS) * 0x9e3779b9u));
    vint bits = vi_hash(row);
    return vp_scale((vpoint){vf_from_int(bits), vf_from_int(vi_shift_left(bits, 16))},
                    vf_set(0x1p-31f * JITTER));
}

// The crush that each agent ignores.
FORCE_INLINE vfloat find_calm(const block *b, int i) {
    vfloat calm = vf_select(is_ordered(b, i), vf_set(CALM_CRUSH),
                            by_group(&b->solver->map, b->solver->calms, vi_load(b->group + i)));
    vint word = vi_load(b->word + i);
    return vf_keep(vi_or(vi_not(is_by_corner(word)), vi_has(word, vi_set(IN_GOAL))), calm);
}

// Returns the highest crush in each lane.
static inline vfloat read_pressure(block *b) {
    const crowd_solver *solver = b->solver;
    float seconds = solver->now.seconds;
    vfloat to_acceleration = vf_set(solver->map.cell / (seconds * seconds));

    int32_t starts[BLOCK];
    EACH_VECTOR(i, b) {
        vi_store(starts + i, vi_mul(vi_load(b->cell + i), vi_set(FIELD_CHANNELS)));
    }

    const float *nodes = solver->press.field;
    int stride = solver->map.stride;
    vfloat worst = vf_set(0);
    EACH_VECTOR(i, b) {
        vfloat field[FIELD_CHANNELS];
        read_field(nodes, stride, starts + i, vp_load(b->within_x, b->within_y, i), field);

        vfloat yield = vf_mul(to_acceleration, vf_load(b->seconds + i));
        vp_store(b->push_x, b->push_y, i,
                 vp_scale((vpoint){field[FIELD_PUSH_X], field[FIELD_PUSH_Y]}, yield));
        vf_store(b->pressure + i, field[FIELD_PRESSURE]);
        vf_store(b->crush + i, field[FIELD_CRUSH]);
        worst = vf_max(worst, field[FIELD_CRUSH]);
    }
    return worst;
}

static inline void shake(block *b, vfloat worst_crush) {
    const crowd_solver *solver = b->solver;
    bool all_rest = solver->now.resting_groups == groups_of(&solver->plan, MOTE_ALL_GROUPS);
    vfloat least_calm = vf_set(all_rest ? CALM_CRUSH : 0);
    if (!vi_any(vf_less(b->words & WALLS_AROUND ? vf_set(0) : least_calm, worst_crush)))
        return;

    EACH_VECTOR(i, b) {
        vfloat crush = vf_load(b->crush + i);
        vint is_in_open = vi_equal(vi_and(vi_load(b->word + i), vi_set(WALLS_AROUND)), vi_set(0));
        if (!vi_any(vf_less(vf_keep(is_in_open, least_calm), crush)))
            continue;

        crush = vf_sub(crush, find_calm(b, i));
        vpoint push = vp_load(b->push_x, b->push_y, i);
        vpoint shaken = vp_add(push, vp_scale(jitter(b, i), vf_mul(crush, vf_load(b->limit + i))));
        vp_store(b->push_x, b->push_y, i, vp_select(vf_less(vf_set(0), crush), shaken, push));
    }
}

FORCE_INLINE void scale_pressure(block *b, int i, vfloat felt, vfloat yield) {
    vf_store(b->pressure + i, vf_mul(vf_load(b->pressure + i), felt));
    vp_store(b->push_x, b->push_y, i,
             vp_scale(vp_load(b->push_x, b->push_y, i), vf_mul(felt, yield)));
}

static inline void let_strangers_through(block *b) {
    const census tally = b->solver->tally;
    vmap measures = vmap_of(&b->solver->map);
    int32_t starts[BLOCK];
    uint32_t counts[BLOCK];
    EACH_VECTOR(i, b) {
        vint party = party_of(&tally, &b->solver->now.agents, b->first + i, vi_load(b->group + i));
        vi_store(starts + i, census_block(&tally, locate(&measures, vp_load(b->x, b->y, i)).point));
        vi_store(counts + i, census_count_of(&tally, party));
    }

    EACH_VECTOR(i, b) {
        vfloat felt = census_belonging(&tally, starts + i, vi_load(counts + i));

        // One who was just moved out of a wall may be in a block that was not counted.
        if (b->has_relocated)
            felt = vf_select(vi_load(b->relocated + i), vf_set(1), felt);
        scale_pressure(b, i, felt, vf_set(1));
    }
}

// At most double, or the lightest agents would overshoot and shake.
static inline void yield_by_mass(block *b) {
    vfloat typical = vf_set(b->solver->press.typical_mass);
    EACH_VECTOR(i, b) {
        vfloat own = load_mass(b->solver->now.agents.mass + b->first + i);
        scale_pressure(b, i, vf_keep(vf_less(own, vf_set(MAX_MASS)), vf_set(1)),
                       vf_div(vf_add(typical, typical), vf_add(typical, own)));
    }
}

static inline void apply_pressure(block *b) {
    const crowd_solver *solver = b->solver;
    shake(b, read_pressure(b));
    if (solver->tally.is_taken)
        let_strangers_through(b);
    if (solver->now.agents.mass)
        yield_by_mass(b);

    EACH_VECTOR(i, b) {
        vfloat brake = brake_at(&solver->press, vf_load(b->pressure + i));
        vf_store(b->speed + i, vf_mul(vf_load(b->speed + i), vf_sub(vf_set(1), brake)));
        vfloat grip = vf_clamp(vf_mul(brake, vf_set(8)), vf_set(0.002f), vf_set(1));
        vf_store(b->friction + i, vf_mul(vf_mul(grip, vf_set(FRICTION)), vf_load(b->limit + i)));
    }
}

static inline void apply_contacts(block *b) {
    const float *mass = b->solver->now.agents.mass;
    vfloat per_step = vf_set(1 / b->solver->now.seconds);
    EACH_VECTOR(i, b) {
        vpoint push = vp_load(b->solver->contact_vx, b->solver->contact_vy, b->first + i);
        push = vp_scale(push, vf_mul(vf_load(b->seconds + i), per_step));
        if (mass)
            push = vp_scale(push, vf_keep(vf_less(load_mass(mass + b->first + i), vf_set(MAX_MASS)),
                                          vf_set(1)));
        vp_store(b->push_x, b->push_y, i, vp_add(vp_load(b->push_x, b->push_y, i), push));
    }
}

// Weidmann, "Transporttechnik der Fussgänger", 1993, for the density a little way ahead. Pressure
// and friction ease along with the drive, which keeps their balance.
static inline void slow_pedestrians(block *b) {
    const crowd_solver *solver = b->solver;
    vfloat ahead = vf_set(LOOK_AHEAD * solver->map.per_cell);
    float per_area = solver->map.per_cell * solver->map.per_cell;
    vfloat own = vf_set(OWN_SHARE * per_area /
                        (2 * MOTE_PI * footprint_variance(solver->press.tuning.view_blurs)));

    EACH_VECTOR(i, b) {
        vpoint within = vp_add(vp_load(b->within_x, b->within_y, i),
                               vp_scale(vp_load(b->heading_x, b->heading_y, i), ahead));
        vfloat fill = read_nodes(&solver->map, solver->press.view, vi_load(b->cell + i), within);
        vfloat others = vf_sub(vf_mul(fill, vf_set(solver->press.tuning.limit * per_area)), own);
        vfloat area = vf_div(vf_set(1), vf_max(others, vf_set(1e-3f)));
        vfloat hindrance =
            vf_exp(vf_mul(vf_set(-WEIDMANN_GAMMA), vf_sub(area, vf_set(1 / JAM_DENSITY))));
        vfloat pace = vf_max(vf_sub(vf_set(1), hindrance), vf_set(MIN_PACE));
        vf_store(b->speed + i, vf_mul(vf_load(b->speed + i), pace));
        vf_store(b->friction + i, vf_mul(vf_load(b->friction + i), pace));
        vf_store(b->top_speed + i, vf_mul(vf_load(b->top_speed + i), pace));
        vp_store(b->push_x, b->push_y, i, vp_scale(vp_load(b->push_x, b->push_y, i), pace));
    }
}

static inline void look_ahead(block *b) {
    EACH_VECTOR(i, b) {
        vpoint wanted = vp_scale(vp_load(b->heading_x, b->heading_y, i), vf_load(b->speed + i));
        vfloat speed = vf_div(vf_load(b->top_speed + i), vf_set(MAX_SPEED_FACTOR));
        vpoint safer = anticipate(b->solver, disc_of(b, i), wanted, speed);
        vp_store(b->dodge_x, b->dodge_y, i, vp_sub(safer, wanted));
    }
}

// A barrier's shove may not take an agent further in one piece than its skin.
static inline void apply_barriers(block *b) {
    EACH_VECTOR(i, b) {
        vpoint before = vp_load(b->vx, b->vy, i);
        vfloat skin = vf_mul(vf_load(b->skin + i), vf_set(b->solver->map.cell / 1.05f));
        vpoint after = respect_barriers(b->solver, disc_of(b, i), before,
                                        vf_div(skin, vf_load(b->seconds + i)));
        vp_store(b->vx, b->vy, i, vp_select(is_moving(b, i), after, before));
    }
}
