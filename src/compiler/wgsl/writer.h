// The state that the WGSL writer's files share.
//
// Each expression's value gets a `let` of its own. That keeps the order of side effects, turns `?:`
// and `out` parameters into statements, and stops WGSL from refusing an overflow among constants.
#pragma once

#include "compiler/glsl/tree.h"
#include "compiler/wgsl/wgsl.h"

typedef struct wgsl_writer {
    string_builder *text;
    arena *scratch;
    int value_count;
    bool is_precise; // the value that is being written goes into a `precise` variable

    // Those that have been mentioned so far, and so must be declared.
    LIST(const function *) functions;
    LIST(const glsl_type *) structs;
} wgsl_writer;

// names.c. After a failure these return "", and the text has failed.

const char *mote_wgsl_format(wgsl_writer *w, const char *format, ...) PRINTF_LIKE(2);
const char *mote_wgsl_type(wgsl_writer *w, const glsl_type *type);
const char *mote_wgsl_function(wgsl_writer *w, const function *called);
const char *mote_wgsl_variable(wgsl_writer *w, const glsl_variable *variable);
const char *mote_wgsl_refuse(wgsl_writer *w, source_location where, const char *what);

// Writes `let NAME = value;`, or `var`, and returns the name.
const char *mote_wgsl_bind(wgsl_writer *w, const char *keyword, const char *value);

// A global that nothing writes stands for its initialiser, which keeps it uniform to WGSL.
static inline bool is_alias(const glsl_variable *variable) {
    return variable->storage == STORAGE_GLOBAL && variable->initializer &&
           !variable->written_at.source;
}

static inline bool is_atomic(const glsl_variable *variable) {
    return variable->is_shared && variable->type->scalar == SCALAR_UINT &&
           (variable->type->element ? variable->type->element : variable->type)->size == 1;
}

// expression.c

// Writes the statements that compute it, and returns the name of its value.
const char *mote_wgsl_value(wgsl_writer *w, const expression *e);

// The same, for a value that goes into `target`.
const char *mote_wgsl_value_for(wgsl_writer *w, const expression *e, const glsl_variable *target);

// Repeats a scalar to fill a vector of `size`.
const char *mote_wgsl_splat(wgsl_writer *w, const char *value, const glsl_type *type, int size);

// stage.c

void mote_wgsl_entry_point(wgsl_writer *w, const glsl_shader *shader, wgsl_stage stage);

// builtins.c

// The WGSL for a call of a built-in, or NULL if it should call the library's own GLSL.
const char *mote_wgsl_builtin(wgsl_writer *w, const function *called, const char *const *values);
