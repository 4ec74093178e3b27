// Loads the points for a solve, and finds what they bear: see loads.h.
#include "solvers/constraints/loads.h"

#include "solvers/constraints/point_lanes.h"

// Some consecutive points.
typedef struct point_run {
    int first;
    int32_t rows[LANE_COUNT]; // 0 for one that has none
    bool is_in_order;         // as the rows nearly always are
} point_run;

FORCE_INLINE vfloat load_column(const point_run *run, const float *column) {
    return run->is_in_order ? vf_load(column + run->rows[0])
                            : vf_from_bits(vi_gather(column, vi_load(run->rows)));
}

FORCE_INLINE vector_lanes load_columns(const point_run *run, const float *const columns[3]) {
    return (vector_lanes){load_column(run, columns[0]), load_column(run, columns[1]),
                          load_column(run, columns[2])};
}

FORCE_INLINE vector_lanes load_kept(const mote_constraints *solver, int column, int first) {
    return (vector_lanes){vf_load(kept_column(solver, column) + first),
                          vf_load(kept_column(solver, column + 1) + first),
                          vf_load(kept_column(solver, column + 2) + first)};
}

FORCE_INLINE vector_lanes v3_select(vint mask, vector_lanes a, vector_lanes b) {
    return (vector_lanes){vf_select(mask, a.x, b.x), vf_select(mask, a.y, b.y),
                          vf_select(mask, a.z, b.z)};
}

// `kicked` and `gained` are the speeds that came from colliders and from forces.
FORCE_INLINE vfloat next_mass_scale(vfloat scale, vfloat kicked, vfloat gained, vfloat link,
                                    float seconds) {
    vfloat allowed = vf_max(vf_mul(link, vf_set(SINKING_PER_LINK / seconds)),
                            vf_mul(gained, vf_set(SINKING_PER_FALL)));
    vfloat overload = vf_keep(vf_less(vf_set(0), allowed), vf_div(kicked, allowed));
    vfloat growth = vf_mul_add(overload, vf_set(MASS_SCALE_GAIN), vf_set(1 - MASS_SCALE_GAIN));
    scale = vf_mul(scale, vf_min(growth, vf_set(MAX_MASS_SCALE_GROWTH)));
    return vf_clamp(scale, vf_set(1), vf_set(MAX_MASS_SCALE));
}

typedef struct loaded_points {
    point_pack pack;
    lane_row start[3];
    lane_row shove[3];
    lane_row inverse_mass;
    lane_row mass_scale;
} loaded_points;

