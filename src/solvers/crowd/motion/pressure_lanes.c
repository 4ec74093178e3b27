// The sweeps of the pressure solve.
//
// The constraint is the unilateral incompressibility of Narain, Golas, Curtis and Lin, "Aggregate
// Dynamics for Dense Crowd Simulation", 2009: at each node either the pressure p is zero, or it is
// positive and just keeps the crowd from growing denser than the limit,
//
//     stiffness * (stride * excess + growth) + laplacian(p) - compliance * p = 0.
//
// The growth is measured, as the change of density since the last step. So it includes every force
// and wall, and no velocities need be splatted. Each step goes on from the last step's pressure.
#include "solvers/crowd/motion/pressure.h"
#include "solvers/crowd/navigation/locate.h"

#define BLOCK 256

typedef struct footprints {
    _Alignas(MEMORY_ALIGNMENT) int32_t cells[BLOCK];
    splat_pair north[BLOCK], south[BLOCK];
} footprints;

FORCE_INLINE void store_pairs(splat_pair *pairs, vint both, vint east) {
    vfloat west = vf_from_bits(vi_sub(both, east));
    vf_store(pairs, vf_zip_low(west, vf_from_bits(east)));
    vf_store((float *)pairs + LANE_COUNT, vf_zip_high(west, vf_from_bits(east)));
}

FORCE_INLINE void find_footprints(footprints *prints, int i, vlocation spot) {
    vfloat south = vf_mul(spot.within.y, vf_set(SPLAT_SCALE));
    vint south_parts = vf_to_int(south);
    vi_store(prints->cells + i, spot.cell);
    store_pairs(prints->north + i, vi_sub(vi_set(SPLAT_SCALE), south_parts),
                vf_to_int(vf_mul(vf_sub(vf_set(SPLAT_SCALE), south), spot.within.x)));
    store_pairs(prints->south + i, south_parts, vf_to_int(vf_mul(south, spot.within.x)));
}

FORCE_INLINE void add_pair(splat_pair *sum, splat_pair part) {
    *sum = (splat_pair){sum->west + part.west, sum->east + part.east};
}

static void stamp(const footprints *prints, int count, splat_pair *north, int stride) {
    splat_pair *south = north + stride;
    for (int i = 0; i < count; i++) {
        int cell = prints->cells[i];
        add_pair(north + cell, prints->north[i]);
        add_pair(south + cell, prints->south[i]);
    }
}

// The low bits are dropped, so that a block's sum fits in a lane.
static uint64_t sum_bits(const float *values, int count, float least) {
    vint sums = vi_set(0);
    for (int i = 0; i < count; i += LANE_COUNT) {
        vint bits = vf_bits(vf_max(load_mass(values + i), vf_set(least)));
        sums = vi_add(sums, vi_and(vi_before(i, count), vi_shift_right(bits, 8)));
    }

    uint32_t lanes[LANE_COUNT];
    vi_store(lanes, sums);
    uint64_t sum = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        sum += lanes[lane];
    return sum << 8;
}

static void splat(pressure *press, int layer, const agent_columns *agents, int start, int end) {
    vmap map = vmap_of(press->map);
    vpoint low = {vf_set(INFINITY), vf_set(INFINITY)};
    vpoint high = {vf_set(0), vf_set(0)};
    agent_stats found = {0};
    footprints prints;

    for (int first = start; first < end; first += BLOCK) {
        int count = MIN(end - first, BLOCK);
        for (int i = 0; i < count; i += LANE_COUNT) {
            vpoint position = vp_load(agents->x, agents->y, first + i);
            if (i + LANE_COUNT > count)
                position = vp_select(vi_before(i, count), position,
                                     (vpoint){vf_set(agents->x[first]), vf_set(agents->y[first])});
            if (first + BLOCK + i < end) {
                PREFETCH(agents->x + first + BLOCK + i);
                PREFETCH(agents->y + first + BLOCK + i);
            }

            vlocation spot = locate(&map, position);
            find_footprints(&prints, i, spot);
            low = (vpoint){vf_min(low.x, spot.point.x), vf_min(low.y, spot.point.y)};
            high = (vpoint){vf_max(high.x, spot.point.x), vf_max(high.y, spot.point.y)};
        }
        stamp(&prints, count, press->layers[layer], press->map->stride);

        if (agents->mass)
            found.mass_bits += sum_bits(agents->mass + first, count, 0);
        if (agents->speed)
            found.speed_bits += sum_bits(agents->speed + first, count, MIN_TYPICAL_SPEED);
    }

    found.left = least_lane(low.x);
    found.top = least_lane(low.y);
    found.right = greatest_lane(high.x);
    found.bottom = greatest_lane(high.y);
    press->stats[layer] = found;
}

