// Puts a compute shader's text together from the embedded files.
#include "gl/shader_text.h"

#include <stdio.h>

#define INCLUDE "#include \""

typedef struct assembly {
    arena *memory;
    LIST(char) text;
    LIST(const source *) included;
} assembly;

static bool append(assembly *a, const char *text, size_t length) {
    while ((size_t)a->text.capacity <= a->text.count + length)
        if (!mote_arena_grow(a->memory, &a->text.items, &a->text.capacity, 1))
            return false;

    memcpy(a->text.items + a->text.count, text, length);
    a->text.count += (int)length;
    return true;
}

static bool include(assembly *a, const char *name, size_t length);

static bool expand(assembly *a, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        bool includes = strncmp(text, INCLUDE, strlen(INCLUDE)) == 0;
        const char *name = includes ? text + strlen(INCLUDE) : NULL;
        if (!(includes ? include(a, name, strcspn(name, "\"\n")) : append(a, text, length)) ||
            !append(a, "\n", 1))
            return false;
        text += length + (text[length] != 0);
    }
    return true;
}

static const source *find_file(const char *name, size_t length) {
    for (const source *file = mote_embedded_shaders; file->name; file++) {
        const char *own = strrchr(file->name, '/') + 1;
        if (strlen(own) == length && memcmp(own, name, length) == 0)
            return file;
    }
    return NULL;
}

static bool include(assembly *a, const char *name, size_t length) {
    const source *file = find_file(name, length);
    if (!file)
        return FAIL(a->memory->error, MOTE_ERROR_ARGUMENT, "there is no shader \"%.*s\"",
                    (int)length, name);

    for (int i = 0; i < a->included.count; i++)
        if (a->included.items[i] == file)
            return true;
    return PUSH(a->memory, a->included, file) && expand(a, file->text);
}

const char *mote_gpu_shader_text(arena *memory, int banks, const char *text, const char *name) {
    char head[128] = "#version 430 core\n#define OTHER_BANKS(X)";
    for (int i = 1; i < banks; i++)
        snprintf(head + strlen(head), sizeof head - strlen(head), " X(%d)", i);

    assembly a = {.memory = memory};
    bool is_whole = expand(&a, head) && expand(&a, INCLUDE "heap.glsl\"") && expand(&a, text) &&
                    (!name || include(&a, name, strlen(name)));
    return is_whole ? a.text.items : NULL;
}