// Returns a bit for each point whose values are all finite.
FORCE_INLINE uint32_t load_run(const mote_constraints *solver, const mote_constraints_move *move,
                               int steps, const point_run *run, loaded_points *to) {
    float dt = move->seconds / (float)steps;
    vfloat inverse_mass = move->inverse_mass ? load_column(run, move->inverse_mass) : vf_set(1);
    vector_lanes start = load_columns(run, move->start_position);
    vector_lanes velocity = load_columns(run, move->start_velocity);
    vector_lanes gained = v3_sub(load_columns(run, (const float *const *)move->velocity), velocity);
    vector_lanes wind = move->wind[0] ? load_columns(run, move->wind) : v3_zero();

    vint is_pinned = vf_equal(inverse_mass, vf_set(0));
    if (vi_lane_bits(is_pinned)) {
        vector_lanes travel =
            v3_sub(load_columns(run, (const float *const *)move->position), start);
        velocity = v3_select(is_pinned, v3_scale(travel, vf_set(1 / move->seconds)), velocity);
        wind = v3_select(is_pinned, velocity, wind);
        gained = v3_keep(vi_not(is_pinned), gained);
    }

    vfloat loss = vf_mul(length_of(v3_sub(velocity, wind)), vf_set(move->drag * dt));
    vfloat weight = length_of(gained);
    vint is_sound = vi_and(
        vi_and(vf_is_finite(v3_dot(start, start)), vf_is_finite(weight)),
        vi_and(vf_is_finite(vf_add(loss, inverse_mass)), vf_less_equal(vf_set(0), inverse_mass)));

    // Before the first solve, the links are 0, and so the scale is 1.
    vfloat link = vf_load(kept_column(solver, KEPT_LONGEST_LINK) + run->first);
    vfloat kicked = length_of(v3_sub(velocity, load_kept(solver, KEPT_VELOCITY, run->first)));
    vfloat scale = next_mass_scale(vf_load(kept_column(solver, KEPT_MASS_SCALE) + run->first),
                                   kicked, weight, link, move->seconds);
    vfloat share = vf_div(vf_set(1), scale);
    loss = vf_mul(loss, share);

    // A move that no change of velocity explains was a teleport.
    vector_lanes shove = v3_sub(start, load_kept(solver, KEPT_POSITION, run->first));
    vfloat shoved = length_of(shove);
    vint is_knock = vi_and(vf_less(shoved, vf_mul(kicked, vf_set(2 * move->seconds))),
                           vf_less(vf_set(0), link));
    vfloat path = vf_min(vf_mul(shoved, vf_set(SMALL_SHOVE_WEIGHT)),
                         vf_mul_add(shoved, vf_set(SHOVE_WEIGHT), link));

    store_rows(to->pack.before[0], 0, v3_scale(velocity, vf_set(-dt)));
    store_rows(to->pack.push[0], 0, v3_scale(gained, vf_mul(share, vf_set(dt / (float)steps))));
    store_rows(to->pack.air[0], 0, v3_scale(wind, vf_set(dt)));
    vf_store(to->pack.damping, vf_div(loss, vf_add(loss, vf_set(1))));
    vf_store(to->pack.shove_sweep, vf_keep(is_knock, path));
    store_rows(to->start[0], 0, start);
    store_rows(to->shove[0], 0, v3_keep(is_knock, shove));
    vf_store(to->inverse_mass, vf_mul(inverse_mass, share));
    vf_store(to->mass_scale, scale);
    return vi_lane_bits(is_sound);
}

FORCE_INLINE void fill_slot(const mote_constraints *solver, uint32_t point,
                            const loaded_points *from, int lane) {
    unsigned slot = (unsigned)solver->slots[point];
    point_pack *pack = &solver->point_packs[slot / MAX_LANES];
    UNROLL
    for (int k = 0; k < 3; k++) {
        pack->before[k][slot % MAX_LANES] = from->pack.before[k][lane];
        pack->push[k][slot % MAX_LANES] = from->pack.push[k][lane];
        pack->air[k][slot % MAX_LANES] = from->pack.air[k][lane];
    }
    pack->damping[slot % MAX_LANES] = from->pack.damping[lane];
    pack->shove_sweep[slot % MAX_LANES] = from->pack.shove_sweep[lane];

    float *start = solver->start_blocks + offset_of(solver, point);
    solver->starts[point] = read_strided(from->start[0] + lane, MAX_LANES);
    solver->shoves[point] = read_strided(from->shove[0] + lane, MAX_LANES);
    write_strided(start, stride_of(solver), solver->starts[point]);
    start[3 * stride_of(solver)] = from->inverse_mass[lane];
    kept_column(solver, KEPT_MASS_SCALE)[point] = from->mass_scale[lane];
}

void LANES_NAME(mote_load_points)(const mote_constraints *solver, const mote_constraints_move *move,
                                  int steps) {
    static const loaded_points missing = {.start = {{NAN}, {NAN}, {NAN}}, .mass_scale = {1}};
    int points = solver->topology.point_count;
    for (int first = 0; first < points; first += LANE_COUNT) {
        point_run run = {.first = first};
        vint rows = vi_load(solver->rows + first);
        uint32_t sound = vi_lane_bits(vi_less(vi_set(UINT32_MAX), rows));
        vint in_order = vi_add(vi_set(MAX(solver->rows[first], 0)), vi_lane_numbers());
        run.is_in_order = vi_lane_bits(vi_equal(rows, in_order)) == ALL_LANE_BITS;
        vi_store(run.rows, vi_max(rows, vi_set(0)));

        loaded_points loaded;
        sound &= sound ? load_run(solver, move, steps, &run, &loaded) : 0;
        for (int lane = 0; lane < MIN(LANE_COUNT, points - first); lane++) {
            bool is_sound = sound >> lane & 1;
            fill_slot(solver, (uint32_t)(first + lane), is_sound ? &loaded : &missing,
                      is_sound ? lane : 0);
        }
    }
}
