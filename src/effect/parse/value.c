// Reads what a scene gives a parameter: a constant, a random range, keys or an expression.
#include "effect/assets/assets.h"
#include "effect/planning.h"
#include "effect/text.h"

#include <math.h>
#include <stdio.h>

parameter mote_plain_parameter(const char *name, const glsl_type *type) {
    return (parameter){.info = {name, type ? type->name : "", "", "", "", "", -INFINITY, INFINITY},
                       .type = type};
}

static bool read_scalar(const parameter *wanted, const node *given, uint32_t *bits,
                        mote_error *error) {
    const mote_parameter_info *info = &wanted->info;
    scalar_type type = wanted->type->scalar;

    if (type == SCALAR_FLOAT) {
        float number = 0;
        bool read = mote_node_float(given, info->min, info->max, &number, error);
        *bits = bits_of_float(number);
        return read;
    }
    if (type == SCALAR_BOOL) {
        bool truth = false;
        bool read = mote_node_bool(given, info->name, &truth, error);
        *bits = truth ? UINT32_MAX : 0;
        return read;
    }
    if (wanted->choices) {
        int choice = 0;
        bool read = mote_node_choice(given, wanted->choices, info->name, &choice, error);
        *bits = (uint32_t)choice;
        return read;
    }

    int64_t integer = 0;
    double lowest = type == SCALAR_INT ? INT32_MIN : 0;
    double highest = type == SCALAR_INT ? INT32_MAX : UINT32_MAX;
    double min = fmin(fmax(ceil(info->min), lowest), highest);
    double max = fmax(fmin(floor(info->max), highest), lowest);
    bool read = mote_node_integer(given, (int64_t)min, (int64_t)max, &integer, error);
    *bits = (uint32_t)integer;
    return read;
}

static bool check_list(const node *given, int size, const char *of, mote_error *error) {
    if (given->kind == NODE_LIST && given->entries.count == size)
        return true;

    char wanted[64];
    snprintf(wanted, sizeof wanted, "a list of %d %s", size, of);
    mote_node_unexpected(given, wanted, error);
    return false;
}

static bool read_constant(const parameter *wanted, const node *given, uint32_t *bits,
                          mote_error *error) {
    int size = wanted->type->size;
    if (wanted->is_color || (mote_node_is_color(given) && wanted->type->scalar == SCALAR_FLOAT &&
                             (size == 3 || size == 4))) {
        float rgba[4];
        bool read = mote_node_color(given, rgba, error);
        memcpy(bits, rgba, size * sizeof *bits);
        return read;
    }

    if (size == 1)
        return read_scalar(wanted, given, bits, error);
    if (!check_list(given, size, "numbers", error))
        return false;

    bool is_zero = true;
    for (int i = 0; i < size; i++) {
        if (!read_scalar(wanted, given->entries.items[i].value, &bits[i], error))
            return false;
        is_zero &= float_of_bits(bits[i]) == 0;
    }
    return !(is_zero && wanted->is_direction) ||
           FAIL_AT(error, given->where, "this gives no direction");
}

static bool add_inputs(compiler *c, const uint32_t *bits, int count) {
    for (int i = 0; i < count; i++)
        if (!PUSH(c->memory, c->effect->inputs, bits[i]))
            return false;
    return true;
}

static bool add_constant(compiler *c, const parameter *wanted, const node *given) {
    uint32_t bits[MAX_VALUE_SIZE];
    return read_constant(wanted, given, bits, c->error) && add_inputs(c, bits, wanted->type->size);
}

static bool read_between(compiler *c, const parameter *wanted, const node *ends) {
    return check_list(ends, 2, "values, the two ends", c->error) &&
           add_constant(c, wanted, ends->entries.items[0].value) &&
           add_constant(c, wanted, ends->entries.items[1].value);
}

