// The syntax tree. The parser leaves it typed, with names resolved and conversions spelled out.
#pragma once

#include "compiler/glsl/glsl.h"

typedef enum operator_class {
    OPERATOR_ARITHMETIC,
    OPERATOR_REMAINDER,
    OPERATOR_BITWISE,
    OPERATOR_SHIFT,
    OPERATOR_ORDER,
    OPERATOR_EQUALITY,
    OPERATOR_LOGICAL,
} operator_class;

typedef struct glsl_operator {
    const char *text;
    const char *assignment; // "+=", or NULL
    int precedence;         // higher binds tighter
    operator_class family;
    ir_op ops[4]; // for each scalar_type
    bool swapped; // a > b is b < a
    bool negated; // a != b is !(a == b)
} glsl_operator;

// The binary operator, or the compound assignment, that is written so; NULL if there is none.
const glsl_operator *mote_glsl_operator(const char *text);
const glsl_operator *mote_glsl_assignment_operator(const char *text);

static inline bool is_matrix_product(const glsl_operator *op, const glsl_type *a,
                                     const glsl_type *b) {
    return op->text[0] == '*' && a->size > 1 && b->size > 1 && (is_matrix(a) || is_matrix(b));
}

typedef enum expression_kind {
    EXPRESSION_LITERAL,     // bits
    EXPRESSION_VARIABLE,    // variable
    EXPRESSION_INPUT,       // TDIn_variable(), or with the row a, or with that and the element b
    EXPRESSION_ANY_INPUT,   // the same, from input c; `arguments` has an INPUT for each that may be
    EXPRESSION_OWN_ROW,     // variable[a], of an attribute
    EXPRESSION_FIELD,       // a.field, which starts at scalar `bits`
    EXPRESSION_SWIZZLE,     // a.components
    EXPRESSION_INDEX,       // a[b]
    EXPRESSION_NEGATE,      // -a
    EXPRESSION_NOT,         // !a, ~a
    EXPRESSION_BINARY,      // a op b
    EXPRESSION_CONDITIONAL, // a ? b : c
    EXPRESSION_ASSIGN,      // a = b, a op= b, ++a
    EXPRESSION_POSTFIX,     // a++, as a op= b with the old value
    EXPRESSION_SEQUENCE,    // a, b
    EXPRESSION_CONSTRUCT,   // type(arguments), and conversions
    EXPRESSION_CALL,        // function(arguments)
} expression_kind;

typedef struct glsl_expression expression;
typedef struct glsl_function function;
typedef struct statement statement;
typedef LIST(expression *) expression_list;

struct glsl_expression {
    expression_kind kind;
    const glsl_type *type;
    source_location where;
    bool is_constant; // it needs no point, and changes nothing

    expression *a;
    expression *b;
    expression *c;
    expression_list arguments;
    glsl_variable *variable;
    const function *function;
    const glsl_operator *op;
    uint32_t bits;
    int components[4];
};

typedef enum statement_kind {
    STATEMENT_BLOCK,       // body, and those after it
    STATEMENT_DECLARATION, // variable
    STATEMENT_EXPRESSION,  // value
    STATEMENT_IF,          // if (value) body else otherwise
    STATEMENT_FOR,         // for (; value; step) body; any part but the body may be NULL
    STATEMENT_DO,          // do body while (value)
    STATEMENT_NEIGHBOURS,  // for (variable : neighbours(value)) body
    STATEMENT_SWITCH,      // switch (value) body; each case is a block, with its label as its value
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN, // value, or NULL
} statement_kind;

struct statement {
    statement_kind kind;
    source_location where;
    statement *next; // in its block

    statement *body;
    statement *otherwise;
    expression *value;
    expression *step;
    glsl_variable *variable;
    int number; // of a loop, among the shader's
};

struct glsl_function {
    const char *name;
    const glsl_type *result;
    LIST(glsl_variable *) parameters;
    source_location where;
    int number; // among the shader's functions
    bool is_builtin;
    bool is_foldable;      // a call with constant arguments is a constant
    expression_list calls; // of the shader's own functions

    // The implementation. Only one is set, and none for a prototype.
    statement *body;
    const struct primitive *primitive;
    bool is_native;
    int native;
};

// The bits of an expression whose `is_constant` is set.
bool mote_glsl_evaluate(const glsl_shader *shader, const expression *constant, arena *memory,
                        effort *total, uint32_t *bits);

// The implementation of a built-in that the library declares without a body; NULL if there is none.
const struct primitive *mote_glsl_primitive(const function *declared);
bool mote_glsl_raises(const function *called);
bool mote_glsl_is_arithmetic(const struct primitive *chosen);
