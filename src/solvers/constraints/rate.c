// Finer links need more small steps, both to bear their load and to catch another layer.
#include "solvers/constraints/rate.h"
#include "effect/planning.h"
#include "effect/solver.h"

#include "mote/math/vec3.h"

#include <math.h>

// A chain of n links hangs longer than its length l by n^2 g / (2 l rate^2) of it. This factor of
// n / sqrt(l) makes that 1% on Earth.
#define RATE_TO_HANG 22.0f

// Points alone stop each other at up to rate / 7 spacings a second, which costs the least. This
// makes that the speed of a 2 m fall.
#define RATE_TO_CATCH 44.0f

// A crash crumples cloth as fast as it comes. Its folds stay apart if it takes this many small
// steps to travel a spacing.
#define STEPS_TO_CRUMPLE 20.0f

// On the square of a rate that is foreseen in a sim, since a weight that is let go bounces.
#define BOUNCE_ALLOWANCE 1.5f

#define MAX_CHOSEN_RATE 30000.0f

// In metres. They are 0 if the scene's constants do not give them.
typedef struct linked_size {
    float length;
    float spacing;
    float links; // along the length, which is always known
} linked_size;

static float length_of(const compiler *c, const parameter_value *to, const parameter_value *from) {
    if (to->kind != VALUE_CONSTANT || (from && from->kind != VALUE_CONSTANT))
        return 0;

    const uint32_t *inputs = c->effect->inputs.items;
    float squared = 0;
    for (int k = 0; k < to->type->size; k++) {
        float part = float_of_bits(inputs[to->input + k]);
        part -= from ? float_of_bits(inputs[from->input + k]) : 0;
        squared += part * part;
    }
    return sqrtf(squared);
}

static linked_size measure_rope(const compiler *c, const operator_plan *rope) {
    float span = length_of(c, mote_bound_value(c, rope, "to"), mote_bound_value(c, rope, "from"));
    float length = MAX(span, 2 * length_of(c, mote_bound_value(c, rope, "sag"), NULL));
    return (linked_size){length, length / (float)rope->linked.line_count,
                         (float)rope->linked.line_count};
}

static linked_size measure_side(const compiler *c, const operator_plan *cloth, const char *side,
                                int points) {
    float length = length_of(c, mote_bound_value(c, cloth, side), NULL);
    return (linked_size){length, length / (float)(points - 1), (float)(points - 1)};
}

static mote_vec3 vertex_of(const table *points, uint32_t row) {
    return mote_vec3_make(((const float *)points->columns[0].values)[row],
                          ((const float *)points->columns[1].values)[row],
                          ((const float *)points->columns[2].values)[row]);
}

// The longest side of its bounds, and the mean of the first edge of each line or triangle.
static linked_size measure_mesh(const compiler *c, const operator_plan *op) {
    mote_vec3 low = vertex_of(&op->points, 0);
    mote_vec3 high = low;
    for (int i = 0; i < op->linked.point_count; i++) {
        low = mote_vec3_min(low, vertex_of(&op->points, (uint32_t)i));
        high = mote_vec3_max(high, vertex_of(&op->points, (uint32_t)i));
    }

    const mesh *parts = &op->linked;
    int count = parts->triangle_count + parts->line_count;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t *ends = i < parts->line_count
                                   ? parts->lines + 2 * (size_t)i
                                   : parts->triangles + 3 * (size_t)(i - parts->line_count);
        sum += mote_vec3_distance(vertex_of(&op->points, ends[0]), vertex_of(&op->points, ends[1]));
    }

    mote_vec3 sides = mote_vec3_sub(high, low);
    float scale = length_of(c, mote_bound_value(c, op, "scale"), NULL);
    float length = MAX(MAX(sides.x, sides.y), sides.z);
    float spacing = (float)(sum / MAX(count, 1));
    return (linked_size){scale * length, scale * spacing, spacing > 0 ? length / spacing : 1};
}

static float rate_to_hang(linked_size size) {
    return size.spacing > 0 ? RATE_TO_HANG * sqrtf(size.length) / size.spacing : 0;
}

