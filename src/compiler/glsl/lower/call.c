// Lowers calls: GLSL functions inline, and native ones as IR calls.
#include "base/embedded.h"
#include "compiler/glsl/lower/lower.h"

static void call_native(lowering *l, const function *called, ir_value *const *arguments,
                        ir_value *result) {
    const glsl_type *type = called->result;
    ir_instruction call = {.op = IR_CALL,
                           .immediate = IR_CALL_IMMEDIATE(called->native, type->size)};
    for (int i = 0; i < called->parameters.count; i++)
        for (int k = 0; k < called->parameters.items[i]->type->size; k++)
            call.operands[call.operand_count++] = arguments[i][k];

    ir_value outputs = mote_ir_add(l->ir, &call);
    for (int k = 0; k < type->size; k++)
        result[k] = mote_ir_with_operand(l->ir, IR_RESULT, type->scalar, k, outputs);
}

// Leaves the final values of `out` parameters in `arguments`.
static void call_inline(lowering *l, const function *called, ir_value *const *arguments,
                        ir_value *result) {
    int slots = l->slots.count;
    ir_value *outer_result = l->result;
    l->result = mote_lower_push(l, &l->slots, called->result->size);
    mote_lower_zero(l, called->result, l->result);

    for (int i = 0; i < called->parameters.count; i++) {
        const glsl_variable *parameter = called->parameters.items[i];
        mote_lower_declaration(l, parameter, parameter->is_input ? arguments[i] : NULL);
    }

    mote_lower_statement(l, called->body);
    l->slots.values[SLOT_RETURNED] = IR_FALSE;

    for (int i = 0; i < called->parameters.count; i++) {
        const glsl_variable *parameter = called->parameters.items[i];
        copy_values(arguments[i], l->variables[parameter->number], parameter->type->size);
    }
    copy_values(result, l->result, called->result->size);
    l->result = outer_result;
    l->slots.count = slots;
}

ir_value *mote_lower_function(lowering *l, const function *called, ir_value *const *arguments) {
    ir_value *result = temporary(l, called->result->size);
    if (l->ir->failed)
        return result;

    if (called->body)
        call_inline(l, called, arguments, result);
    else if (called->is_native)
        call_native(l, called, arguments, result);
    else
        mote_lower_primitive(l, called, arguments, result);
    return result;
}

static void convert_all(lowering *l, ir_value *values, const glsl_type *from, const glsl_type *to) {
    for (int i = 0; i < from->size && from->kind == TYPE_NUMERIC; i++)
        values[i] = mote_lower_conversion(l->ir, values[i], from->scalar, to->scalar);
}

static bool is_in_library(source_location where) {
    for (const source *file = mote_embedded_library; file->name; file++)
        if (where.source == file)
            return true;
    return false;
}

ir_value *mote_lower_call(lowering *l, const expression *node) {
    const function *called = node->function;
    int count = node->arguments.count;
    ir_value **arguments = NEW_ARRAY(l->ir->memory, ir_value *, count);
    reference *targets = NEW_ARRAY(l->ir->memory, reference, count);
    l->ir->failed |= !arguments || !targets;

    if (!called->body && !called->is_native && !called->primitive)
        mote_lower_fail(l, node->where, "\"%s\" is declared but never defined", called->name);
    if (!arguments || !targets || l->ir->failed)
        return temporary(l, node->type->size);

    for (int i = 0; i < count; i++) {
        targets[i] = mote_lower_reference(l, node->arguments.items[i]);
        arguments[i] = mote_lower_read(l, targets[i]);
        convert_all(l, arguments[i], node->arguments.items[i]->type,
                    called->parameters.items[i]->type);
    }

    source_location caller = l->ir->where;
    if (!is_in_library(node->where))
        l->ir->where = node->where;
    ir_value *result = mote_lower_function(l, called, arguments);
    l->ir->where = caller;

    for (int i = 0; i < count; i++) {
        const glsl_variable *parameter = called->parameters.items[i];
        if (parameter->is_output) {
            convert_all(l, arguments[i], parameter->type, node->arguments.items[i]->type);
            mote_lower_write(l, targets[i], arguments[i]);
        }
    }
    return result;
}
