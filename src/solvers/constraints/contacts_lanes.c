// Lists the points that each point of a cloth may meet. Most that are near are only its neighbours
// in the cloth, so those are ruled out in lanes.
#include "solvers/constraints/contacts.h"

#include "solvers/neighbour_grid/vectors.h"

static void insert(contact_list *list, contact added) {
    int slot = list->count;
    list->count = MIN(list->count + 1, MAX_POINT_CONTACTS);
    for (; slot > 0; slot--) {
        contact before = list->nearest[slot - 1];
        if (before.clearance < added.clearance ||
            (before.clearance == added.clearance && before.other < added.other))
            break;
        if (slot < MAX_POINT_CONTACTS)
            list->nearest[slot] = before;
    }
    if (slot < MAX_POINT_CONTACTS)
        list->nearest[slot] = added;
}

static mote_vec3 ahead_of(const self_collision *self, int point) {
    return mote_vec3_make(self->ahead[0][point], self->ahead[1][point], self->ahead[2][point]);
}

static void consider(const self_collision *self, int point, int other, float distance) {
    mote_vec3 away = mote_vec3_sub(ahead_of(self, point), ahead_of(self, other));
    mote_vec3 travel = mote_vec3_sub(self->travels[point], self->travels[other]);
    float when = -mote_vec3_dot(away, travel) / MAX(mote_vec3_length_squared(travel), 1e-30f);
    away = mote_vec3_add_scaled(away, travel, MAX(MIN(when, 1.0f), -1.0f));

    float clearance = mote_vec3_length_squared(away) / (distance * distance);
    if (clearance < CONTACT_MARGIN * CONTACT_MARGIN)
        insert(&self->lists[point], (contact){(uint32_t)other, distance, clearance});
}

// The grid's velocities are the positions at rest.
int LANES_NAME(mote_list_contacts)(const void *argument, const point_group *group) {
    const self_collision *self = argument;
    const sorted_cloud points = *group->points;

    FOR_EACH_VECTOR(first, group) {
        uint32_t own_lanes = (1u << MIN(LANE_COUNT, group->first + group->count - first)) - 1;
        vector_lanes position = v3_load(points.position, first);
        vector_lanes rest = v3_load(points.velocity, first);
        vint rows = vi_load(points.rows + first);
        vint piece = vi_gather(self->pieces, rows);
        vfloat own_thickness = vf_from_bits(vi_gather(self->thicknesses, rows));
        vfloat own_width = vf_from_bits(vi_gather(self->widths, rows));

        for (int i = 0; i < group->candidate_count; i++) {
            int index = group->candidates[i];
            int other = points.rows[index];
            vector_lanes away = v3_sub(position, v3_broadcast(points.position, index));
            vector_lanes at_rest = v3_sub(rest, v3_broadcast(points.velocity, index));
            vfloat rest_squared = v3_dot(at_rest, at_rest);
            vfloat thickness = vf_min(
                vf_max(own_thickness, vf_set(self->thicknesses[other])),
                vf_mul(vf_min(own_width, vf_set(self->widths[other])), vf_set(THICKNESS_RATIO)));
            vfloat share = vf_select(vi_equal(piece, vi_set(self->pieces[other])),
                                     vf_set(FOLDED_SHARE), vf_set(TOUCHING_SHARE));

            vfloat radius = vf_mul(thickness, vf_set(SEARCH_RADIUS));
            vfloat margin = vf_mul(share, vf_set(CONTACT_MARGIN));
            vfloat reach =
                vf_min(vf_mul(radius, radius), vf_mul(rest_squared, vf_mul(margin, margin)));
            uint32_t lanes = vi_lane_bits(vf_less(v3_dot(away, away), reach)) & own_lanes;
            if (!lanes)
                continue;

            float distances[LANE_COUNT];
            vf_store(distances, vf_min(thickness, vf_mul(vf_sqrt(rest_squared), share)));
            for (; lanes; lanes &= lanes - 1)
                consider(self, points.rows[first + lowest_bit(lanes)], other,
                         distances[lowest_bit(lanes)]);
        }
    }
    return 0;
}