// Returns a cloth's spacing, or 0 if it has no triangles.
static float measure_sides(const compiler *c, const operator_plan *emits, linked_size sides[2]) {
    sides[1] = (linked_size){0};
    if (is_built_in_as(emits, "rope")) {
        sides[0] = measure_rope(c, emits);
    } else if (is_built_in_as(emits, "cloth")) {
        int columns = (int)mote_find_parameter(emits, "columns")->default_bits[0];
        mote_node_int(mote_node_get(emits->parameters, "columns"), 2, INT32_MAX, &columns, NULL);
        sides[0] = measure_side(c, emits, "across", columns);
        sides[1] = measure_side(c, emits, "down", emits->linked.point_count / columns);
    } else {
        sides[0] = measure_mesh(c, emits);
    }
    return emits->linked.triangle_count > 0 ? MAX(sides[0].spacing, sides[1].spacing) : 0;
}

static float rate_for(const compiler *c, const operator_plan *emits, bool collides) {
    linked_size sides[2];
    float spacing = measure_sides(c, emits, sides);
    float rate = MAX(rate_to_hang(sides[0]), rate_to_hang(sides[1]));
    collides &= spacing > 0;
    return collides ? MAX(rate, RATE_TO_CATCH / spacing) : rate;
}

static bool may_collide(const compiler *c, const operator_plan *op) {
    const parameter_value *given = mote_bound_value(c, op, "self_collision");
    return given->kind == VALUE_FIXED      ? given->bits != 0
           : given->kind == VALUE_CONSTANT ? c->effect->inputs.items[given->input] != 0
                                           : true;
}

void mote_choose_constraint_rate(const system_plan *plan, const operator_plan *op) {
    const compiler *c = plan->compiler;
    uint32_t *inputs = c->effect->inputs.items;
    bool collides = may_collide(c, op);
    uint32_t *rate = &inputs[mote_bound_value(c, op, "rate")->input];
    for (const operator_plan *emits = plan->operators.items; emits < op; emits++) {
        if (emits->linked.point_count > 0) {
            float needed = fminf(ceilf(rate_for(c, emits, collides)), MAX_CHOSEN_RATE);
            *rate = bits_of_float(MAX(float_of_bits(*rate), needed));
        }
    }
}

static bool has_unforeseen_shape(const compiler *c, const operator_plan *emits) {
    static const char *const sizes[] = {"from", "to", "sag", "across", "down", "scale"};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (mote_find_parameter(emits, sizes[i]) &&
            mote_bound_value(c, emits, sizes[i])->kind != VALUE_CONSTANT)
            return true;

    for (int i = 0; i < emits->assignments.count; i++) {
        const assignment *given = &emits->assignments.items[i];
        if (given->attribute == ATTRIBUTE_P ||
            (given->attribute == ATTRIBUTE_MASS && given->value->kind != VALUE_CONSTANT))
            return true;
    }
    return false;
}

static bool writes(const operator_plan *op, int number) {
    const glsl_variable *used = mote_attribute_use(op->shader, number);
    return used && used->written_at.source;
}

static bool has_unforeseen_links(const system_plan *plan, const operator_plan *op) {
    for (const operator_plan *earlier = plan->operators.items; earlier < op; earlier++) {
        if (earlier->list == LIST_EMIT
                ? earlier->linked.point_count > 0 && has_unforeseen_shape(plan->compiler, earlier)
                : writes(earlier, ATTRIBUTE_MASS) ||
                      (earlier->list == LIST_INIT && writes(earlier, ATTRIBUTE_P)))
            return true;
    }
    return false;
}

float mote_count_unforeseen_links(const system_plan *plan, const operator_plan *op) {
    float most = 0;
    for (const operator_plan *emits = plan->operators.items; emits < op; emits++) {
        linked_size sides[2] = {0};
        if (emits->linked.point_count > 0)
            measure_sides(plan->compiler, emits, sides);
        most = MAX(most, MAX(sides[0].links, sides[1].links));
    }
    return has_unforeseen_links(plan, op) ? most : 0;
}