static void merge(const pressure *press, const float *unused, float *merged, int start, int end) {
    (void)unused;
    splat_pair *layers[MAX_LAYERS];
    int count = 0;
    for (int i = 0, row = row_of_cell(press->map, start); i < press->layers_used; i++) {
        cell_box cells = cells_of(&press->stats[i]);
        if (row >= cells.top && row <= cells.bottom)
            layers[count++] = press->layers[i];
    }

    vfloat per_part = vf_set(2 / (SPLAT_SCALE * press->tuning.limit));
    const float *per_area = press->map->per_area;
    for (int node = start; node < end; node += LANE_COUNT) {
        vint parts = vi_set(0);
        for (int i = 0; i < count; i++) {
            // From the east of the pair before each node, to the west of the node's own.
            const uint32_t *words = (const uint32_t *)(layers[i] + node) - 1;
            vfloat low = vf_load(words);
            vfloat high = vf_load(words + LANE_COUNT);
            parts =
                vi_add(parts, vi_add(vf_bits(vf_evens(low, high)), vf_bits(vf_odds(low, high))));
        }

        // Halved, because the conversion is signed.
        vfloat fill = vf_mul(vf_from_int(vi_shift_right(parts, 1)), per_part);
        vf_store(merged + node, vf_mul(fill, vf_load(per_area + node)));
    }

    // No agent is in the window's last column, whose pairs the next row may be reading.
    for (int i = 0; i < count; i++)
        memset(layers[i] + start, 0, (size_t)(end - start - 1) * sizeof(splat_pair));
}

// A copy, as a compiler must assume that any store of a vector changes the map.
typedef struct links {
    const float *east_links, *south_links, *per_links;
    int stride;
} links;

FORCE_INLINE links links_of(const nav_grid *map) {
    return (links){map->east_links, map->south_links, map->per_links, map->stride};
}

// The mean of the four neighbours, by how open the links to them are.
FORCE_INLINE vfloat mean_around(const links *map, const float *grid, int node) {
    const float *at = grid + node;
    vfloat across = vf_mul_add(vf_load(map->east_links + node), vf_load(at + 1),
                               vf_mul(vf_load(map->east_links + node - 1), vf_load(at - 1)));
    vfloat down = vf_mul_add(
        vf_load(map->south_links + node), vf_load(at + map->stride),
        vf_mul(vf_load(map->south_links + node - map->stride), vf_load(at - map->stride)));
    return vf_mul(vf_add(across, down), vf_load(map->per_links + node));
}

// Keeps what fades away from becoming denormal, which is slow.
FORCE_INLINE vfloat positive_part(vfloat value) {
    return vf_keep(vf_less(vf_set(1e-12f), value), value);
}

static void blur(const pressure *press, const float *fill, float *blurred, int start, int end) {
    const links map = links_of(press->map);
    for (int node = start; node < end; node += LANE_COUNT) {
        vfloat sum = vf_add(vf_load(fill + node), mean_around(&map, fill, node));
        vf_store(blurred + node, positive_part(vf_mul(sum, vf_set(0.5f))));
    }
}

