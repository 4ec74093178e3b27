// Reads what an operator's file declares: its help, its lists and its parameters.
//
// Lines that start with /// describe the file, if they come first, or else the uniform below them.
// They hold help, and then tags:
//
//     @lists NAME...      where the operator can stand
//     @key NAME TYPE HELP a parameter that is no uniform, since C code reads it
//     @solver NAME        the C code that runs before main(); see effect/solver.h, also for @result
//     @tables NAME        the C code that runs at compile time; see effect/assets/tables.h
//     @attribute TYPE NAME   @scratch TYPE NAME   @levels NAME...   see own_attributes.c
//     @unit TEXT   @min N   @above N   @max N   @default TEXT
//     @color   @curve   @direction   @fixed   @choices NAME...
#include "base/embedded.h"
#include "base/number.h"
#include "base/suggest.h"
#include "effect/planning.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define EXTENSION ".glsl"
#define DOC "///"

bool mote_is_operator_file(const source *file) {
    return !strstr(file->name, "/parts/");
}

static size_t name_length(const source *file) {
    return strlen(embedded_name(file)) - strlen(EXTENSION);
}

const source *mote_find_operator_file(const char *name, source_location where, mote_error *error) {
    char nearest[64] = "";
    suggestion search = {.wrong = name};

    for (const source *file = mote_embedded_operators; file->name; file++) {
        char valid[sizeof nearest];
        snprintf(valid, sizeof valid, "%.*s", (int)name_length(file), embedded_name(file));
        if (!mote_is_operator_file(file))
            continue;
        if (same_text(valid, name))
            return file;

        mote_suggest(&search, valid);
        if (search.nearest == valid)
            search.nearest = memcpy(nearest, valid, sizeof nearest);
    }

    (void)FAIL_AT(error, where, "no operator \"%s\"%s", name,
                  search.nearest ? mote_suggestion_hint(&search) : "; `mote ops` lists them");
    return NULL;
}