bool mote_read_keys(compiler *c, const parameter *wanted, const node *keys, bool is_gradient,
                    parameter_value *value) {
    if (keys->kind != NODE_LIST || keys->entries.count == 0)
        return mote_node_unexpected(keys,
                                    !is_gradient       ? "a list of [time, value]"
                                    : wanted->is_curve ? "a list of numbers"
                                                       : "a list of colours",
                                    c->error);
    if (is_gradient && keys->entries.count > MAX_KEYS)
        return FAIL_LIMIT(c->error, keys->where, "there can be at most %d keys", MAX_KEYS);

    value->kind = VALUE_KEYS;
    value->key_count = keys->entries.count;
    bool is_even = is_gradient && keys->entries.items[0].value->entries.count != 2;
    float last = -INFINITY;

    for (int i = 0; i < keys->entries.count; i++) {
        const node *key = keys->entries.items[i].value;
        float time = (float)i / (float)MAX(keys->entries.count - 1, 1);
        if (!is_even &&
            (!check_list(key, 2, "values, [time, value]", c->error) ||
             !mote_node_float(key->entries.items[0].value, -INFINITY, INFINITY, &time, c->error)))
            return false;
        if (time < last)
            return FAIL_AT(c->error, key->where,
                           "keys must be in order, and this one is earlier than the last");

        last = time;
        uint32_t time_bits = bits_of_float(time);
        if (!add_inputs(c, &time_bits, 1) ||
            !add_constant(c, wanted, is_even ? key : key->entries.items[1].value))
            return false;
    }
    return true;
}

// A curve is smooth, unless it is given as {keys: ...}, which are joined by straight lines.
static bool read_curve(compiler *c, parameter wanted, const node *given, parameter_value *value) {
    static const char *const keys[] = {"keys", NULL};
    const node *straight = mote_node_get(given, "keys");
    wanted.type = vector_type(SCALAR_FLOAT, 1);
    value->is_curve = true;
    if (straight)
        return mote_node_check_keys(given, keys, "a curve", c->error) &&
               mote_read_keys(c, &wanted, straight, true, value);
    return mote_read_keys(c, &wanted, given, true, value) && mote_smooth_keys(c, value);
}

static bool read_gradient(compiler *c, parameter wanted, const node *colors,
                          parameter_value *value) {
    value->input = c->effect->inputs.count;
    if (wanted.is_curve)
        return read_curve(c, wanted, colors, value);

    wanted.type = vector_type(SCALAR_FLOAT, 4);
    wanted.is_color = true;
    return mote_read_keys(c, &wanted, colors, true, value);
}

static bool read_map(const value_site *site, const parameter *wanted, const node *map,
                     parameter_value *value) {
    static const char *const keys[] = {"between", "keys", "ease", "loop", "column", NULL};

    compiler *c = site->compiler;
    if (mote_node_get(map, "audio") || mote_node_get(map, "osc") || mote_node_get(map, "midi"))
        return FAIL_AT(c->error, map->where,
                       "give this a name under the scene's `parameters`, and use that name here");
    if (!mote_node_check_keys(map, keys, "a value", c->error))
        return false;
    if (mote_node_get(map, "between") ? map->entries.count != 1 : !mote_node_get(map, "keys"))
        return FAIL_AT(c->error, map->where, "expected either `between` or `keys`");
    if (wanted->type->scalar != SCALAR_FLOAT)
        return FAIL_AT(c->error, map->where,
                       "%s is %s, and only floats can be `between` or have `keys`",
                       wanted->info.name, wanted->type->name);

    if (mote_node_get(map, "keys"))
        return mote_read_timed_keys(site, wanted, map, value);
    value->kind = VALUE_BETWEEN;
    return read_between(c, wanted, mote_node_get(map, "between"));
}

static bool is_bool_literal(const node *given) {
    return given->kind == NODE_SCALAR &&
           (same_text(node_text(given), "true") || same_text(node_text(given), "false"));
}

bool mote_is_expression(const node *given) {
    return given->kind == NODE_SCALAR && !mote_node_is_number(given) &&
           !mote_node_is_color(given) && !is_bool_literal(given);
}

