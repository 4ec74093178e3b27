// Joins the points of equal `parent` into ribbons that face the camera.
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

typedef struct ribbon_job {
    const card_layer *layer;
    const sort_entry *order; // of the rows, by parent and then by birth
    point_set heads;
    const sort_entry *parents; // the heads' rows by id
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

static bool find_head(const ribbon_job *job, uint32_t parent, mote_vec3 *position) {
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
    *position = vector_at(job->heads.sprites.position, sort_item(job->parents[low]));
    return true;
}

static strand begin_strand(const ribbon_job *job, int first, int end) {
    const point_set *points = &job->layer->points;
    strand line = {.layer = job->layer, .rows = job->order + first, .count = end - first};
    line.has_head = points->parent && find_head(job, sort_key(line.rows[0]), &line.head);
    if (!points->age)
        return line;

    // Between two steps, the newest points are not yet born, and lie ahead of their parent.
    while (line.count > 0 && points->age[sort_item(line.rows[line.count - 1])] < points->lag)
        line.count--;
    if (line.count == 0)
        return line;

    float newest = line.has_head ? points->lag : points->age[sort_item(line.rows[line.count - 1])];
    line.oldest = points->age[sort_item(line.rows[0])];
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

// The unit vector between two knots in the picture; 0 unless both are in front of the camera.
static mote_vec2 heading_of(const view *eye, const knot *from, const knot *to) {
    if (!is_in_front(from->at) || !is_in_front(to->at))
        return mote_vec2_make(0, 0);
    return mote_vec2_normalize(
        mote_vec2_sub(to_view_plane(eye, to->at), to_view_plane(eye, from->at)));
}

// Skips knots at the same position as `last`, which would give a joint no direction.
static bool next_knot(strand *line, const knot *last, knot *found) {
    while (line->next < line->count + line->has_head) {
        *found = knot_at(line, line->next++);
        if (mote_vec3_distance(found->position, last->position) > 0)
            return true;
    }
    return false;
}

// `in` and `out` are the headings on either side.
static mote_card_end joint_at(const card_layer *layer, const knot *point, mote_vec2 in,
                              mote_vec2 out) {
    const point_style *style = layer->points.style;
    const view *eye = &layer->lens->eye;
    float width = point_size(&layer->points, point->row) * (1 - style->taper * (1 - point->share));
    float reach = width / 2 * (layer->image ? 1 : SPOT_REACH);
    float unsharp = view_blur_at(eye, point->at.z);
    float wider = MAX(sqrtf(reach * reach + 3 * unsharp * unsharp),
                      CARD_MIN_REACH * lens_pixel_at(layer->lens, point->at.z));
    float gain = reach / wider * near_fade(eye, point->at.z, width) *
                 (layer->image || style->is_alpha ? 1 : BAND_PEAK);
    float blur = texture_blur(layer, unsharp, wider, point->at.z);

    mote_vec2 tangent = mote_vec2_normalize(mote_vec2_add(in, out));
    if (mote_vec2_length_squared(tangent) == 0)
        tangent = in;
    float cosine = MAX(mote_vec2_dot(tangent, in), mote_vec2_dot(tangent, out));
    float length = wider * (1 + blur) / MAX(cosine, 1 / LONGEST_MITRE);

    return (mote_card_end){
        point->position, style->shape == SHAPE_FROM_FILE ? point->share : 0.5f,
        from_view_plane(eye, mote_vec2_make(-tangent.y * length, tangent.x * length)), blur,
        mote_vec4_scale(point_premultiplied(&layer->points, point->row), gain)};
}

// A strand has a slot for each of its rows. Each segment takes the slot of the row where it starts.
static void make_strand(strand *line) {
    const card_layer *layer = line->layer;
    const view *eye = &layer->lens->eye;
    knot from = knot_at(line, line->next++);
    knot to;
    if (!next_knot(line, &from, &to))
        return;

    mote_vec2 heading = heading_of(eye, &from, &to);
    mote_card_end start = joint_at(layer, &from, heading, heading);

    for (bool goes_on = true; goes_on;) {
        knot beyond = to;
        goes_on = next_knot(line, &to, &beyond);
        mote_vec2 onward = goes_on ? heading_of(eye, &to, &beyond) : heading;
        mote_card_end end = joint_at(layer, &to, heading, onward);

        if (is_in_front(from.at) && is_in_front(to.at)) {
            float depth = layer->depths[from.row] = (from.at.z + to.at.z) / 2;
            float softness = card_softness(layer, point_size(&layer->points, from.row) / 2, depth);
            layer->cards[from.row] = (mote_card){{start, end}, layer->texture, 0, softness};
        }

        from = to;
        to = beyond;
        start = end;
        heading = onward;
    }
}

// A chunk makes the ribbons that start in it.
static void make_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const ribbon_job *job = argument;
    const sort_entry *order = job->order;
    int count = job->layer->points.sprites.count;

    for (int first = chunk * CARD_CHUNK; first < MIN((chunk + 1) * CARD_CHUNK, count); first++) {
        if (first > 0 && sort_key(order[first]) == sort_key(order[first - 1]))
            continue;

        int end = first + 1;
        while (end < count && sort_key(order[end]) == sort_key(order[first]))
            end++;

        strand line = begin_strand(job, first, end);
        if (line.count > 0)
            make_strand(&line);
    }
}

static void sort_rows(const uint32_t *keys, int count, const uint32_t *ties, sort_entry *order,
                      sort_entry *spare) {
    for (int row = 0; row < count; row++)
        order[row] = sort_entry_of(keys ? keys[row] : 0, row);
    mote_sort_entries(order, spare, count, ties);
}

void mote_make_ribbons(const card_layer *layer, const mote_sim *sim, const uint32_t *ranks,
                       const ribbon_scratch *scratch) {
    ribbon_job job = {.layer = layer, .order = scratch->order, .parents = scratch->parents};
    if (layer->points.style->head >= 0)
        job.heads = mote_layer_points(&(render_layer){.system = layer->points.style->head}, sim);

    int count = layer->points.sprites.count;
    sort_rows(job.heads.id, job.heads.sprites.count, NULL, scratch->parents, scratch->spare);
    sort_rows(layer->points.parent, count, ranks, scratch->order, scratch->spare);
    memset(layer->depths, 0, (size_t)count * sizeof *layer->depths);
    mote_parallel_for(sim->effect->context, DIVIDE_UP(count, CARD_CHUNK), make_chunk, &job);
}
