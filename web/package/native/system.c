// The operating system's layer, for a module that has no disk, no processes and no setjmp.
#include "io/os/system.h"

#include "backend/native/native.h"
#include "host.h"
#include "io/image/texture_read.h"
#include "io/os/escape.h"

#include <errno.h>

int mote_os_status(const char *path, file_status *status) {
    (void)path;
    *status = (file_status){0};
    return ENOENT;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
int mote_os_resolve(const char *path, char resolved[OS_PATH_SIZE]) {
    (void)path, (void)resolved;
    return ENOENT;
}

uint64_t mote_os_memory_left(void) {
    return UINT64_MAX;
}

bool mote_os_is_remote(const char *path) {
    (void)path;
    return false;
}

int mote_os_open(const char *path, FILE **stream) {
    (void)path, (void)stream;
    return ENOENT;
}

void mote_os_describe_error(int code, char *text, size_t size) {
    snprintf(text, size, "%s", strerror(code));
}

bool mote_compile_native(mote_effect *effect, mote_error *error) {
    (void)effect;
    return FAIL(error, MOTE_ERROR_SYSTEM, "WebAssembly has no C compiler for native code");
}

// NOLINTNEXTLINE(readability-non-const-parameter)
bool mote_read_video(arena *memory, const char *path, int width, texels *frames, float *fps) {
    (void)path, (void)width, (void)frames, (void)fps;
    return FAIL(memory->error, MOTE_ERROR_SYSTEM,
                "WebAssembly has no ffmpeg to read a video; use an image sequence");
}

bool mote_web_work(bool (*work)(void *job), void *job) {
    return work(job);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
bool mote_run_escapable(jmp_buf escape, bool (*work)(void *job), void *job) {
    (void)escape;
    return host_catch(work, job);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
void longjmp(jmp_buf escape, int value) {
    (void)escape, (void)value;
    host_escape();
}
