// GLSL's types, and the conversions between them.
#include "compiler/glsl/types.h"

#include <stdio.h>

#define NUMERIC(type_name, of, row_count, column_count)                                \
    {                                                                                  \
        .name = type_name, .kind = TYPE_NUMERIC, .size = (row_count) * (column_count), \
        .scalar = of, .rows = row_count, .columns = column_count                       \
    }
#define VECTORS(type_name, prefix, of)                              \
    NUMERIC(type_name, of, 1, 1), NUMERIC(prefix "vec2", of, 2, 1), \
        NUMERIC(prefix "vec3", of, 3, 1), NUMERIC(prefix "vec4", of, 4, 1)
#define MATRIX(type_name, columns, rows) NUMERIC(type_name, SCALAR_FLOAT, rows, columns)
#define SAMPLER(type_name, axes) \
    { .name = type_name, .kind = TYPE_SAMPLER, .size = 1, .scalar = SCALAR_INT, .rows = axes }

#define FIRST_MATRIX 16

// mote_glsl_shaped_type relies on this order.
static const glsl_type builtins[] = {
    VECTORS("float", "", SCALAR_FLOAT),
    VECTORS("int", "i", SCALAR_INT),
    VECTORS("uint", "u", SCALAR_UINT),
    VECTORS("bool", "b", SCALAR_BOOL),
    MATRIX("mat2", 2, 2),
    MATRIX("mat2x3", 2, 3),
    MATRIX("mat2x4", 2, 4),
    MATRIX("mat3x2", 3, 2),
    MATRIX("mat3", 3, 3),
    MATRIX("mat3x4", 3, 4),
    MATRIX("mat4x2", 4, 2),
    MATRIX("mat4x3", 4, 3),
    MATRIX("mat4", 4, 4),
    {.name = "void", .kind = TYPE_VOID},
    SAMPLER("sampler1D", 1),
    SAMPLER("sampler2D", 2),
    SAMPLER("sampler3D", 3),
};

const glsl_type *mote_glsl_builtin_type(int index) {
    return index < COUNT_OF(builtins) ? &builtins[index] : NULL;
}

const glsl_type *mote_glsl_shaped_type(scalar_type scalar, int rows, int columns) {
    if (columns == 1)
        return &builtins[4 * (int)scalar + rows - 1];
    return &builtins[FIRST_MATRIX + 3 * (columns - 2) + rows - 2];
}

const glsl_type *mote_glsl_named_type(const char *name) {
    static const char *const squares[] = {"mat2x2", "mat3x3", "mat4x4"};
    for (int i = 0; i < COUNT_OF(squares); i++)
        if (same_text(name, squares[i]))
            return mote_glsl_shaped_type(SCALAR_FLOAT, i + 2, i + 2);

    for (int i = 0; i < COUNT_OF(builtins); i++)
        if (name[0] == builtins[i].name[0] && same_text(name, builtins[i].name))
            return &builtins[i];
    return NULL;
}

const glsl_type *mote_glsl_array_type(arena *memory, const glsl_type *element, int length) {
    size_t size = strlen(element->name) + 16;
    char *name = NEW_ARRAY(memory, char, size);
    glsl_type *array = NEW(memory, glsl_type);
    if (!name || !array)
        return NULL;

    // The outermost length is written first: three float[2] are a float[3][2].
    int stem = (int)strcspn(element->name, "[");
    snprintf(name, size, "%.*s[%.0d]%s", stem, element->name, length, element->name + stem);
    *array = (glsl_type){.name = name,
                         .kind = TYPE_ARRAY,
                         .size = element->size * length,
                         .depth = element->depth + 1,
                         .scalar = element->scalar,
                         .element = element,
                         .length = length};
    return array;
}

bool mote_glsl_same_type(const glsl_type *a, const glsl_type *b) {
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY)
        return a->length == b->length && mote_glsl_same_type(a->element, b->element);
    return a == b;
}

bool mote_glsl_converts(const glsl_type *from, const glsl_type *to) {
    if (mote_glsl_same_type(from, to))
        return true;
    if (!is_integer(from) || !is_vector(to) || from->size != to->size)
        return false;
    return to->scalar == SCALAR_FLOAT || to->scalar == SCALAR_UINT;
}

scalar_type mote_glsl_scalar_at(const glsl_type *type, int offset) {
    if (type->kind == TYPE_ARRAY)
        return mote_glsl_scalar_at(type->element, offset % type->element->size);

    if (type->kind != TYPE_STRUCT)
        return type->scalar;

    // The last field that starts at or before the offset.
    const glsl_field *field = type->fields.items;
    for (int left = type->fields.count; left > 1; left -= left / 2)
        if (field[left / 2].offset <= offset)
            field += left / 2;
    return mote_glsl_scalar_at(field->type, offset - field->offset);
}

const glsl_type *mote_glsl_indexed_type(const glsl_type *type) {
    if (is_matrix(type))
        return vector_type(type->scalar, type->rows);
    if (is_vector(type) && type->size > 1)
        return vector_type(type->scalar, 1);
    return type->element;
}
