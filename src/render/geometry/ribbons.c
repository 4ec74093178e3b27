// Joins the points of equal `parent` and strand into ribbons.
//
// Two segments that meet get the very same end, so no pixel is missed or drawn twice at a joint.
#include "render/geometry/ribbons.h"

#include "render/geometry/card_layer.h"

#include "base/threads/parallel.h"

// The soft spot's cross-section has the light of a flat band if its middle is this much brighter:
// 315 / 256 times 2 / SPOT_REACH.
#define BAND_PEAK 1.4208229f

// A sharp corner makes a joint at most this much longer than the ribbon is wide.
#define LONGEST_MITRE 2.0f

// Knots this near, as a share of their distance from the origin, differ only by rounding.
#define SAME_PLACE 2e-6f

typedef struct ribbon_job {
    const card_layer *layer;
    const sort_entry *order; // of the rows, by parent and lane, and then by birth
    point_set heads;
    const system_state *head_system;
    const sort_entry *parents; // the heads' rows by id
    const uint32_t *strands;
    ribbon_leader leaders[EVENT_LANE];
    int leader_count;
} ribbon_job;

// A point that a ribbon passes through.
typedef struct knot {
    int row; // that gives its colour and width
    mote_vec3 position;
    mote_vec3 at; // in the camera's frame
    float share;  // of the way from the tail to the head
} knot;

// One ribbon, read a knot at a time.
typedef struct strand {
    const card_layer *layer;
    const sort_entry *rows;
    int count;
    bool has_head;
    mote_vec3 head;
    float oldest, span; // of the ages; a span of 0 spaces the knots evenly instead
    int next;
} strand;

// A parent leads only the strand that it has laid since its last jump. Its position is
// added to `position`.
static bool find_head(const ribbon_job *job, uint32_t parent, uint32_t jumps, mote_vec3 *position) {
    int low = 0;
    int count = job->heads.sprites.count;
    for (int high = count; low < high;) {
        int middle = low + (high - low) / 2;
        if (sort_key(job->parents[middle]) < parent)
            low = middle + 1;
        else
            high = middle;
    }

    if (low == count || sort_key(job->parents[low]) != parent)
        return false;

    int row = sort_item(job->parents[low]);
    *position = mote_vec3_add(*position, vector_at(job->heads.sprites.position, row));
    return (jump_halves(job->head_system, row) + 1) / 2 == jumps;
}

static ribbon_leader leader_of(const ribbon_job *job, uint32_t number) {
    uint32_t index = (number >> LANE_SHIFT) - 1;
    ribbon_leader leader = {.lag = job->layer->points.lag};
    if (index < (uint32_t)job->leader_count)
        leader = job->leaders[index];
    if (leader.strand != number && leader.kind != LEADER_PARENT)
        leader.kind = LEADER_NONE;
    return leader;
}

// With no leader, a ribbon reaches as far toward its next point as the time has come.
static void reach_for_unborn(strand *line, float lag) {
    const point_set *points = &line->layer->points;
    int last = sort_item(line->rows[line->count - 1]);
    int next = sort_item(line->rows[line->count]);
    line->has_head = true;
    line->head = mote_vec3_lerp(
        vector_at(points->sprites.position, last), vector_at(points->sprites.position, next),
        (points->age[last] - lag) / (points->age[last] - points->age[next]));
}

static strand begin_strand(const ribbon_job *job, int first, int end) {
    const point_set *points = &job->layer->points;
    strand line = {.layer = job->layer, .rows = job->order + first, .count = end - first};
    int row = sort_item(line.rows[0]);
    ribbon_leader leader = leader_of(job, job->strands[row]);
    line.head = leader.position;
    line.has_head =
        leader.kind == LEADER_PARENT
            ? find_head(job, points->parent[row], job->strands[row] - leader.strand, &line.head)
            : leader.kind == LEADER_EMITTER;
    if (!points->age)
        return line;

    // Between two steps, the newest points are not yet born, and lie ahead of their leader.
    while (line.count > 0 && points->age[sort_item(line.rows[line.count - 1])] < leader.lag)
        line.count--;
    if (line.count == 0)
        return line;
    if (!line.has_head && line.count < end - first)
        reach_for_unborn(&line, leader.lag);

    float newest = line.has_head ? leader.lag : points->age[sort_item(line.rows[line.count - 1])];
    line.oldest = points->age[row];
    line.span = MAX(line.oldest - newest, 0);
    return line;
}

