// A context for hostile input.
#include "sandbox.h"

#include "base/ascii.h"
#include "io/os/path.h"

#include <stdio.h>
#include <stdlib.h>

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

void fail_expectation(const char *file, int line, const char *promise) {
    fprintf(stderr, "%s:%d: expected %s\n", file, line, promise);
    abort();
}

static void *allocate(void *user, size_t bytes) {
    sandbox *box = user;
    block_header *head = bytes <= box->room ? malloc(sizeof *head + bytes) : NULL;
    if (!head)
        return NULL;

    head->size = bytes;
    box->room -= bytes;
    return head + 1;
}

static void release(void *user, void *memory) {
    sandbox *box = user;
    block_header *head = (block_header *)memory - 1;
    box->room += head->size;
    free(head);
}

char *read_project_file(const char *path, size_t *size) {
    char whole[4096];
    snprintf(whole, sizeof whole, "%s/%s", PROJECT_ROOT, path);
    FILE *file = fopen(whole, "rb");
    expect(file && fseek(file, 0, SEEK_END) == 0);

    *size = (size_t)ftell(file);
    char *bytes = calloc(1, *size + 1);
    expect(bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, *size, file) == *size);
    fclose(file);
    return bytes;
}

// NULL if there is none of that kind. `name` only chooses among these.
static const void *find_sample(const char *name, size_t *size) {
    static struct {
        const char *path;
        const char *bytes;
        size_t size;
    } samples[] = {
        {.path = "tests/snapshot/v1/sand.csv"},
        {.path = "tests/platforms/scenes/hills.png"},
        {.path = "tests/platforms/scenes/wind.fga"},
        {.path = "tests/platforms/scenes/tetrahedron.obj"},
        {.path = "tests/fuzz/inputs/map/rooms.map"},
        {.path = "ops/forces/gravity.glsl"},
    };

    for (int i = 0; i < COUNT_OF(samples); i++) {
        if (!mote_path_has_extension(name, strrchr(samples[i].path, '.')))
            continue;

        if (!samples[i].bytes)
            samples[i].bytes = read_project_file(samples[i].path, &samples[i].size);
        *size = samples[i].size;
        return samples[i].bytes;
    }
    return NULL;
}

static int64_t read_file(void *user, const char *path, void *to, size_t room) {
    const sandbox *box = user;
    size_t size = box->size;
    bool is_input = box->name && (same_text(path, box->name) || starts_with(path, "self."));
    const void *bytes = is_input ? box->bytes : find_sample(path, &size);
    if (!bytes || strncmp(path, "parts/", strlen("parts/")) == 0)
        return -1;

    if (room > 0)
        memcpy(to, bytes, MIN(size, room));
    return (int64_t)size;
}

void sandbox_open(sandbox *box, size_t memory, const void *bytes, size_t size) {
    *box = (sandbox){.room = memory, .budget = memory, .bytes = calloc(1, size + 1), .size = size};
    expect(box->bytes);
    memcpy(box->bytes, bytes, size);

    mote_context_desc desc = mote_context_defaults();
    desc.threads = 1;
    desc.user = box;
    desc.allocate = allocate;
    desc.release = release;
    desc.read_file = read_file;
    box->context = mote_context_create(&desc, NULL);
    expect(box->context);
}

void sandbox_close(sandbox *box) {
    mote_context_destroy(box->context);
    free(box->bytes);
    expect(box->room == box->budget);
}

const char *sandbox_name_input(sandbox *box, const char *name) {
    return box->name = name;
}

bool sandbox_accepts(sandbox *box, bool succeeded) {
    const mote_error *error = &box->error;
    if (succeeded)
        return true;

    expect(error->status != MOTE_OK && error->status != MOTE_ERROR_ARGUMENT);
    expect(error->message[0]);
    expect(error->caret >= 0 && (size_t)error->caret <= strlen(error->excerpt));

    char text[MOTE_ERROR_TEXT_SIZE];
    expect(strstr(mote_error_format(error, text, sizeof text), error->message));
    return false;
}
