// Writes expressions as WGSL, an operation to a line.
#include "compiler/wgsl/writer.h"

#define FORMAT(...) mote_wgsl_format(w, __VA_ARGS__)
#define LET(...) mote_wgsl_bind(w, "let", FORMAT(__VA_ARGS__))

// What can be read and written. WGSL cannot assign to several components at once.
typedef struct reference {
    const char *text;
    bool is_atomic;
    char swizzle[5]; // empty for all of it
} reference;

static reference reference_to(wgsl_writer *w, const expression *e);

static const char *read_from(wgsl_writer *w, reference from) {
    if (from.is_atomic)
        return LET("atomicLoad(&%s)", from.text);
    return LET("%s%s%s", from.text, from.swizzle[0] ? "." : "", from.swizzle);
}

static void write_to(wgsl_writer *w, reference to, const char *value) {
    if (to.is_atomic)
        mote_string_line(w->text, "atomicStore(&%s, %s);", to.text, value);
    else if (!to.swizzle[0])
        mote_string_line(w->text, "%s = %s;", to.text, value);

    for (int k = 0; to.swizzle[k]; k++)
        mote_string_line(w->text, "%s.%c = %s[%d];", to.text, to.swizzle[k], value, k);
}

static reference swizzled(wgsl_writer *w, const expression *e) {
    reference whole = reference_to(w, e->a);
    if (e->a->type->size == 1)
        return e->type->size == 1
                   ? whole
                   : (reference){.text = LET("vec%d(%s)", e->type->size, read_from(w, whole))};

    reference part = {.text = whole.text};
    for (int k = 0; k < e->type->size; k++)
        part.swizzle[k] = (whole.swizzle[0] ? whole.swizzle : "xyzw")[e->components[k]];
    return e->type->size > 1 ? part : (reference){.text = FORMAT("%s.%s", part.text, part.swizzle)};
}

static reference reference_to(wgsl_writer *w, const expression *e) {
    if (e->kind == EXPRESSION_SWIZZLE)
        return swizzled(w, e);
    if (e->kind == EXPRESSION_FIELD)
        return (reference){.text = FORMAT("%s.m%u", reference_to(w, e->a).text, e->bits)};

    if (e->kind == EXPRESSION_INDEX) {
        reference whole = reference_to(w, e->a);
        const char *text = whole.swizzle[0] ? read_from(w, whole) : whole.text;
        return (reference){FORMAT("%s[%s]", text, mote_wgsl_value(w, e->b)), whole.is_atomic, ""};
    }

    if (e->kind != EXPRESSION_VARIABLE || is_alias(e->variable))
        return (reference){.text = mote_wgsl_value(w, e)};

    const char *name = mote_wgsl_variable(w, e->variable);
    return (reference){e->variable->is_output ? FORMAT("(*%s)", name) : name,
                       is_atomic(e->variable), ""};
}

// A float goes by its bits, which no locale and no rounding can change.
static const char *literal(wgsl_writer *w, const expression *e) {
    if (e->type->scalar == SCALAR_BOOL)
        return e->bits ? "true" : "false";
    if (e->type->scalar == SCALAR_INT)
        return LET("i32(%d)", (int32_t)e->bits);
    return LET(e->type->scalar == SCALAR_UINT ? "%uu" : "bitcast<f32>(0x%xu)", e->bits);
}

const char *mote_wgsl_splat(wgsl_writer *w, const char *value, const glsl_type *type, int size) {
    return type->size == 1 && size > 1 ? FORMAT("vec%d(%s)", size, value) : value;
}

// WGSL cannot divide matrices, or add a scalar to one.
static const char *combine_columns(wgsl_writer *w, const expression *e, const char *a,
                                   const char *b) {
    const char *columns = "";
    for (int k = 0; k < e->type->columns; k++)
        columns =
            FORMAT("%s%s %s %s, ", columns, is_matrix(e->a->type) ? FORMAT("%s[%d]", a, k) : a,
                   e->op->text, is_matrix(e->b->type) ? FORMAT("%s[%d]", b, k) : b);
    return LET("%s(%s)", mote_wgsl_type(w, e->type), columns);
}

// WGSL has no `precise`. But a driver cannot fuse or reorder what passes through an integer.
static const char *opaque(wgsl_writer *w, const char *value, const glsl_type *type) {
    const char *bits = mote_wgsl_type(w, vector_type(SCALAR_UINT, type->size));
    return LET("bitcast<%s>(bitcast<%s>(%s) ^ %s(opaque_zero))", mote_wgsl_type(w, type), bits,
               value, bits);
}

