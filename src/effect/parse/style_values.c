// Reads the numbers, vectors and colours of `camera`, `render` and `draw`, by a table for each
// style.
#include "effect/fuse/fuser.h"
#include "effect/planning.h"
#include "effect/text.h"

static int size_of(style_type type) {
    return type == STYLE_NUMBER ? 1 : type == STYLE_PAIR ? 2 : type == STYLE_COLOR ? 4 : 3;
}

static bool varies(const node *given) {
    bool any = given->kind == NODE_MAP || mote_is_expression(given);
    for (int i = 0; given->kind == NODE_LIST && i < given->entries.count; i++)
        any |= varies(given->entries.items[i].value);
    return any;
}

static bool read_constant(const style_key *key, const node *given, float *field,
                          mote_error *error) {
    if (key->type == STYLE_NUMBER)
        return mote_node_float(given, key->min, key->max, field, error);
    if (key->type == STYLE_PAIR || key->type == STYLE_VECTOR)
        return mote_node_vector(given, size_of(key->type), field, error);
    if (key->type == STYLE_DIRECTION)
        return mote_node_direction(given, field, error);
    return mote_node_color(given, field, error) &&
           (key->type == STYLE_COLOR || field[3] == 1 ||
            FAIL_AT(error, given->where, "this colour must be opaque%s",
                    same_text(key->name, "background")
                        ? "; for none, write `background: transparent`"
                        : ""));
}

static bool make_live(const value_site *site, const parameter *wanted, const float *field,
                      style_value *added) {
    compiler *c = site->compiler;
    parameter_value value = {.type = wanted->type, .input = c->effect->inputs.count};
    added->input = value.input;
    for (int k = 0; k < added->size; k++)
        if (!PUSH(c->memory, c->effect->inputs, bits_of_float(field[k])))
            return false;
    return mote_make_live(site, wanted, &value);
}

// A program of one row, which stores the value as it is at the time INPUT_TIME_HIGH.
static const effect_program *build_program(compiler *c, const parameter_value *value) {
    const operator_plan drawing = {.where = value->where, .list = LIST_UPDATE, .passes = 1};
    fuser f;
    stage evaluation = {0};
    ir_value results[4] = {0};
    if (!mote_fuser_begin(&f, c->plans, &evaluation))
        return NULL;

    f.current = &drawing;
    f.is_for_style = true;
    *slot_value(&f, attribute_slot(&f, ATTRIBUTE_ID)) = ir_int(&f.ir, 0);
    mote_fuser_start_code(&f, value->key);
    mote_lower_value(&f, value, results);

    f.slots.count = 0;
    mote_fuser_add_slots(&f, value->type->size, 0);
    for (int i = 0; i < f.slots.count; i++)
        *slot_value(&f, i) = results[i];
    return mote_fuser_end(&f) ? evaluation.passes.items[0].program : NULL;
}

static bool read_varying(const value_site *site, parameter wanted, const node *given,
                         style_value *added) {
    compiler *c = site->compiler;
    if (wanted.is_color && given->kind == NODE_LIST && given->entries.count == 3)
        wanted.type = vector_type(SCALAR_FLOAT, added->size = 3);

    const parameter_value *value = mote_read_value(site, &wanted, given, NOWHERE);
    if (value && mote_value_is_per_point(c, value))
        return FAIL_AT(c->error, given->where,
                       "%s is one value for the whole picture, so it cannot be `between`; give "
                       "the particles a `pscale` or a `color`",
                       wanted.info.name);
    return value && (added->program = build_program(c, value)) && mote_list_cuts(c, value, added);
}

bool mote_read_style_values(compiler *c, const char *owner, const node *map, const style_key *keys,
                            void *style, style_values *values) {
    value_site site = {.compiler = c, .owner = owner};
    for (const style_key *key = keys; owner && key->name; key++) {
        const node *given = mote_node_get(map, key->name);
        if (!given)
            continue;

        float *field = (float *)((char *)style + key->offset);
        parameter wanted =
            mote_plain_parameter(key->name, vector_type(SCALAR_FLOAT, size_of(key->type)));
        wanted.is_style = true;
        wanted.is_color = key->type >= STYLE_COLOR;
        wanted.is_direction = key->type == STYLE_DIRECTION;
        if (key->type == STYLE_NUMBER) {
            wanted.info.min = key->min;
            wanted.info.max = key->max;
        }

        style_value added = {(int)key->offset, size_of(key->type), (float)wanted.info.min,
                             .max = (float)wanted.info.max};
        bool is_read = varies(given) ? read_varying(&site, wanted, given, &added)
                                     : read_constant(key, given, field, c->error) &&
                                           make_live(&site, &wanted, field, &added);
        if (!is_read || !PUSH(c->memory, *values, added))
            return false;
    }
    return owner != NULL;
}

// A kind's name means the first layer of that kind, so a later one goes by its place in `draw`.
const char *mote_layer_path(const system_plan *plan, const node *kind) {
    const node *draw = mote_node_get(plan->description, "draw");
    const char *system = plan->system->info.name;
    arena *memory = plan->compiler->scratch;
    int position = layer_count(plan->system);
    for (int i = 0; i < position; i++) {
        const node *name, *map;
        if (mote_node_operator(draw->entries.items[i].value, &name, &map, NULL) &&
            same_text(node_text(name), node_text(kind)))
            return mote_format_text(memory, "%s.draw.%d.%s", system, position, node_text(kind));
    }
    return kind ? mote_format_text(memory, "%s.%s", system, node_text(kind)) : system;
}
