// Finds the parameters that nothing reads, once all programs are built.
#include "backend/vm/program.h"
#include "effect/planning.h"

// C code reads a solver's and a collider's parameters, and an emitter's `rate` and `count`.
static void find_dead_inputs(const compiler *c, const operator_plan *op, bool *is_dead) {
    if (op->solver || op->collider || op->defined.tables)
        return;

    for (int i = 0; i < op->defined.parameters.count; i++) {
        const parameter *declared = &op->defined.parameters.items[i];
        const glsl_variable *uniform = declared->variable;
        if (!uniform || uniform->handle < FIRST_VALUE_HANDLE ||
            !(uniform->is_used || is_users(op)) || mote_has_word("rate count", declared->info.name))
            continue;

        const parameter_value *value = c->values.items[uniform->handle - FIRST_VALUE_HANDLE];
        for (int k = 0;
             value->kind == VALUE_CONSTANT && is_vector(value->type) && k < value->type->size; k++)
            is_dead[value->input + k] = true;
    }
}

bool mote_find_unused_parameters(compiler *c) {
    mote_effect *effect = c->effect;
    bool *is_dead = NEW_ARRAY(c->scratch, bool, effect->inputs.count);
    if (!is_dead)
        return false;

    for (int i = 0; i < effect->info.system_count; i++)
        for (int k = 0; k < c->plans[i].operators.count; k++)
            find_dead_inputs(c, &c->plans[i].operators.items[k], is_dead);
    for (int i = 0; i < effect->programs.count; i++) {
        const vm_program *program = effect->programs.items[i]->bytecode;
        for (int k = 0; k < program->inputs.count; k++)
            is_dead[program->inputs.items[k].word] = false;
    }

    for (int i = 0; i < c->scene_parameters.count; i++) {
        const parameter_value *value = c->values.items[i];
        const char *name = c->scene_parameters.items[i].name;
        if (c->parameter_is_read[i])
            continue;

        mote_warn(effect->context, mote_node_entry(c->parameter_map, name)->key->where,
                  "nothing reads the parameter \"%s\"", name);
        for (int k = 0; value->kind == VALUE_CONSTANT && k < value->type->size; k++)
            is_dead[value->input + k] = true;
    }

    for (int i = 0; i < effect->parameters.count; i++) {
        live_parameter *live = &effect->parameters.items[i];
        for (int k = 0; k < live->info.count; k++)
            live->info.is_used |= !is_dead[live->input + k];
    }
    return true;
}
