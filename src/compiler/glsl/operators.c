// GLSL's binary operators: how they bind, and the IR operation for each scalar type.
#include "compiler/glsl/tree.h"

#define FOR_ALL(op) \
    { op, op, op, op }
#define BY_TYPE(real, integer, natural) \
    { real, integer, natural, natural }

// clang-format off
static const glsl_operator operators[] = {
    {"*",  "*=",  11, OPERATOR_ARITHMETIC, BY_TYPE(IR_MULTIPLY, IR_INT_MULTIPLY, IR_INT_MULTIPLY), false, false},
    {"/",  "/=",  11, OPERATOR_ARITHMETIC, BY_TYPE(IR_DIVIDE, IR_INT_DIVIDE, IR_UINT_DIVIDE),      false, false},
    {"%",  "%=",  11, OPERATOR_REMAINDER,  BY_TYPE(IR_DIVIDE, IR_INT_DIVIDE, IR_UINT_DIVIDE),      false, false},
    {"+",  "+=",  10, OPERATOR_ARITHMETIC, BY_TYPE(IR_ADD, IR_INT_ADD, IR_INT_ADD),                false, false},
    {"-",  "-=",  10, OPERATOR_ARITHMETIC, BY_TYPE(IR_SUBTRACT, IR_INT_SUBTRACT, IR_INT_SUBTRACT), false, false},
    {"<<", "<<=", 9,  OPERATOR_SHIFT,      FOR_ALL(IR_SHIFT_LEFT),                                 false, false},
    {">>", ">>=", 9,  OPERATOR_SHIFT,      BY_TYPE(IR_SHIFT_RIGHT, IR_SHIFT_SIGNED, IR_SHIFT_RIGHT), false, false},
    {"<",  NULL,  8,  OPERATOR_ORDER,      BY_TYPE(IR_LESS, IR_INT_LESS, IR_UINT_LESS),            false, false},
    {">",  NULL,  8,  OPERATOR_ORDER,      BY_TYPE(IR_LESS, IR_INT_LESS, IR_UINT_LESS),            true,  false},
    {"<=", NULL,  8,  OPERATOR_ORDER,      BY_TYPE(IR_LESS, IR_INT_LESS, IR_UINT_LESS),            true,  true},
    {">=", NULL,  8,  OPERATOR_ORDER,      BY_TYPE(IR_LESS, IR_INT_LESS, IR_UINT_LESS),            false, true},
    {"==", NULL,  7,  OPERATOR_EQUALITY,   BY_TYPE(IR_EQUAL, IR_INT_EQUAL, IR_INT_EQUAL),          false, false},
    {"!=", NULL,  7,  OPERATOR_EQUALITY,   BY_TYPE(IR_EQUAL, IR_INT_EQUAL, IR_INT_EQUAL),          false, true},
    {"&",  "&=",  6,  OPERATOR_BITWISE,    FOR_ALL(IR_AND),                                        false, false},
    {"^",  "^=",  5,  OPERATOR_BITWISE,    FOR_ALL(IR_XOR),                                        false, false},
    {"|",  "|=",  4,  OPERATOR_BITWISE,    FOR_ALL(IR_OR),                                         false, false},
    {"&&", NULL,  3,  OPERATOR_LOGICAL,    FOR_ALL(IR_AND),                                        false, false},
    {"^^", NULL,  2,  OPERATOR_LOGICAL,    FOR_ALL(IR_XOR),                                        false, false},
    {"||", NULL,  1,  OPERATOR_LOGICAL,    FOR_ALL(IR_OR),                                         false, false},
};
// clang-format on

const glsl_operator *mote_glsl_operator(const char *text) {
    for (int i = 0; i < COUNT_OF(operators); i++)
        if (same_text(text, operators[i].text))
            return &operators[i];
    return NULL;
}

const glsl_operator *mote_glsl_assignment_operator(const char *text) {
    for (int i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].assignment && same_text(text, operators[i].assignment))
            return &operators[i];
    return NULL;
}
