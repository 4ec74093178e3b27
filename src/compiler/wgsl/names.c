// What types, functions and variables are called in WGSL. A prefix keeps each clear of WGSL's many
// reserved words, and a number stands in for overloading and for scopes.
#include "compiler/wgsl/writer.h"

#include <stdarg.h>
#include <stdio.h>

const char *mote_wgsl_format(wgsl_writer *w, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = NEW_ARRAY(w->scratch, char, size);
    if (text)
        vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);

    w->text->failed |= !text;
    return text ? text : "";
}

const char *mote_wgsl_refuse(wgsl_writer *w, source_location where, const char *what) {
    mote_report(w->scratch->error, MOTE_ERROR_INPUT, where, "%s cannot be written as WGSL", what);
    w->text->failed = true;
    return "";
}

const char *mote_wgsl_bind(wgsl_writer *w, const char *keyword, const char *value) {
    const char *name = mote_wgsl_format(w, "t%d", w->value_count++);
    mote_string_line(w->text, "%s %s = %s;", keyword, name, value);
    return name;
}

static const char *struct_name(wgsl_writer *w, const glsl_type *type) {
    int number = 0;
    while (number < w->structs.count && w->structs.items[number] != type)
        number++;
    if (number == w->structs.count)
        w->text->failed |= !PUSH(w->scratch, w->structs, type);
    return mote_wgsl_format(w, "s%d_%s", number, type->name);
}

const char *mote_wgsl_type(wgsl_writer *w, const glsl_type *type) {
    static const char *const scalars[] = {[SCALAR_FLOAT] = "f32",
                                          [SCALAR_INT] = "i32",
                                          [SCALAR_UINT] = "u32",
                                          [SCALAR_BOOL] = "bool"};

    if (type->kind == TYPE_STRUCT)
        return struct_name(w, type);
    if (type->kind == TYPE_ARRAY)
        return mote_wgsl_format(w, "array<%s, %d>", mote_wgsl_type(w, type->element), type->length);
    if (is_matrix(type))
        return mote_wgsl_format(w, "mat%dx%d<f32>", type->columns, type->rows);
    return type->size == 1 ? scalars[type->scalar]
                           : mote_wgsl_format(w, "vec%d<%s>", type->size, scalars[type->scalar]);
}

const char *mote_wgsl_function(wgsl_writer *w, const function *called) {
    if (!called->body)
        return called->name;

    int known = 0;
    while (known < w->functions.count && w->functions.items[known] != called)
        known++;
    if (known == w->functions.count)
        w->text->failed |= !PUSH(w->scratch, w->functions, called);
    return mote_wgsl_format(w, "f%d_%s", called->number, called->name);
}

const char *mote_wgsl_variable(wgsl_writer *w, const glsl_variable *variable) {
    if (variable->storage == STORAGE_UNIFORM)
        return variable->name;
    return mote_wgsl_format(w, "v%d_%s", variable->number, variable->name);
}
