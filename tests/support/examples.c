// The scenes of examples/, with few points.
#include "support/examples.h"

#include "io/os/file.h"

#include <glob.h>

// Keeps the first three digits of each number under this key.
static void shrink(char *text, const char *key) {
    for (char *at = text; (at = strstr(at, key));) {
        at += strlen(key);
        size_t digits = strspn(at, "0123456789");
        if (digits > 3)
            memset(at + 3, ' ', digits - 3);
    }
}

void for_each_example(int stride, void (*visit)(const char *path, const char *text)) {
#if !defined(MOTE_SANITIZED)
    stride = 1;
#endif
    glob_t found;
    require(glob(PROJECT_ROOT "/examples/*.yaml", 0, NULL, &found) == 0);

    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    for (size_t i = 0; i < (LOOKS_FOR_RACES ? 1 : found.gl_pathc); i += stride) {
        mote_error error;
        arena memory = {.context = recorder.context};
        file_contents file;
        require_ok(mote_read_file(&memory, found.gl_pathv[i], MEBIBYTE, &file, &error), error);
        shrink(file.bytes, "count: ");
        shrink(file.bytes, "rate: ");
        visit(file.path, file.bytes);
        mote_arena_release(&memory);
    }

    host_close(&recorder);
    globfree(&found);
}