static knot knot_at(const strand *line, int index) {
    const point_set *points = &line->layer->points;
    bool is_head = index == line->count;
    knot result = {.row = sort_item(line->rows[index - is_head]), .share = 1};
    result.position = is_head ? line->head : vector_at(points->sprites.position, result.row);
    result.at = view_point(&line->layer->lens->eye, result.position);

    if (!is_head && line->span > 0)
        result.share = mote_clamp((line->oldest - points->age[result.row]) / line->span, 0, 1);
    else if (!is_head)
        result.share = (float)index / (float)MAX(line->count + line->has_head - 1, 1);
    return result;
}

// A segment that passes behind the camera is cut where a ribbon would begin to fade out.
static knot clipped(const card_layer *layer, knot end, const knot *other) {
    if (end.at.z > 0 || !is_in_front(other->at))
        return end;

    float depth = MIN(2 * point_size(&layer->points, end.row), other->at.z / 2);
    float kept = (other->at.z - depth) / (other->at.z - end.at.z);
    end.position = mote_vec3_lerp(other->position, end.position, kept);
    end.at = view_point(&layer->lens->eye, end.position);
    end.share = other->share + (end.share - other->share) * kept;
    return end;
}

// A segment's direction, as unit vectors.
typedef struct heading {
    mote_vec2 seen; // in the picture; 0 if none of the segment is in front
    mote_vec3 course;
} heading;

static heading heading_of(const card_layer *layer, const knot *from, const knot *to) {
    const view *eye = &layer->lens->eye;
    mote_vec3 start = clipped(layer, *from, to).at;
    mote_vec3 end = clipped(layer, *to, from).at;
    heading way = {0};
    if (is_in_front(start) && is_in_front(end))
        way.seen =
            mote_vec2_normalize(mote_vec2_sub(to_view_plane(eye, end), to_view_plane(eye, start)));
    if (layer->points.style->facing.kind != FACING_CAMERA)
        way.course = mote_vec3_normalize(mote_vec3_sub(to->position, from->position));
    return way;
}

// Skips knots at the same position as `last`, which would give a joint no direction.
static bool next_knot(strand *line, const knot *last, knot *found) {
    while (line->next < line->count + line->has_head) {
        *found = knot_at(line, line->next++);
        if (mote_vec3_distance(found->position, last->position) >
            SAME_PLACE * mote_vec3_length(last->position))
            return true;
    }
    return false;
}

// From the middle of a flat ribbon's joint to its left edge.
static mote_vec3 flat_side(const card_layer *layer, int row, heading in, heading out, float reach) {
    mote_quat rotation = mote_point_rotation(&layer->points, row, (mote_vec3){0});
    mote_vec3 tangent = mote_vec3_normalize(mote_vec3_add(in.course, out.course));
    mote_vec3 side = mote_vec3_cross(mote_quat_rotate(rotation, mote_vec3_make(0, 1, 0)), tangent);
    return mote_vec3_scale(mote_vec3_normalize(side),
                           reach / MAX(mote_vec3_dot(tangent, in.course), 1 / LONGEST_MITRE));
}