// Past the limit this rises like a logarithm, since the same push thins a denser crowd faster.
FORCE_INLINE vfloat excess_of(vfloat fill) {
    vfloat one = vf_set(1);
    return vf_div(vf_sub(fill, one), vf_max(vf_mul_add(fill, vf_set(0.5f), vf_set(0.5f)), one));
}

static void make_source(const pressure *press, const float *fills, float *source, int start,
                        int end) {
    vfloat stride = vf_set(press->tuning.stride);
    vfloat max_growth = vf_set(0.5f * press->tuning.stride); // so no pressure below half full
    vfloat stiffness = vf_set(press->tuning.stiffness);
    vfloat mean_fill_rate = vf_set(press->tuning.mean_fill_rate);

    for (int node = start; node < end; node += LANE_COUNT) {
        vfloat fill = vf_load(fills + node);
        vfloat excess = excess_of(fill);

        // A change much faster than walking can make comes from births or deaths, and will not go
        // on.
        vfloat growth = vf_sub(excess, excess_of(vf_load(press->last_fill + node)));
        vint walked = vf_less(vf_abs(growth), vf_add(stride, stride));
        growth = vf_keep(walked, vf_clamp(growth, vf_neg(stride), max_growth));
        vf_store(source + node, vf_mul(vf_mul_add(excess, stride, growth), stiffness));

        if (press->tuning.mean_fill_rate > 0) {
            vfloat mean_fill = vf_blend(vf_load(press->mean_fill + node), fill, mean_fill_rate);
            vf_store(press->mean_fill + node, positive_part(mean_fill));
        }
    }
}

// One projected Jacobi iteration.
static void relax(const pressure *press, const float *values, float *relaxed, int start, int end) {
    const links map = links_of(press->map);
    const float *source = press->source;
    vfloat weight = vf_set(RELAXATION / (4 + press->tuning.compliance));

    for (int node = start; node < end; node += LANE_COUNT) {
        vfloat pull =
            vf_mul_add(mean_around(&map, values, node), vf_set(4), vf_load(source + node));
        vfloat kept = vf_mul(vf_load(values + node), vf_set(1 - RELAXATION));
        vf_store(relaxed + node, positive_part(vf_mul_add(pull, weight, kept)));
    }
}

// The fall of pressure along one axis: central in the open, and one-sided at a wall.
FORCE_INLINE vfloat fall_along(const float *value, const float *link, int offset) {
    vfloat here = vf_load(value);
    vfloat ahead = vf_load(link);
    vfloat behind = vf_load(link - offset);
    vfloat fall = vf_mul_add(ahead, vf_sub(here, vf_load(value + offset)),
                             vf_mul(behind, vf_sub(vf_load(value - offset), here)));
    return vf_ratio(fall, vf_add(ahead, behind));
}

static void make_field(const pressure *press, const float *values, float *field, int start,
                       int end) {
    const links map = links_of(press->map);
    const float *fills = press->fill;

    for (int node = start; node < end; node += LANE_COUNT) {
        const float *value = values + node;
        vfloat fill = vf_load(fills + node);
        vfloat peak = vf_sub(fill, mean_around(&map, fills, node));
        vfloat crush = vf_min(vf_sub(fill, vf_set(CRUSH_FILL)), vf_add(peak, peak));

        vfloat parts[FIELD_CHANNELS];
        parts[FIELD_PUSH_X] = fall_along(value, map.east_links + node, 1);
        parts[FIELD_PUSH_Y] = fall_along(value, map.south_links + node, map.stride);
        parts[FIELD_PRESSURE] = vf_load(value);
        parts[FIELD_CRUSH] = vf_clamp(crush, vf_set(0), vf_set(1));
        vf_store_quads(field + FIELD_CHANNELS * node, parts);
    }
}

const pressure_sweeps LANES_NAME(mote_pressure_sweeps) = {splat,       merge, blur,
                                                          make_source, relax, make_field};
