// Puts a shader's text together from the embedded files.
#include "device/shader_text.h"

#include "base/embedded.h"
#include "device/api.h"
#include "effect/planning.h"

#include <stdio.h>
#include <stdlib.h>

#define INCLUDE "#include \""
#define UNIFORM "uniform "
#define SAMPLER "uniform sampler2D"

typedef struct assembly {
    string_builder text;
    LIST(const source *) included;
    int argument_words;
    sampler_list samplers;
} assembly;

// Its name is `length` bytes of `name`. A shader may also include the operators' parts.
static const source *search(const char *name, size_t length) {
    for (const source *file = mote_embedded_shaders; file->name; file++) {
        const char *own = embedded_name(file);
        if (strncmp(own, name, length) == 0 && !own[length])
            return file;
    }

    char part[64];
    snprintf(part, sizeof part, "%.*s", (int)length, name);
    return mote_find_part(part);
}

const source *mote_find_shader(const char *name) {
    return search(name, strlen(name));
}

// With no such file, the text fails.
static const source *find_file(string_builder *text, const char *name, size_t length) {
    const source *file = search(name, length);
    if (file)
        return file;

    text->failed = !FAIL(text->memory->error, MOTE_ERROR_ARGUMENT, "there is no shader \"%.*s\"",
                         (int)length, name);
    return NULL;
}

static void include(assembly *a, const char *name);

// Writes the next words of the arguments as a scalar or a vector of the type.
static void write_argument(assembly *a, const char *type, int type_length) {
    int components = type[type_length - 1] == 't' ? 1 : type[type_length - 1] - '0';
    mote_string_print(&a->text, "%.*s(", type_length, type);
    for (int k = 0; k < components; k++, a->argument_words++)
        mote_string_print(&a->text, "%s(arguments[%d].%c)%s",
                          *type == 'f' || *type == 'v' ? "uintBitsToFloat" : "",
                          a->argument_words / 4, "xyzw"[a->argument_words % 4],
                          k + 1 < components ? ", " : ")");
}

// Turns uniforms into globals that are read from one array, which a single call can set. Returns
// the end of the declaration.
//
// declaration: TYPE NAME [ "[" COUNT "]" ] { "," NAME [ "[" COUNT "]" ] } ";"
static const char *declare_arguments(assembly *a, const char *type) {
    int type_length = (int)strcspn(type, " ");
    const char *at = type + type_length;
    for (; *at && *at != ';'; at += strcspn(at, ",;")) {
        at += strspn(at, ", \n");
        const char *after_name = at + strcspn(at, "[,;");
        int count = *after_name == '[' ? (int)strtol(after_name + 1, NULL, 10) : 0;
        mote_string_print(&a->text, "%.*s %.*s = ", type_length, type, (int)strcspn(at, ",;"), at);
        if (count > 0)
            mote_string_print(&a->text, "%.*s[](", type_length, type);
        for (int i = 0; i < MAX(count, 1); i++) {
            write_argument(a, type, type_length);
            mote_string_print(&a->text, "%s", i + 1 < count ? ", " : count > 0 ? "); " : "; ");
        }
    }
    return at;
}

// Lists it, and leaves the declaration to the API's macro. `rest` follows the word "sampler2D".
static void declare_sampler(assembly *a, const char *rest) {
    if (a->samplers.count == GPU_MAX_TEXTURES) {
        a->text.failed = !FAIL(a->text.memory->error, MOTE_ERROR_LIMIT,
                               "a shader can have at most %d textures", GPU_MAX_TEXTURES);
        return;
    }

    shader_sampler *added = &a->samplers.items[a->samplers.count++];
    int suffix = (int)strcspn(rest, " ");
    const char *name = rest + suffix + 1;
    added->kind = *rest == 'M'   ? SAMPLER_MULTISAMPLED
                  : *rest == 'A' ? SAMPLER_ARRAY
                                 : SAMPLER_PLAIN;
    snprintf(added->name, sizeof added->name, "%.*s", (int)strcspn(name, ";"), name);
    mote_string_print(&a->text, "SAMPLER(sampler2D%.*s, %s)", suffix, rest, added->name);
}

static void expand(assembly *a, const char *lines) {
    while (*lines && !a->text.failed) {
        if (strncmp(lines, INCLUDE, strlen(INCLUDE)) == 0)
            include(a, lines + strlen(INCLUDE));
        else if (strncmp(lines, SAMPLER, strlen(SAMPLER)) == 0)
            declare_sampler(a, lines + strlen(SAMPLER));
        else if (strncmp(lines, UNIFORM, strlen(UNIFORM)) == 0)
            lines = declare_arguments(a, lines + strlen(UNIFORM));
        else
            mote_string_append(&a->text, lines, strcspn(lines, "\n"));
        string_newline(&a->text);

        lines += strcspn(lines, "\n");
        lines += *lines != 0;
    }
}

// The name may end at a quote.
static void include(assembly *a, const char *name) {
    const source *file = find_file(&a->text, name, strcspn(name, "\"\n"));
    for (int i = 0; i < a->included.count; i++)
        if (a->included.items[i] == file)
            return;

    if (file && PUSH(a->text.memory, a->included, file))
        expand(a, file->text);
    else
        a->text.failed = true;
}

static void define_argument_vectors(assembly *a, size_t argument_size) {
    mote_string_line(&a->text, "\n#define ARGUMENT_VECTORS %zu",
                     DIVIDE_UP(MAX(argument_size, 1), 16));
}

static const char *finish(assembly *a, const char *name, size_t argument_size) {
    if (!a->text.failed &&
        (4 * (size_t)a->argument_words != argument_size || a->argument_words > GPU_MAX_ARGUMENTS))
        a->text.failed = !FAIL(a->text.memory->error, MOTE_ERROR_ARGUMENT,
                               "%s has %d bytes of uniforms, and is given %zu of at most %d",
                               name ? name : "a shader", 4 * a->argument_words, argument_size,
                               4 * GPU_MAX_ARGUMENTS);
    return a->text.failed ? NULL : a->text.bytes;
}

const char *mote_gpu_shader_text(arena *memory, const gpu_heap *heap, const char *text,
                                 const char *name, size_t argument_size) {
    assembly a = {.text = {.memory = memory}};
    mote_string_print(&a.text, "#version 430 core\n#define BANK_COUNT %d", heap->bank_count);
    define_argument_vectors(&a, argument_size);

    expand(&a, heap->gl->api->banks);
    include(&a, "heap.glsl");
    expand(&a, text);
    if (name)
        include(&a, name);
    return finish(&a, name, argument_size);
}

const char *mote_gpu_stages_text(arena *memory, const char *preamble, const char *definitions,
                                 const char *name, size_t argument_size, sampler_list *samplers) {
    assembly a = {.text = {.memory = memory}};
    define_argument_vectors(&a, argument_size);
    include(&a, preamble);
    expand(&a, definitions ? definitions : "");
    include(&a, name);

    *samplers = a.samplers;
    return finish(&a, name, argument_size);
}
