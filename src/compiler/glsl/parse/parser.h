// The parser's state, and the functions that this folder's files share.
//
// A function that fails reports to the arena's error and returns NULL or false. Those that build
// nodes accept a NULL for any node, and pass the failure on.
#pragma once

#include "base/suggest.h"
#include "compiler/glsl/preprocess/token.h"
#include "compiler/glsl/tree.h"

#define MAX_PARAMETERS 63 // of a function: a bit for each, in choosing among overloads

// A name in scope. One of the three is set.
typedef struct symbol {
    const char *name;
    struct symbol *previous;
    int scope;
    glsl_variable *variable;
    const glsl_type *type;
    function *function;
} symbol;

// A declaration in the library of built-in functions, which is parsed when first called for.
typedef struct library_entry {
    const token *start;
    int native; // its index in the table of native functions, or -1
    bool is_loaded;
} library_entry;

// The parser's position and scope, which are saved while a built-in is parsed.
typedef struct parser_position {
    const token *next;
    symbol *symbols;
    int scope;
    function *function;
    int loops; // that enclose the current token
    int switches;
    bool has_returned;
    bool in_library;
    int variant; // what genType and its like stand for
} parser_position;

typedef struct parser {
    arena *memory;
    arena library_tokens; // freed when parsing ends
    const glsl_environment *environment;
    glsl_shader *shader;
    parser_position at;
    int nesting;
    bool is_lone_expression;
    LIST(library_entry) library;
    bool *indexed; // for each of the library's texts, and then each native function
    LIST(function *) builtins;
    const glsl_type *dimensions; // uint[cTDDimSize]
} parser;

// As PARSE_ERROR, but evaluates to NULL.
#define PARSE_ERROR_NULL(p, where, ...) \
    (mote_report((p)->memory->error, MOTE_ERROR_INPUT, where, __VA_ARGS__), NULL)

// Adds a search to the compile effort. The limit is checked at the next node or name.
static inline void count_search(const parser *p, int64_t comparisons) {
    p->environment->effort->spent += comparisons * EFFORT_COMPARISON;
}

static inline bool spend_node(const parser *p, source_location where) {
    return mote_spend_effort(p->environment->effort, EFFORT_NODE, where);
}

static inline bool peek(const parser *p, const char *text) {
    return token_is(p->at.next, text);
}

static inline bool accept(parser *p, const char *text) {
    bool found = peek(p, text);
    p->at.next += found;
    return found;
}

// After a "(": takes ")" or "void )".
static inline bool accept_empty_list(parser *p) {
    p->at.next += peek(p, "void") && token_is(p->at.next + 1, ")");
    return accept(p, ")");
}

// parser.c: tokens and names

bool mote_glsl_expect(parser *p, const char *text);
bool mote_glsl_unexpected(parser *p, const char *wanted);
const token *mote_glsl_expect_name(parser *p);

// Call these around each recursive rule, to limit its depth.
bool mote_glsl_enter(parser *p);
void *mote_glsl_leave(parser *p, void *result);

const symbol *mote_glsl_find(const parser *p, const char *name);
bool mote_glsl_declare(parser *p, const token *name, symbol meaning);
glsl_variable *mote_glsl_new_variable(parser *p, const char *name, const glsl_type *type,
                                      source_location where);

// Each returns NULL, with no error, if there is no such name.
const glsl_type *mote_glsl_find_type(const parser *p, const char *name);
const glsl_external *mote_glsl_find_external(const parser *p, const char *name);

glsl_variable *mote_glsl_use_external(parser *p, const glsl_external *external,
                                      source_location where);

// Reports an undeclared name, and suggests the nearest declared one. Always false.
bool mote_glsl_unknown_name(parser *p, const token *name, const char *expected);

// unsupported.c

// Reports an error if the name is a feature that kernels do not support.
bool mote_glsl_check_supported(parser *p, const token *name);

// recursion.c

bool mote_glsl_check_recursion(parser *p);

// declaration.c

// Reports an error if `size` scalars are too many for one value.
bool mote_glsl_check_size(parser *p, source_location where, int64_t size);

bool mote_glsl_starts_declaration(const parser *p);
const glsl_type *mote_glsl_parse_type(parser *p);

// Links a statement for each variable at `*end`, and advances `*end`.
bool mote_glsl_parse_local(parser *p, statement ***end);
bool mote_glsl_parse_global(parser *p);
function *mote_glsl_parse_builtin(parser *p);

// statement.c

// The statements up to a closing brace, in the scope that is open.
statement *mote_glsl_parse_body(parser *p);

// Links a declaration or a statement at `*end`, and advances `*end`.
bool mote_glsl_parse_item(parser *p, statement ***end);

// switch.c

statement *mote_glsl_parse_switch(parser *p);

// attribute.c

// The length of "TDIn_" or its like, if the name starts so; else 0.
size_t mote_glsl_input_prefix(const token *name);
bool mote_glsl_read_input_number(parser *p, const expression *given, int *input);
expression *mote_glsl_read_input(parser *p, const token *name, expression_list arguments);

// An attribute's `.length()`. In TouchDesigner an attribute is an array of all the points' values.
expression *mote_glsl_count_points(parser *p, source_location where);

// Parses a name that the shader has not declared: one of the host's, or an error.
expression *mote_glsl_parse_external(parser *p, const token *name);

// expression.c

expression *mote_glsl_parse_sequence(parser *p);
expression *mote_glsl_parse_assignment(parser *p);

// check.c: expression nodes, with their types checked

expression *mote_glsl_node(parser *p, expression node);
expression *mote_glsl_literal(parser *p, source_location where, scalar_type type, uint32_t bits);
expression *mote_glsl_convert(parser *p, expression *value, const glsl_type *type);
expression *mote_glsl_unary(parser *p, const token *sign, expression *a);
expression *mote_glsl_binary(parser *p, source_location where, const glsl_operator *op,
                             expression *a, expression *b);
expression *mote_glsl_conditional(parser *p, source_location where, expression *a, expression *b,
                                  expression *c);
expression *mote_glsl_assign(parser *p, source_location where, const glsl_operator *op,
                             expression *a, expression *b);
expression *mote_glsl_member(parser *p, expression *a, const token *name);
expression *mote_glsl_index(parser *p, expression *a, expression *b);
bool mote_glsl_check_target(parser *p, const expression *target);
bool mote_glsl_constant_integer(parser *p, const expression *value, int64_t *integer);

// call.c

expression *mote_glsl_construct(parser *p, source_location where, const glsl_type *type,
                                expression_list arguments);
expression *mote_glsl_call(parser *p, const token *name, expression_list arguments);
bool mote_glsl_same_parameters(const function *a, const function *b);

// library.c

// Adds the built-ins of that name to `builtins`.
bool mote_glsl_load_builtins(parser *p, const char *name);
bool mote_glsl_suggest_builtins(parser *p, suggestion *search);
const glsl_type *mote_glsl_generic_type(const char *name, int variant);

// Names that start with _ are for the library and the built-in operators alone.
bool mote_glsl_builtin_is_visible(const parser *p, const token *name);
