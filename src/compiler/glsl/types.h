// GLSL's types. A value of any of them is a flat run of scalars; matrices go column by column.
#pragma once

#include "base/memory.h"
#include "data/table.h"

#define GLSL_MAX_TYPE_SIZE 4096 // scalars

typedef enum type_kind {
    TYPE_VOID,
    TYPE_NUMERIC, // scalars, vectors and matrices, of bool too
    TYPE_SAMPLER, // one scalar: a constant that means something to the host
    TYPE_ARRAY,
    TYPE_STRUCT,
} type_kind;

typedef struct glsl_type glsl_type;

typedef struct glsl_field {
    const char *name;
    const glsl_type *type;
    int offset;
} glsl_field;

struct glsl_type {
    const char *name;
    type_kind kind;
    int size;  // in scalars
    int depth; // of arrays and structs, one inside another

    scalar_type scalar;
    int rows; // of a sampler, its axes
    int columns;

    int length; // of an array; 0 until its initialiser says
    const glsl_type *element;

    LIST(glsl_field) fields;
};

// The built-in types: each in turn until NULL, by name (or NULL), and by shape.
const glsl_type *mote_glsl_builtin_type(int index);
const glsl_type *mote_glsl_named_type(const char *name);
const glsl_type *mote_glsl_shaped_type(scalar_type scalar, int rows, int columns);

const glsl_type *mote_glsl_array_type(arena *memory, const glsl_type *element, int length);

bool mote_glsl_same_type(const glsl_type *a, const glsl_type *b);

// Whether `from` is `to`, or converts to it without a constructor.
bool mote_glsl_converts(const glsl_type *from, const glsl_type *to);

// The type of the scalar at an offset into a value.
scalar_type mote_glsl_scalar_at(const glsl_type *type, int offset);

// What indexing gives; NULL if the type cannot be indexed.
const glsl_type *mote_glsl_indexed_type(const glsl_type *type);

static inline const glsl_type *vector_type(scalar_type scalar, int size) {
    return mote_glsl_shaped_type(scalar, size, 1);
}

static inline bool is_matrix(const glsl_type *type) {
    return type->kind == TYPE_NUMERIC && type->columns > 1;
}

static inline bool is_texture(const glsl_type *type) {
    return type->kind == TYPE_SAMPLER && type->rows > 1;
}

// Scalars count as vectors of one.
static inline bool is_vector(const glsl_type *type) {
    return type->kind == TYPE_NUMERIC && type->columns == 1;
}

static inline bool is_integer(const glsl_type *type) {
    return type->kind == TYPE_NUMERIC &&
           (type->scalar == SCALAR_INT || type->scalar == SCALAR_UINT);
}