// `in` and `out` are the headings on either side. A flat ribbon is widened in the plane of the
// picture, by what it lacks of the width that one facing the camera would get.
static mote_card_end joint_at(const card_layer *layer, const knot *point, heading in, heading out) {
    const point_style *style = layer->points.style;
    const view *eye = &layer->lens->eye;
    mote_vec2 tangent = mote_vec2_normalize(mote_vec2_add(in.seen, out.seen));
    if (mote_vec2_length_squared(tangent) == 0)
        tangent = in.seen;
    mote_vec2 left = {-tangent.y, tangent.x};
    float cosine = MAX(MAX(mote_vec2_dot(tangent, in.seen), mote_vec2_dot(tangent, out.seen)),
                       1 / LONGEST_MITRE);

    float width = point_size(&layer->points, point->row) * (1 - style->taper * (1 - point->share));
    float reach = width / 2 * (layer->image ? 1 : SPOT_REACH);
    mote_vec3 flat = {0};
    float seen = 0;
    if (style->facing.kind != FACING_CAMERA) {
        flat = flat_side(layer, point->row, in, out, reach);
        seen = mote_vec2_dot(vector_to_view_plane(eye, point->at, view_vector(eye, flat)), left) *
               cosine;
        reach = fabsf(seen);
    }

    float unsharp = view_blur_at(eye, point->at.z);
    float wider = MAX(sqrtf(reach * reach + 3 * unsharp * unsharp),
                      CARD_MIN_REACH * lens_pixel_at(layer->lens, point->at.z));
    float gain = reach / wider * near_fade(layer, point->at.z, width) *
                 (layer->image || style->is_alpha ? 1 : BAND_PEAK);
    float blur = texture_blur(layer, unsharp, wider, point->at.z);
    float length = ((seen < 0 ? -wider : wider) - seen) * (1 + blur) / cosine;

    return (mote_card_end){
        point->position, style->shape == SHAPE_FROM_FILE ? point->share : 0.5f,
        mote_vec3_add_scaled(from_view_plane(eye, mote_vec2_scale(left, length)), flat, 1 + blur),
        blur, mote_vec4_scale(point_premultiplied(&layer->points, point->row), gain)};
}

// Returns the card's depth, or 0 if it cannot be seen.
static float join(const card_layer *layer, const knot *first, const knot *last, mote_card *card) {
    float depth = (first->at.z + last->at.z) / 2;
    bool is_flat = layer->points.style->facing.kind != FACING_CAMERA;
    card->texture = layer->texture;
    card->frame = 0;
    card->softness = card_softness(
        layer, point_size(&layer->points, first->row) / (is_flat ? 16.0f : 2.0f), depth);
    return is_in_front(first->at) && is_in_front(last->at) ? depth : 0;
}

float mote_make_line(const card_layer *layer, const int rows[2], mote_card *card) {
    knot ends[2];
    for (int k = 0; k < 2; k++) {
        mote_vec3 position = vector_at(layer->points.sprites.position, rows[k]);
        ends[k] = (knot){rows[k], position, view_point(&layer->lens->eye, position), 1};
    }

    heading way = heading_of(layer, &ends[0], &ends[1]);
    knot first = clipped(layer, ends[0], &ends[1]), last = clipped(layer, ends[1], &ends[0]);
    card->ends[0] = joint_at(layer, &first, way, way);
    card->ends[1] = joint_at(layer, &last, way, way);
    return join(layer, &first, &last, card);
}

// Where a strand's tail lies, in metres along its tiles. They start at the head if the tail dies
// away, since they would else jump with each death.
static double first_distance(const strand *line) {
    double distance = 0;
    for (int i = 1; line->layer->points.life && i < line->count + line->has_head; i++)
        distance -= mote_vec3_distance(knot_at(line, i - 1).position, knot_at(line, i).position);
    return distance;
}

static void lay_tiles(mote_card *card, double distance, float tile) {
    mote_card_end *ends = card->ends;
    ends[0].u = REPEATING_U + (float)(distance / tile - floor(distance / tile));
    ends[1].u = ends[0].u + mote_vec3_distance(ends[0].middle, ends[1].middle) / tile;
}

