// Lists the points and triangles that each point may meet, as solvers/constraints/contacts.c and
// faces.c do. SORT chains the points of each cell of a hashed grid, and bounds the triangles, with
// REFIT for the rest of a tall tree. Then each point searches the 27 cells around it, and the tree.
#include "finite.glsl"
#include "link_face_search.glsl"

// Only a cloth that is crushed to a spot has more points in a cell.
const uint LONGEST_CHAIN = 256u;

// Halfway to the next search. Both programs must round this and the cell alike.
vec3 ahead_of(uint point) {
    precise vec3 ahead = load_vec3(point_columns(START), point) +
                         (moved_so_far(point) + travel_of(point) * (0.5 * steps));
    return ahead;
}

ivec3 cell_of(vec3 position, float radius) {
    precise vec3 place = position / radius;
    return ivec3(floor(clamp(place, -1e9, 1e9)));
}

uint first_of_cell(ivec3 cell) {
    uvec3 mixed = uvec3(cell) * uvec3(NUDGE_STRIDES);
    return point_count + ((mixed.x + mixed.y + mixed.z) >> (32 - findMSB(key_count)));
}

// Whichever of two points is lower moves on down the chain, so it ends up the same in any order.
void chain(uint point, ivec3 cell) {
    uint slot = first_of_cell(cell);
    uint carried = point + 1u;
    for (uint i = 0u; carried != 0u && i < LONGEST_CHAIN; i++) {
        uint found = atomic_max(chains, slot, carried);
        slot = max(found, carried) - 1u;
        carried = min(found, carried);
    }
}

float clearances[MAX_POINT_CONTACTS];
uint count = 0u;

// Once the list is full, a contact takes the place of the one with the most clearance.
void insert(uint point, uint other, float wanted, float clearance) {
    uint slot = count;
    if (count == uint(MAX_POINT_CONTACTS)) {
        float most = clearance;
        for (uint k = 0u; k < count; k++) {
            slot = clearances[k] > most ? k : slot;
            most = max(most, clearances[k]);
        }
    }

    if (slot < uint(MAX_POINT_CONTACTS)) {
        clearances[slot] = clearance;
        store(contact_column(slot, 0u), point, other);
        store_float(contact_column(slot, 1u), point, wanted);
        count = max(count, slot + 1u);
    }
}

void consider(uint point, uint other, vec3 away, float cap) {
    float both = min(max(thickness_at(point, cap), thickness_at(other, cap)),
                     THICKNESS_RATIO * min(width_at(point, cap), width_at(other, cap)));
    float at_rest = distance(load_vec3(kept_columns(KEPT_REST_POSITION), point),
                             load_vec3(kept_columns(KEPT_REST_POSITION), other));
    at_rest *= load(pieces, point) == load(pieces, other) ? FOLDED_SHARE : TOUCHING_SHARE;
    if (length(away) >= min(SEARCH_RADIUS * both, CONTACT_MARGIN * at_rest))
        return;

    float wanted = min(both, at_rest);
    vec3 travel = (travel_of(point) - travel_of(other)) * (0.5 * steps);
    away += travel * clamp(-dot(away, travel) / max(dot(travel, travel), 1e-30), -1.0, 1.0);
    if (length(away) < CONTACT_MARGIN * wanted)
        insert(point, other, wanted, length(away) / wanted);
}

// Cells may share a key, so a point counts only in its own.
void search(uint point, vec3 ahead, float radius, float cap) {
    for (int k = 0; k < rolled(27); k++) {
        ivec3 cell = cell_of(ahead, radius) + ivec3(k % 3, k / 3 % 3, k / 9) - 1;
        uint found = atomic_load(chains, first_of_cell(cell));
        for (uint i = 0u; found != 0u && i < LONGEST_CHAIN; i++) {
            vec3 other = ahead_of(found - 1u);
            if (distance(ahead, other) < radius && cell_of(other, radius) == cell)
                consider(point, found - 1u, ahead - other, cap);
            found = atomic_load(chains, found - 1u);
        }
    }
}

void main() {
    uint point = thread_index();
#ifdef REFIT
    refit_higher_level(int(point));
#else
#ifdef SORT
    refit_lowest_two_levels(int(point));
#endif
    if (point >= point_count)
        return;

    float cap = size_cap();
    float radius = SEARCH_RADIUS * thickness_for(cap);
    vec3 ahead = ahead_of(point);
    bool takes_part = !is_missing(point) && is_finite(ahead) && radius > 0.0;
#ifdef SORT
    if (takes_part)
        chain(point, cell_of(ahead, radius));
    prepare_faces(point);
#else
    if (takes_part)
        search(point, ahead, radius, cap);
    store(contacts, point, count);
    if (!is_missing(point) && triangle_count > 0)
        find_faces(point, cap);
#endif
#endif
}