static bool read_expression(const value_site *site, const node *given, parameter_value *value) {
    compiler *c = site->compiler;
    environment names;
    if (site->plan
            ? !mote_make_environment(site->plan, site->list, false, (external_list){0}, &names)
            : !mote_make_scene_environment(c, &names))
        return false;

    value->kind = VALUE_EXPRESSION;
    value->shader =
        mote_glsl_parse_expression(c->scratch, &given->scalar, &names.glsl, value->type);
    if (!value->shader)
        return false;

    value->type = value->shader->result_type;
    if (value->type->kind != TYPE_NUMERIC)
        return FAIL_AT(c->error, given->where, "a parameter cannot be %s", value->type->name);
    if (site->plan)
        return mote_note_attributes(site->plan, value->shader, site->list);

    mote_note_parameters(c, value->shader);
    value->is_per_point = mote_value_is_per_point(c, value);
    value->is_shared = !value->is_per_point;
    return true;
}

static bool read_by_kind(const value_site *site, parameter wanted, const node *given,
                         parameter_value *value);

static bool has_varying_component(const node *given) {
    for (int i = 0; given->kind == NODE_LIST && i < given->entries.count; i++)
        if (mote_is_expression(given->entries.items[i].value) ||
            given->entries.items[i].value->kind == NODE_MAP)
            return true;
    return false;
}

static bool read_components(const value_site *site, parameter wanted, const node *list,
                            parameter_value *value) {
    compiler *c = site->compiler;
    int size = wanted.type->size;
    value->kind = VALUE_COMPONENTS;
    value->component_count = size;
    value->components = NEW_ARRAY(c->scratch, parameter_value, size);
    int given = wanted.is_color && size == 4 && list->entries.count == 3 ? 3 : size;
    if (!value->components || !check_list(list, given, "values", c->error))
        return false;

    wanted.type = vector_type(wanted.type->scalar, 1);
    wanted.is_color = false;
    for (int i = 0; i < given; i++) {
        value->components[i] = (parameter_value){
            .type = wanted.type, .where = value->where, .key = hash_text(value->key + i, "")};
        if (!read_by_kind(site, wanted, list->entries.items[i].value, &value->components[i]))
            return false;
    }
    if (given == size)
        return true;

    // A colour with no alpha is opaque.
    value->components[given] = (parameter_value){.kind = VALUE_CONSTANT,
                                                 .type = wanted.type,
                                                 .where = value->where,
                                                 .input = c->effect->inputs.count};
    return PUSH(c->memory, c->effect->inputs, bits_of_float(1));
}

// As in OpenGL, the elements that are not given are 0. An array of constants is one constant.
static bool read_elements(const value_site *site, parameter wanted, const node *list,
                          parameter_value *value) {
    compiler *c = site->compiler;
    const glsl_type *array = wanted.type;
    if (list->kind != NODE_LIST)
        return mote_node_unexpected(list, "a list of the array's elements", c->error);
    if (list->entries.count > array->length)
        return FAIL_AT(c->error, list->where, "these are %d elements, and %s is %s",
                       list->entries.count, wanted.info.name, array->name);

    value->kind = VALUE_CONSTANT;
    value->input = c->effect->inputs.count;
    value->component_count = array->length;
    value->components = NEW_ARRAY(c->scratch, parameter_value, array->length);
    wanted.type = array->element;

    for (int i = 0; value->components && i < array->length; i++) {
        parameter_value *element = &value->components[i];
        *element = (parameter_value){.kind = VALUE_CONSTANT,
                                     .type = wanted.type,
                                     .where = value->where,
                                     .key = hash_text(value->key + i, "[]"),
                                     .input = c->effect->inputs.count};
        for (int k = 0; i >= list->entries.count && k < wanted.type->size; k++)
            if (!PUSH(c->memory, c->effect->inputs, 0))
                return false;
        if (i < list->entries.count &&
            !read_by_kind(site, wanted, list->entries.items[i].value, element))
            return false;
        if (element->kind != VALUE_CONSTANT)
            value->kind = VALUE_COMPONENTS;
    }
    return value->components != NULL;
}

// The first constant in a value. If the value is malformed, reading it later says how.
static const node *first_constant(const node *given) {
    if (given->kind != NODE_MAP || given->entries.count == 0)
        return given;

    const node *keys = mote_node_get(given, "keys");
    const node *first = keys ? keys : given->entries.items[0].value;
    if (keys && keys->kind == NODE_SCALAR && mote_node_get(given, "column"))
        return mote_node_get(given, "column");
    if (first->entries.count > 0)
        first = first->entries.items[0].value;
    if (keys && first->entries.count > 1)
        first = first->entries.items[1].value;
    return first;
}