bool mote_has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = words; *at; at += strcspn(at, " "), at += *at == ' ')
        if (strncmp(at, word, length) == 0 && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool is_doc_line(const char *line) {
    return strncmp(line + strspn(line, " \t"), DOC, strlen(DOC)) == 0;
}

// The /// lines from `first` on, as one line with single spaces.
static char *read_doc(arena *memory, const char *first) {
    const char *end = first;
    while (is_doc_line(end))
        end += strcspn(end, "\n"), end += *end == '\n';

    char *doc = NEW_ARRAY(memory, char, (size_t)(end - first) + 1);
    size_t length = 0;
    for (const char *at = first; doc && at < end; at++) {
        if (at == first || at[-1] == '\n')
            at += strspn(at, " \t") + strlen(DOC);
        bool is_blank = at == end || strchr(" \t\n", *at);
        if (!is_blank || (length > 0 && doc[length - 1] != ' '))
            doc[length++] = (char)(is_blank ? ' ' : *at);
    }
    return doc;
}

static const char *line_start(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

static char *read_doc_above(arena *memory, source_location declaration) {
    const char *text = declaration.source->text;
    const char *first = line_start(text, text + declaration.offset);
    while (first > text && is_doc_line(line_start(text, first - 1)))
        first = line_start(text, first - 1);
    return read_doc(memory, first);
}

// Cuts the text before the first `separator` off `*rest`, without a trailing space.
static char *cut(char **rest, const char *separator) {
    char *piece = *rest;
    char *end = piece + strcspn(piece, separator);
    *rest = end + (*end != 0);
    if (end > piece && end[-1] == ' ')
        end[-1] = 0;
    *end = 0;
    return piece;
}

static bool read_choices(arena *memory, const char *names, parameter *described) {
    LIST(const char *) choices = {0};
    char *rest = mote_arena_text(memory, names, strlen(names));
    while (rest && *rest)
        if (!PUSH(memory, choices, cut(&rest, " ")))
            return false;
    if (!rest || !PUSH(memory, choices, NULL))
        return false;

    described->choices = choices.items;
    described->is_fixed = true;
    described->info.choices = names;
    described->info.type = "choice";
    return true;
}

// A kernel's comments may hold other tools' tags, so unknown ones are passed over.
static bool apply_tag(arena *memory, const char *tag, const char *text, parameter *described) {
    mote_parameter_info *info = &described->info;
    if (same_text(tag, "min") || same_text(tag, "max"))
        mote_scan_double(text, text + strlen(text), tag[1] == 'i' ? &info->min : &info->max);
    if (same_text(tag, "above") && mote_scan_double(text, text + strlen(text), &info->min))
        info->min = info->min == 0 ? FLT_MIN : nextafterf((float)info->min, INFINITY);
    if (same_text(tag, "direction"))
        described->is_direction = true;
    if (same_text(tag, "unit"))
        info->unit = text;
    if (same_text(tag, "default"))
        info->default_value = text;
    if (same_text(tag, "fixed") && is_vector(described->type) && described->type->size == 1)
        described->is_fixed = true;
    if (same_text(tag, "curve") && described->type == mote_glsl_named_type("sampler1D")) {
        described->is_curve = true;
        info->type = "curve";
    }
    if (same_text(tag, "color") && described->type == vector_type(SCALAR_FLOAT, 4)) {
        described->is_color = true;
        info->type = "color";
    }
    return !same_text(tag, "choices") || described->type != vector_type(SCALAR_INT, 1) ||
           read_choices(memory, text, described);
}

static bool define_uniform(arena *memory, glsl_variable *uniform, definition *result) {
    const glsl_type *innermost = uniform->type;
    while (innermost->element)
        innermost = innermost->element;
    if (innermost->kind == TYPE_STRUCT)
        return FAIL_AT(memory->error, uniform->where,
                       "kernels have no uniform structs; declare each field as a uniform");

    char *doc = read_doc_above(memory, uniform->where);
    if (!doc)
        return false;
    if ((result->solver || result->tables) && strstr(doc, "@result"))
        return true;

    parameter described = mote_plain_parameter(uniform->name, uniform->type);
    described.variable = uniform;
    described.default_bits = uniform->default_bits;
    described.info.help = cut(&doc, "@");
    if (uniform->type->kind == TYPE_SAMPLER)
        described.info.type = is_texture(uniform->type) ? "file" : "gradient";

    while (*doc) {
        char *text = cut(&doc, "@");
        const char *tag = cut(&text, " ");
        if (!apply_tag(memory, tag, text, &described))
            return false;
    }
    return PUSH(memory, result->parameters, described);
}

bool mote_define_parameters(arena *memory, glsl_shader *shader, definition *result) {
    result->shader = shader;
    for (int i = 0; i < shader->globals.count; i++) {
        glsl_variable *global = shader->globals.items[i];
        if (global->storage == STORAGE_UNIFORM && !define_uniform(memory, global, result))
            return false;
    }
    return true;
}

static bool read_own_attribute(arena *memory, const char *tag, char *text, definition *result) {
    own_attribute added = {.type = mote_glsl_named_type(cut(&text, " ")),
                           .is_scratch = same_text(tag, "scratch")};
    added.name = cut(&text, " ");
    return PUSH(memory, result->attributes, added);
}

bool mote_read_doc_header(arena *memory, const source *file, definition *result) {
    char *doc = read_doc(memory, file->text);
    if (!doc)
        return false;

    result->help = cut(&doc, "@");
    while (*doc) {
        char *text = cut(&doc, "@");
        const char *tag = cut(&text, " ");
        if (same_text(tag, "lists"))
            result->lists = text;
        if (same_text(tag, "solver"))
            result->solver = text;
        if (same_text(tag, "tables"))
            result->tables = text;
        if (same_text(tag, "levels"))
            result->levels = text;
        if ((same_text(tag, "attribute") || same_text(tag, "scratch")) &&
            !read_own_attribute(memory, tag, text, result))
            return false;
        if (!same_text(tag, "key"))
            continue;

        parameter key = mote_plain_parameter(cut(&text, " "), NULL);
        key.info.type = cut(&text, " ");
        key.info.help = text;
        result->takes_attribute |= same_text(key.info.type, "attribute");
        if (same_text(key.info.type, "input")) {
            result->input_key = key.info.name;
            key.info.type = "name";
        }
        if (!PUSH(memory, result->parameters, key))
            return false;
    }
    return true;
}

bool mote_define_operator_for(const system_plan *plan, const source *file, int attribute_number,
                              const system_plan *input, definition *result) {
    arena *memory = plan->compiler->scratch;
    environment names;
    external_list own = {0};
    *result = (definition){.lists = "", .file = file};
    result->name = mote_arena_text(memory, embedded_name(file), name_length(file));
    if (!result->name || !mote_read_doc_header(memory, file, result) ||
        !mote_expose_own_attributes(plan, result, attribute_number, &own) ||
        (result->input_key && !mote_expose_input(input, 1, &own)) ||
        !mote_make_environment(plan, LIST_UPDATE, true, own, &names))
        return false;

    names.glsl.extra_input_count = result->input_key != NULL;
    glsl_shader *shader = mote_glsl_parse(memory, file, &names.glsl);
    return shader && mote_define_parameters(memory, shader, result);
}

bool mote_define_operator(const system_plan *plan, const source *file, definition *result) {
    return mote_define_operator_for(plan, file, -1, plan, result);
}
