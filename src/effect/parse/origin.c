// Makes a world-space system's operators follow a shift of the origin.
//
// A constant position is shifted itself, and so stays precise. All else that the scene says keeps
// the scene's coordinates: its code reads P less the scene's origin, and a position that it
// computes gains that origin.
//
// The host gives values in the world's present coordinates. So an operator that reads a vector of
// the host's has an origin of its own, which returns to 0 whenever the host sets that vector.
#include "effect/planning.h"

#define POSITIONS "position anchor tank_min tank_max" // among the built-in operators' parameters

static parameter_value *value_of(const compiler *c, const glsl_variable *variable) {
    bool is_value = variable && variable->handle >= FIRST_VALUE_HANDLE &&
                    (variable->storage == STORAGE_UNIFORM || variable->storage == STORAGE_EXTERNAL);
    return is_value ? (parameter_value *)c->values.items[variable->handle - FIRST_VALUE_HANDLE]
                    : NULL;
}

static bool is_vec3(const glsl_type *type) {
    return type == vector_type(SCALAR_FLOAT, 3);
}

static bool add_anchor(compiler *c, operator_plan *op, const parameter_value *anchor) {
    mote_effect *effect = c->effect;
    if (op->origin == INPUT_ORIGIN) {
        op->origin = effect->inputs.count;
        for (int k = 0; k < 3; k++)
            if (!PUSH(c->memory, effect->inputs, 0))
                return false;
    }
    return PUSH(c->memory, effect->shifted_inputs, (shifted_input){op->origin, anchor->input});
}

// A number counts too, if it is all that one component of a position reads.
static bool find_anchors(compiler *c, operator_plan *op, const glsl_shader *shader,
                         bool is_coordinate) {
    for (int i = 0; i < shader->globals.count; i++) {
        const glsl_variable *used = shader->globals.items[i];
        const parameter_value *value =
            used->is_used || used->storage == STORAGE_EXTERNAL ? value_of(c, used) : NULL;
        if (value && value->kind == VALUE_CONSTANT &&
            (is_vec3(value->type) || (is_coordinate && shader->globals.count == 1)) &&
            !add_anchor(c, op, value))
            return false;
    }
    return true;
}

static bool find_value_anchors(compiler *c, operator_plan *op, const parameter_value *value,
                               bool is_coordinate) {
    for (int i = 0; i < value->component_count; i++)
        if (!find_value_anchors(c, op, &value->components[i], value->is_position))
            return false;
    return value->kind != VALUE_EXPRESSION || find_anchors(c, op, value->shader, is_coordinate);
}

static bool follow_with_value(compiler *c, operator_plan *op, const char *name,
                              parameter_value *value) {
    bool is_position = !is_users(op) && is_vec3(value->type) && mote_has_word(POSITIONS, name);
    if (is_position && value->kind == VALUE_CONSTANT)
        return PUSH(c->memory, c->effect->shifted_inputs, (shifted_input){value->input, NO_INPUT});

    value->is_position = is_position;
    return find_value_anchors(c, op, value, false);
}

static bool reads_scene_origin(const glsl_shader *shader) {
    for (int i = 0; i < shader->globals.count; i++)
        if (shader->globals.items[i]->storage == STORAGE_EXTERNAL &&
            shader->globals.items[i]->handle == HANDLE_ORIGIN)
            return true;
    return false;
}

bool mote_follow_origin(system_plan *plan, operator_plan *op, const definition *defined) {
    compiler *c = plan->compiler;
    if (!sees_shifts(plan, op) || op->list == LIST_EMIT ||
        (is_users(op) && reads_scene_origin(op->shader)))
        return true;

    op->origin = INPUT_ORIGIN;
    if (is_users(op) && !find_anchors(c, op, op->shader, false))
        return false;

    for (int i = 0; i < defined->parameters.count; i++) {
        const parameter *declared = &defined->parameters.items[i];
        parameter_value *value = value_of(c, declared->variable);
        if (value && !follow_with_value(c, op, declared->info.name, value))
            return false;
    }

    // A `height` formula's P is in its shape's own frame.
    for (int i = 0; i < defined->parameters.count; i++) {
        const parameter *declared = &defined->parameters.items[i];
        parameter_value *value = value_of(c, declared->variable);
        if (value && (is_users(op) || !same_text(declared->info.name, "height")))
            value->origin = op->origin;
    }
    return true;
}