// Of `e`'s operator and operands, given their values.
static const char *combine(wgsl_writer *w, const expression *e, const char *a, const char *b) {
    const glsl_operator *op = e->op;
    int size = e->type->size;
    if (is_matrix(e->type) && op->text[0] != '*')
        return combine_columns(w, e, a, b);
    if (op->family == OPERATOR_EQUALITY && e->a->type->size > 1)
        return LET("%s(%s %s %s)", op->negated ? "any" : "all", a, op->text, b);
    if (op->family == OPERATOR_LOGICAL)
        return LET("%s %s %s", a, op->text[0] == '^' ? "!=" : op->text + 1, b);
    if (op->family == OPERATOR_SHIFT)
        return LET("%s %s %s(%s)", a, op->text, mote_wgsl_type(w, vector_type(SCALAR_UINT, size)),
                   e->b->type->size == 1 ? FORMAT("u32(%s)", b) : b);

    if (op->family == OPERATOR_BITWISE) {
        a = mote_wgsl_splat(w, a, e->a->type, size);
        b = mote_wgsl_splat(w, b, e->b->type, size);
    }
    if (!w->is_precise || e->type->scalar != SCALAR_FLOAT || !is_vector(e->type))
        return LET("%s %s %s", a, op->text, b);

    // NVIDIA's driver takes x / x for 1, even where x is 0.
    if (same_text(op->text, "/"))
        b = opaque(w, b, e->b->type);
    return opaque(w, FORMAT("%s %s %s", a, op->text, b), e->type);
}

// Whether it is cheap and harmless to compute even where its value is not wanted.
static bool is_plain(const expression *e) {
    if (!e)
        return true;
    if (e->kind == EXPRESSION_ASSIGN || e->kind == EXPRESSION_POSTFIX ||
        e->kind == EXPRESSION_INDEX || (e->kind == EXPRESSION_CALL && !e->function->primitive))
        return false;

    for (int i = 0; i < e->arguments.count; i++)
        if (!is_plain(e->arguments.items[i]))
            return false;
    return is_plain(e->a) && is_plain(e->b) && is_plain(e->c);
}

static void assign_value(wgsl_writer *w, const char *name, const expression *e) {
    mote_string_line(w->text, "%s = %s;", name, mote_wgsl_value(w, e));
}

static const char *binary(wgsl_writer *w, const expression *e) {
    const char *a = mote_wgsl_value(w, e->a);
    if (e->op->family != OPERATOR_LOGICAL || e->op->text[0] == '^' || is_plain(e->b))
        return combine(w, e, a, mote_wgsl_value(w, e->b));

    const char *result = mote_wgsl_bind(w, "var", a);
    mote_string_line(w->text, "if %s%s {", e->op->text[0] == '|' ? "!" : "", a);
    assign_value(w, result, e->b);
    mote_string_line(w->text, "}");
    return result;
}

static const char *conditional(wgsl_writer *w, const expression *e) {
    const char *condition = mote_wgsl_value(w, e->a);
    if (is_vector(e->type) && is_plain(e->b) && is_plain(e->c)) {
        const char *chosen = mote_wgsl_value(w, e->b);
        return LET("select(%s, %s, %s)", mote_wgsl_value(w, e->c), chosen, condition);
    }

    const char *result = mote_wgsl_bind(w, "var", FORMAT("%s()", mote_wgsl_type(w, e->type)));
    mote_string_line(w->text, "if %s {", condition);
    assign_value(w, result, e->b);
    mote_string_line(w->text, "} else {");
    assign_value(w, result, e->c);
    mote_string_line(w->text, "}");
    return result;
}

static const char *assignment(wgsl_writer *w, const expression *e) {
    reference target = reference_to(w, e->a);
    const char *value = mote_wgsl_value_for(w, e->b, e->a->variable);
    const char *old = e->op ? read_from(w, target) : "";
    if (e->op)
        value = combine(w, e, old, value);

    write_to(w, target, value);
    return e->kind == EXPRESSION_POSTFIX ? old : value;
}

static const char *component(wgsl_writer *w, const char *value, const glsl_type *type, int k) {
    if (is_matrix(type))
        return FORMAT("%s[%d][%d]", value, k / type->rows, k % type->rows);
    return type->size == 1 ? value : FORMAT("%s[%d]", value, k);
}

// A matrix with a scalar along its diagonal.
static const char *diagonal(wgsl_writer *w, const expression *e) {
    if (e->arguments.items[0]->type->size > 1)
        return mote_wgsl_refuse(w, e->where, "a matrix made of one vector or matrix");

    const char *value = LET("f32(%s)", mote_wgsl_value(w, e->arguments.items[0]));
    const char *parts = "";
    for (int k = 0; k < e->type->size; k++)
        parts = FORMAT("%s%s, ", parts, k / e->type->rows == k % e->type->rows ? value : "0.0");
    return LET("%s(%s)", mote_wgsl_type(w, e->type), parts);
}