// A strand has a slot for each of its rows. Each segment takes the slot of the row where it starts.
static void make_strand(strand *line) {
    const card_layer *layer = line->layer;
    knot from = knot_at(line, line->next++);
    knot to;
    if (!next_knot(line, &from, &to))
        return;

    heading way = heading_of(layer, &from, &to);
    mote_card_end start = joint_at(layer, &from, way, way);
    float tile = layer->points.style->tile * layer->points.sim_scale;
    double distance = tile > 0 ? first_distance(line) : 0;

    for (bool goes_on = true; goes_on;) {
        knot beyond = to;
        goes_on = next_knot(line, &to, &beyond);
        heading onward = goes_on ? heading_of(layer, &to, &beyond) : way;
        knot first = clipped(layer, from, &to);
        knot last = clipped(layer, to, &from);
        mote_card_end end = joint_at(layer, &last, way, to.at.z > 0 ? onward : way);
        if (!(from.at.z > 0))
            start = joint_at(layer, &first, way, way);

        mote_card *card = &layer->cards[from.row];
        card->ends[0] = start;
        card->ends[1] = end;
        layer->depths[from.row] = join(layer, &first, &last, card);
        if (tile > 0) {
            lay_tiles(card, distance + mote_vec3_distance(from.position, first.position), tile);
            distance += mote_vec3_distance(from.position, to.position);
        }

        from = to;
        to = beyond;
        start = end;
        way = onward;
    }
}

static bool are_joined(const ribbon_job *job, sort_entry a, sort_entry b) {
    return sort_key(a) == sort_key(b) && job->strands[sort_item(a)] == job->strands[sort_item(b)];
}

// A chunk makes the ribbons that start in it.
static void make_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const ribbon_job *job = argument;
    const sort_entry *order = job->order;
    int count = job->layer->points.sprites.count;

    for (int first = chunk * CARD_CHUNK; first < MIN((chunk + 1) * CARD_CHUNK, count); first++) {
        if (first > 0 && are_joined(job, order[first], order[first - 1]))
            continue;

        int end = first + 1;
        while (end < count && are_joined(job, order[end], order[first]))
            end++;

        strand line = begin_strand(job, first, end);
        if (line.count > 0)
            make_strand(&line);
    }
}

static void sort_heads(const ribbon_job *job, const ribbon_scratch *scratch) {
    for (int row = 0; row < job->heads.sprites.count; row++)
        scratch->parents[row] = sort_entry_of(job->heads.id[row], row);
    mote_sort_entries(scratch->parents, scratch->spare, job->heads.sprites.count, NULL);
}

// A lane's strands follow one another in time, so the order of birth keeps them apart.
static void sort_points(const ribbon_job *job, const uint32_t *ranks,
                        const ribbon_scratch *scratch) {
    const point_set *points = &job->layer->points;
    for (int row = 0; row < points->sprites.count; row++) {
        uint32_t lane = job->strands[row] >> LANE_SHIFT << LANE_SHIFT;
        scratch->order[row] = sort_entry_of((points->parent ? points->parent[row] : 0) + lane, row);
    }
    mote_sort_entries(scratch->order, scratch->spare, points->sprites.count, ranks);
}

static point_set find_parents(const mote_sim *sim, const particle_system *trails, int system) {
    point_set parents = mote_layer_points(&(render_layer){.system = system}, sim);
    const system_state *state = &sim->systems[system];
    for (int k = 0; k < 3; k++)
        parents.sprites.position[k] = state->columns[head_column(sim, trails, state->system) + k];
    return parents;
}

void mote_make_ribbons(const card_layer *layer, const mote_sim *sim, const uint32_t *ranks,
                       const ribbon_scratch *scratch) {
    const system_state *state = &sim->systems[layer->points.system];
    ribbon_job job = {.layer = layer,
                      .order = scratch->order,
                      .parents = scratch->parents,
                      .strands = state->columns[state->system->strand_column]};
    job.leader_count = mote_find_leaders(sim, state, job.leaders);
    if (layer->points.style->head >= 0) {
        job.heads = find_parents(sim, state->system, layer->points.style->head);
        job.head_system = &sim->systems[layer->points.style->head];
    }

    int count = layer->points.sprites.count;
    sort_heads(&job, scratch);
    sort_points(&job, ranks, scratch);
    memset(layer->depths, 0, (size_t)count * sizeof *layer->depths);
    mote_parallel_for(sim->effect->context, DIVIDE_UP(count, CARD_CHUNK), make_chunk, &job);
}
