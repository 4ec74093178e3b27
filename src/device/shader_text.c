// Puts a shader's text together from the embedded files.
#include "device/shader_text.h"

#include "base/embedded.h"

#define INCLUDE "#include \""

typedef struct assembly {
    string_builder text;
    LIST(const source *) included;
} assembly;

// Its name is `length` bytes of `name`, and then `ending`. With no such file, the text fails.
static const source *find_file(string_builder *text, const char *name, size_t length,
                               const char *ending) {
    for (const source *file = mote_embedded_shaders; file->name; file++) {
        const char *own = embedded_name(file);
        if (strncmp(own, name, length) == 0 && same_text(own + length, ending))
            return file;
    }

    text->failed = !FAIL(text->memory->error, MOTE_ERROR_ARGUMENT, "there is no shader \"%.*s\"",
                         (int)length, name);
    return NULL;
}

static void include(assembly *a, const char *name);

static void expand(assembly *a, const char *lines) {
    while (*lines && !a->text.failed) {
        size_t length = strcspn(lines, "\n");
        if (strncmp(lines, INCLUDE, strlen(INCLUDE)) == 0)
            include(a, lines + strlen(INCLUDE));
        else
            mote_string_append(&a->text, lines, length);
        string_newline(&a->text);
        lines += length + (lines[length] != 0);
    }
}

// The name may end at a quote.
static void include(assembly *a, const char *name) {
    const source *file = find_file(&a->text, name, strcspn(name, "\"\n"), "");
    for (int i = 0; i < a->included.count; i++)
        if (a->included.items[i] == file)
            return;

    if (file && PUSH(a->text.memory, a->included, file))
        expand(a, file->text);
    else
        a->text.failed = true;
}

const char *mote_gpu_shader_text(arena *memory, int banks, const char *text, const char *name) {
    assembly a = {.text = {.memory = memory}};
    mote_string_print(&a.text, "#version 430 core\n#define OTHER_BANKS(X)");
    for (int i = 1; i < banks; i++)
        mote_string_print(&a.text, " X(%d)", i);
    string_newline(&a.text);

    include(&a, "heap.glsl");
    expand(&a, text);
    if (name)
        include(&a, name);
    return a.text.failed ? NULL : a.text.bytes;
}

void mote_add_draw_shaders(string_builder *text, const char *names) {
    for (size_t length; *names; names += length + (names[length] != 0)) {
        length = strcspn(names, " ");
        const source *file = find_file(text, names, length, ".glsl");
        if (file)
            mote_string_append(text, file->text, file->length);
    }
}
