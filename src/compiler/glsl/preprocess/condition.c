// Evaluates the expressions of #if, on 32-bit integers.
#include "compiler/glsl/preprocess/preprocessor.h"
#include "compiler/glsl/tree.h"

typedef struct evaluator {
    preprocessor *p;
    token_span rest;
    source_location where; // of the directive
    int skipped;           // above 0 on the side of && or || that does not count
} evaluator;

static bool evaluate(evaluator *e, int min_precedence, int32_t *value);

static bool unexpected(evaluator *e, const char *wanted) {
    if (e->rest.at == e->rest.end)
        return PARSE_ERROR(e->p, e->where, "expected %s, but the line ends", wanted);
    return PARSE_ERROR(e->p, e->rest.at->where, "expected %s, not \"%s\"", wanted,
                       e->rest.at->text);
}

static bool skip(token_span *span, const char *text) {
    bool found = starts_with(*span, text);
    span->at += found;
    return found;
}

// atom = integer | name, where a name that is no macro counts as 0
static bool evaluate_atom(evaluator *e, int32_t *value) {
    const token *atom = e->rest.at;
    scalar_type type = SCALAR_INT;
    uint32_t bits = 0;
    if (atom == e->rest.end || (atom->kind != TOKEN_NAME && atom->kind != TOKEN_NUMBER))
        return unexpected(e, "an integer");
    if (atom->kind == TOKEN_NUMBER && !mote_glsl_number(atom, &type, &bits, e->p->memory->error))
        return false;
    if (type == SCALAR_FLOAT)
        return unexpected(e, "an integer");

    e->rest.at++;
    *value = (int32_t)bits;
    return true;
}

// operand = ("+" | "-" | "~" | "!") operand | "(" expression ")" | atom
static bool evaluate_operand(evaluator *e, int32_t *value) {
    const token *first = e->rest.at;
    if (skip(&e->rest, "("))
        return evaluate(e, 0, value) && (skip(&e->rest, ")") || unexpected(e, "\")\""));
    if (!skip(&e->rest, "+") && !skip(&e->rest, "-") && !skip(&e->rest, "~") &&
        !skip(&e->rest, "!"))
        return evaluate_atom(e, value);
    if (!evaluate(e, INT32_MAX, value))
        return false;

    char sign = first->text[0];
    if (sign != '+')
        *value = sign == '-' ? (int32_t)(0u - (uint32_t)*value) : sign == '~' ? ~*value : !*value;
    return true;
}

// In 64 bits, where nothing overflows.
static int64_t apply(const glsl_operator *op, int64_t a, int64_t b) {
    if (op->family == OPERATOR_LOGICAL) {
        a = a != 0;
        b = b != 0;
    }

    switch (op->ops[SCALAR_INT]) {
    case IR_INT_MULTIPLY:
        return a * b;
    case IR_INT_DIVIDE:
        return op->family == OPERATOR_REMAINDER ? a % b : a / b;
    case IR_INT_ADD:
        return a + b;
    case IR_INT_SUBTRACT:
        return a - b;
    case IR_SHIFT_LEFT:
        return (uint32_t)a << (b & 31);
    case IR_SHIFT_SIGNED:
        return a >> (b & 31);
    case IR_INT_LESS:
        return (op->swapped ? b < a : a < b) != op->negated;
    case IR_INT_EQUAL:
        return (a == b) != op->negated;
    case IR_AND:
        return a & b;
    case IR_OR:
        return a | b;
    default:
        return a ^ b;
    }
}

// expression = operand (operator operand)*, by precedence
static bool evaluate_operators(evaluator *e, int min_precedence, int32_t *value) {
    while (e->rest.at < e->rest.end) {
        const token *sign = e->rest.at;
        const glsl_operator *op = mote_glsl_operator(sign->text);
        if (!op || op->precedence < min_precedence)
            break;

        int32_t right = 0;
        bool is_decided = token_is(sign, *value ? "||" : "&&");
        e->rest.at++;
        e->skipped += is_decided;
        if (!evaluate(e, op->precedence + 1, &right))
            return false;
        e->skipped -= is_decided;

        if (right != 0 || op->ops[SCALAR_INT] != IR_INT_DIVIDE)
            *value = (int32_t)apply(op, *value, right);
        else if (!e->skipped)
            return PARSE_ERROR(e->p, sign->where, "this divides by 0");
    }
    return true;
}

static bool evaluate(evaluator *e, int min_precedence, int32_t *value) {
    if (e->p->nesting == MAX_NESTING)
        return LIMIT_ERROR(e->p, e->where, "this nests more than %d deep", MAX_NESTING);

    e->p->nesting++;
    bool evaluated = evaluate_operand(e, value) && evaluate_operators(e, min_precedence, value);
    e->p->nesting--;
    return evaluated;
}

// defined = "defined" (name | "(" name ")")
static bool replace_defined(preprocessor *p, token_span line, token_list *replaced) {
    while (line.at < line.end) {
        token next = *line.at++;
        if (token_is(&next, "defined")) {
            bool has_brackets = skip(&line, "(");
            const token *name = starts_with_name(line) ? line.at++ : NULL;
            if (!name || (has_brackets && !skip(&line, ")")))
                return PARSE_ERROR(p, next.where, "expected defined NAME, or defined(NAME)");

            next.kind = TOKEN_NUMBER;
            next.text = mote_glsl_find_macro(p, name->text) ? "1" : "0";
        }
        if (!mote_glsl_count_tokens(p, 0, next.where) || !PUSH(p->memory, *replaced, next))
            return false;
    }
    return true;
}

bool mote_glsl_condition(preprocessor *p, token_span line, int32_t *value) {
    token_list replaced = {0};
    token_list expanded = {0};
    if (!replace_defined(p, line, &replaced) || !mote_glsl_expand(p, span_of(replaced), &expanded))
        return false;

    evaluator e = {.p = p, .rest = span_of(expanded), .where = line.at[-1].where};
    if (expanded.count == 0)
        return unexpected(&e, "an integer");
    return evaluate(&e, 0, value) && (e.rest.at == e.rest.end || unexpected(&e, "an operator"));
}