// More than four numbers are an array, and so are any lists or colours.
static bool looks_like_array(const node *given) {
    if (given->kind != NODE_LIST || given->entries.count == 0)
        return false;

    const node *first = given->entries.items[0].value;
    return given->entries.count > 4 || first->kind == NODE_LIST || mote_node_is_color(first);
}

static const glsl_type *infer_array(const value_site *site, const node *list) {
    compiler *c = site->compiler;
    const glsl_type *element = mote_infer_type(site, list->entries.items[0].value);
    if (element && (element->kind == TYPE_SAMPLER ||
                    list->entries.count > GLSL_MAX_TYPE_SIZE / element->size)) {
        (void)FAIL_AT(c->error, list->where, "an array holds numbers, at most %d of them",
                      GLSL_MAX_TYPE_SIZE);
        return NULL;
    }
    return element ? mote_glsl_array_type(c->scratch, element, list->entries.count) : NULL;
}

const glsl_type *mote_infer_type(const value_site *site, const node *given) {
    if (mote_node_get(given, "type"))
        return mote_read_type(site->compiler->scratch, mote_node_get(given, "type"), false);
    if (mote_names_attribute(given))
        return mote_glsl_named_type("sampler3D");
    if (mote_infer_texture(given))
        return mote_infer_texture(given);
    if (looks_like_array(given))
        return infer_array(site, given);
    if (mote_is_expression(given)) {
        parameter_value value = {0};
        if (read_expression(site, given, &value))
            return value.type;

        // The texture's reader then says which types it knows.
        bool is_file =
            site->compiler->error->status == MOTE_ERROR_INPUT && mote_looks_like_file_name(given);
        return is_file ? mote_glsl_named_type("sampler2D") : NULL;
    }

    const node *first = first_constant(given);
    if (mote_node_is_color(first))
        return vector_type(SCALAR_FLOAT, 4);
    if (first->kind == NODE_LIST)
        return vector_type(SCALAR_FLOAT, MIN(MAX(first->entries.count, 2), 4));
    return vector_type(is_bool_literal(first) ? SCALAR_BOOL : SCALAR_FLOAT, 1);
}

static bool read_by_kind(const value_site *site, parameter wanted, const node *given,
                         parameter_value *value) {
    compiler *c = site->compiler;
    if (wanted.is_fixed) {
        value->kind = VALUE_FIXED;
        return read_scalar(&wanted, given, &value->bits, c->error);
    }
    if (wanted.type->kind == TYPE_ARRAY)
        return read_elements(site, wanted, given, value);
    if (is_texture(wanted.type) && mote_names_attribute(given))
        return site->plan
                   ? mote_read_sampler(site->plan, given, value)
                   : FAIL_AT(c->error, given->where, "give this under a kernel's `uniforms`");
    if (is_texture(wanted.type))
        return mote_read_texture_value(c, given, value);
    if (wanted.type->kind == TYPE_SAMPLER)
        return read_gradient(c, wanted, given, value);
    if (mote_is_expression(given))
        return read_expression(site, given, value);

    value->is_color = wanted.is_color || mote_node_is_color(first_constant(given));
    value->input = c->effect->inputs.count;

    if (given->kind == NODE_MAP)
        return read_map(site, &wanted, given, value);
    if (wanted.type->size > 1 && has_varying_component(given))
        return read_components(site, wanted, given, value);
    value->kind = VALUE_CONSTANT;
    return add_constant(c, &wanted, given);
}

// A gradient's default is a comment's list of colours or numbers, which is read as a scene's would
// be.
static const node *default_gradient(arena *memory, const parameter *wanted, source_location where) {
    node *list = NEW(memory, node);
    if (!list)
        return NULL;

    *list = (node){.kind = NODE_LIST, .where = where};
    const char *at = wanted->info.default_value;
    for (size_t length = 0; (at = strpbrk(at + length, wanted->is_curve ? "-.0123456789" : "#"));) {
        length = strcspn(at, "\", ]");
        node *color = mote_node_scalar(memory, mote_arena_text(memory, at, length), where);
        if (!color || !PUSH(memory, list->entries, (entry){NULL, color}))
            return NULL;
    }
    return list;
}