// Of an emitter or an `init` operator; INFINITY if the scene's constants do not give it.
static float launch_speed(const compiler *c, const operator_plan *op) {
    if (op->list == LIST_INIT)
        return writes(op, ATTRIBUTE_VEL) ? INFINITY : 0;

    for (int i = 0; op->linked.point_count > 0 && i < op->assignments.count; i++) {
        const assignment *given = &op->assignments.items[i];
        if (given->attribute == ATTRIBUTE_VEL)
            return given->value->kind == VALUE_CONSTANT ? length_of(c, given->value, NULL)
                                                        : INFINITY;
    }
    return 0;
}

void mote_foresee_cloth(const system_plan *plan, const operator_plan *op, varying_substeps *to) {
    const constraints_setup *setup = op->solver->setup;
    float finest = INFINITY;
    float fastest = 0;
    for (const operator_plan *earlier = plan->operators.items; earlier < op; earlier++) {
        linked_size sides[2];
        if (earlier->linked.triangle_count > 0)
            finest = fminf(finest, measure_sides(plan->compiler, earlier, sides));
        fastest = fmaxf(fastest, launch_speed(plan->compiler, earlier));
    }

    for (const operator_plan *later = op; later < plan->operators.items + plan->operators.count;
         later++)
        to->meets_tips |= is_collider(&later->defined) && !is_built_in_as(later, "collide_plane");

    to->has_cloth = true;
    to->least_pace = may_collide(plan->compiler, op) ? RATE_TO_CATCH : 0;
    to->launch_pace = STEPS_TO_CRUMPLE * fastest;
    to->cloth_spacing = setup->unforeseen_links == 0 && isfinite(fastest) ? finest : 0;
}

strain_gains mote_strain_gains(const constraints_setup *setup, float rate) {
    float to_hang = RATE_TO_HANG / rate;
    return (strain_gains){STEPS_TO_CRUMPLE,
                          BOUNCE_ALLOWANCE * to_hang * to_hang * setup->unforeseen_links};
}

// Equal points hang half of their row's weight on a link, on average. A light link among heavy
// points may bear all of theirs. A cloth has two edges for each point, which share its weight.
static uint32_t sum_link_strains(const mote_constraints *solver, float gain, const float *masses) {
    int points = solver->topology.point_count;
    float mean = 0;
    for (int i = 0; i < points; i++)
        if (inverse_mass_of(solver, (uint32_t)i) > 0)
            mean += (masses ? masses[solver->rows[i]] : 1) / (float)points;

    float most = MAX_LINK_WORDS / (float)solver->constraint_count;
    uint32_t sum = 0;
    for (int i = 0; i < solver->constraint_count; i++) {
        const constraint *link = &solver->constraints[i];
        uint32_t a = link->points[0], b = link->points[1];
        if (link->kind > CONSTRAINT_EDGE || !(link->rest > 0) || isnan(solver->starts[a].x) ||
            isnan(solver->starts[b].x))
            continue;

        float lightness = masses ? 1 / masses[solver->rows[a]] + 1 / masses[solver->rows[b]] : 2;
        float load = (mean * lightness - 1) * (link->kind == CONSTRAINT_LINE ? 1 : 0.5f);
        float word = STRAIN_ONE * gain * load * link->weights[1] / link->rest + 0.5f;
        sum += word > 0 ? (uint32_t)MIN(word, most) : 0;
    }
    return sum;
}

void mote_measure_strain(const mote_constraints *solver, strain_gains gains, const float *masses,
                         mote_vec3 frame, atomic_uint *words) {
    if (gains.to_hang > 0)
        words[STRAIN_SUM] = sum_link_strains(solver, gains.to_hang, masses);
    if (solver->contacts.typical_size == 0)
        return;

    const float *sizes = kept_column(solver, KEPT_SIZE);
    const float *velocities = kept_column(solver, KEPT_VELOCITY);
    int points = solver->topology.point_count;
    float most = MAX_PACE_WORDS / (float)points;
    uint32_t sum = 0;
    for (int i = 0; i < points; i++) {
        mote_vec3 pace = mote_vec3_scale(mote_vec3_sub(read_strided(velocities + i, points), frame),
                                         gains.to_crumple);
        if (sizes[i] > 0 && !isnan(solver->starts[i].x))
            sum += pace_word(mote_vec3_length_squared(pace), most);
    }
    words[STRAIN_PACES] = sum;
    words[STRAIN_SPACING] = bits_of_float(solver->contacts.typical_size);
}