static const char *construction(wgsl_writer *w, const expression *e) {
    const glsl_type *type = e->type;
    if (is_matrix(type) && e->arguments.count == 1)
        return diagonal(w, e);

    const char *parts = "";
    for (int i = 0, given = 0; i < e->arguments.count; i++) {
        const glsl_type *from = e->arguments.items[i]->type;
        const char *value = mote_wgsl_value(w, e->arguments.items[i]);
        if (type->kind != TYPE_NUMERIC)
            parts = FORMAT("%s%s, ", parts, value);

        for (int k = 0; type->kind == TYPE_NUMERIC && k < from->size && given++ < type->size; k++)
            parts = FORMAT("%s%s(%s), ", parts, mote_wgsl_type(w, vector_type(type->scalar, 1)),
                           component(w, value, from, k));
    }
    return LET("%s(%s)", mote_wgsl_type(w, type), parts);
}

// An `out` argument is copied through a variable, as GLSL has it. An atomic's is not.
static const char *call(wgsl_writer *w, const expression *e) {
    const function *called = e->function;
    int count = e->arguments.count;
    const char **values = NEW_ARRAY(w->scratch, const char *, count + 1);
    reference *outputs = NEW_ARRAY(w->scratch, reference, count + 1);
    w->text->failed |= !values || !outputs;
    if (w->text->failed)
        return "";

    const char *list = "";
    for (int i = 0; i < count; i++) {
        const expression *given = e->arguments.items[i];
        const glsl_variable *parameter = called->parameters.items[i];
        if (!parameter->is_output) {
            values[i] = mote_wgsl_value(w, given);
            if (!mote_glsl_same_type(given->type, parameter->type))
                values[i] = LET("%s(%s)", mote_wgsl_type(w, parameter->type), values[i]);
        } else if (!called->body && strncmp(called->name, "atomic", strlen("atomic")) == 0) {
            values[i] = reference_to(w, given).text;
        } else {
            outputs[i] = reference_to(w, given);
            values[i] = mote_wgsl_bind(w, "var", read_from(w, outputs[i]));
        }
        list = FORMAT("%s%s%s, ", list, parameter->is_output ? "&" : "", values[i]);
    }

    const char *text = called->is_builtin ? mote_wgsl_builtin(w, called, values) : NULL;
    if (!text)
        text = FORMAT("%s(%s)", mote_wgsl_function(w, called), list);
    if (e->type->kind == TYPE_VOID)
        mote_string_line(w->text, "%s;", text);
    else
        text = mote_wgsl_bind(w, "let", text);

    for (int i = 0; i < count; i++)
        if (outputs[i].text)
            write_to(w, outputs[i], values[i]);
    return text;
}

static const char *unary(wgsl_writer *w, const expression *e) {
    const char *a = mote_wgsl_value(w, e->a);
    if (e->kind == EXPRESSION_NOT)
        return LET("%c%s", e->type->scalar == SCALAR_BOOL ? '!' : '~', a);
    return LET("%s-%s", e->type->scalar == SCALAR_UINT ? "0u " : "", a);
}

const char *mote_wgsl_value_for(wgsl_writer *w, const expression *e, const glsl_variable *target) {
    bool was_precise = w->is_precise;
    w->is_precise |= target && target->is_precise;
    const char *value = mote_wgsl_value(w, e);
    w->is_precise = was_precise;
    return value;
}

const char *mote_wgsl_value(wgsl_writer *w, const expression *e) {
    switch (e->kind) {
    case EXPRESSION_LITERAL:
        return literal(w, e);
    case EXPRESSION_NEGATE:
    case EXPRESSION_NOT:
        return unary(w, e);
    case EXPRESSION_BINARY:
        return binary(w, e);
    case EXPRESSION_CONDITIONAL:
        return conditional(w, e);
    case EXPRESSION_ASSIGN:
    case EXPRESSION_POSTFIX:
        return assignment(w, e);
    case EXPRESSION_SEQUENCE:
        mote_wgsl_value(w, e->a);
        return mote_wgsl_value(w, e->b);
    case EXPRESSION_CONSTRUCT:
        return construction(w, e);
    case EXPRESSION_CALL:
        return call(w, e);
    default: // a variable, or a part of something
        if (e->kind == EXPRESSION_VARIABLE && is_alias(e->variable))
            return mote_wgsl_value(w, e->variable->initializer);
        return read_from(w, reference_to(w, e));
    }
}