static bool read_default(const value_site *site, const parameter *wanted, parameter_value *value) {
    compiler *c = site->compiler;
    if (wanted->type->kind == TYPE_SAMPLER) {
        const node *colors = default_gradient(c->scratch, wanted, value->where);
        return colors && read_gradient(c, *wanted, colors, value);
    }

    value->kind = wanted->is_fixed ? VALUE_FIXED : VALUE_CONSTANT;
    value->bits = wanted->default_bits[0];
    value->input = c->effect->inputs.count;
    return wanted->is_fixed || add_inputs(c, wanted->default_bits, wanted->type->size);
}

bool mote_make_live(const value_site *site, const parameter *wanted, const parameter_value *value) {
    compiler *c = site->compiler;
    const char *name = mote_format_text(c->memory, "%s%s%s", site->owner ? site->owner : "",
                                        site->owner ? "." : "", wanted->info.name);
    if (!name)
        return false;

    const mote_parameter_info *declared = &wanted->info;
    const char *type = value->is_color || wanted->is_color ? "color" : value->type->name;
    mote_live_parameter info = {name,
                                mote_arena_text(c->memory, type, strlen(type)),
                                value->type->size,
                                mote_arena_text(c->memory, declared->unit, strlen(declared->unit)),
                                mote_arena_text(c->memory, declared->help, strlen(declared->help)),
                                declared->min,
                                declared->max,
                                value->type->scalar,
                                "",
                                -1,
                                false,
                                wanted->is_style};
    live_parameter live = {info, value->input, wanted->is_cost};
    return info.type && info.unit && info.help && PUSH(c->memory, c->effect->parameters, live);
}

// {type: ivec2, value: [1, 2]} states a type that could not be inferred.
static bool unwrap_typed(compiler *c, const parameter *wanted, const node **given) {
    static const char *const keys[] = {"type", "value", NULL};
    const node *name = mote_node_get(*given, "type");
    if (!name)
        return true;

    const glsl_type *type = mote_read_type(c->scratch, name, false);
    if (!type || !mote_node_check_keys(*given, keys, "a typed value", c->error))
        return false;
    if (!mote_glsl_same_type(type, wanted->type))
        return FAIL_AT(c->error, name->where, "%s is %s", wanted->info.name, wanted->type->name);

    *given = mote_node_get(*given, "value");
    return *given || FAIL_AT(c->error, name->where, "this type needs a `value` beside it");
}

const parameter_value *mote_read_value(const value_site *site, const parameter *wanted,
                                       const node *given, source_location where) {
    parameter_value *value = NEW(site->compiler->scratch, parameter_value);
    const node *written = given;
    if (!value || !unwrap_typed(site->compiler, wanted, &given))
        return NULL;

    value->type = wanted->type;
    value->where = given ? given->where : where;
    if (!mote_spend_effort(&site->compiler->effort, (int64_t)value->type->size * EFFORT_NODE,
                           value->where))
        return NULL;

    value->key = hash_text(hash_text(0, site->owner ? site->owner : ""), wanted->info.name);
    if (!(given ? read_by_kind(site, *wanted, given, value) : read_default(site, wanted, value)))
        return NULL;
    if (value->kind != VALUE_CONSTANT)
        return value;

    bool is_noted = !written || mote_record_digest(site->compiler, written, 0);
    return is_noted && mote_make_live(site, wanted, value) ? value : NULL;
}

double mote_value_maximum(const compiler *c, const parameter_value *value) {
    const uint32_t *inputs = c->effect->inputs.items + value->input;
    if (value->kind == VALUE_CONSTANT)
        return float_of_bits(inputs[0]);
    if (value->kind == VALUE_BETWEEN)
        return fmaxf(float_of_bits(inputs[0]), float_of_bits(inputs[1]));
    if (value->kind != VALUE_KEYS)
        return INFINITY;

    float most = -INFINITY;
    for (int i = 0; i < value->key_count; i++)
        most = fmaxf(most, float_of_bits(inputs[2 * i + 1]));
    return most;
}
