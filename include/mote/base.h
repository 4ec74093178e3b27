// Errors, and the context that holds what mote takes from its host: memory, threads, files and a
// log.
#ifndef MOTE_BASE_H
#define MOTE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOTE_VERSION "0.1.0"

#ifdef __cplusplus
#define MOTE_LINKAGE extern "C"
#else
#define MOTE_LINKAGE
#endif

#if defined(MOTE_BUILDING_DLL)
#define MOTE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MOTE_API MOTE_LINKAGE __attribute__((visibility("default")))
#else
#define MOTE_API MOTE_LINKAGE
#endif

// The MOTE_VERSION that the library was built with.
MOTE_API const char *mote_version(void);

// Errors
//
// A call that can fail returns false or NULL, and fills the mote_error that it takes last. That
// pointer may be NULL.

typedef enum mote_status {
    MOTE_OK,
    MOTE_ERROR_ARGUMENT, // the call itself was wrong
    MOTE_ERROR_INPUT,    // a scene, shader or asset is wrong
    MOTE_ERROR_MEMORY,   // the allocator refused
    MOTE_ERROR_SYSTEM,   // a file, thread or other program failed
    MOTE_ERROR_LIMIT,    // the work is past one of mote's stated limits
} mote_status;

typedef struct mote_error {
    mote_status status;
    int line;   // from 1; 0 where there is none
    int column; // from 1, in characters
    int caret;  // the column's offset in `excerpt`, in bytes
    char file[512];
    char message[512];
    char excerpt[160]; // the line at fault, or the part of it around the column
} mote_error;

// Enough for any text that mote_error_format writes.
#define MOTE_ERROR_TEXT_SIZE 1536

// Writes "file:line:column: message", then the line at fault with a caret below it. Returns `text`.
MOTE_API const char *mote_error_format(const mote_error *error, char *text, size_t size);

// The context
//
// A context, and all that is made from it, serves one thread at a time. Threads that work
// independently take a context each.

typedef struct mote_context mote_context;

// Every instruction set gives the same bits.
typedef enum mote_simd {
    MOTE_SIMD_BEST,
    MOTE_SIMD_SCALAR,
    MOTE_SIMD_SSE2,
    MOTE_SIMD_AVX2,
    MOTE_SIMD_AVX512, // for kernels and their noise; solvers and drawing then use AVX2
    MOTE_SIMD_NEON,
    MOTE_SIMD_WASM, // simd128
} mote_simd;

// Whether this build has code for an instruction set, and this CPU can run it.
MOTE_API bool mote_simd_available(mote_simd simd);

// "avx2", say; NULL past the last one.
MOTE_API const char *mote_simd_name(mote_simd simd);

typedef void mote_task(void *argument, int index);

// Like every descriptor, this leads with its own size so that later releases can add to it.
// Start from its _defaults function.
typedef struct mote_context_desc {
    size_t size;
    int threads; // the caller's included; 0 gives one for each core that it may use
    mote_simd simd;
    void *user; // passed to each function below

    // Both or neither. Memory must be aligned as malloc's is.
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory);

    // The host's task system, in place of mote's threads. It calls task(argument, i) once for each
    // i below `count` (at most `threads`), on any threads in any order, and returns after the last.
    void (*run_tasks)(void *user, mote_task *task, void *argument, int count);

    // Told of what is suspect but does not stop the work. The status is MOTE_OK.
    void (*warn)(void *user, const mote_error *warning);

    // Told of each file just before it is read, even one that is missing, so that a host can watch
    // a scene's files.
    void (*reading)(void *user, const char *path);

    // The host's files, in place of the disk's, for scenes, maps and all that scenes name. It
    // copies up to `room` bytes of a file to `to`, and returns the file's whole size, or -1 if it
    // has no such file. mote asks first with no room. A path has "/" between its folders, no ".",
    // and ".." only at its start.
    int64_t (*read_file)(void *user, const char *path, void *to, size_t room);
} mote_context_desc;

static inline mote_context_desc mote_context_defaults(void) {
    mote_context_desc desc = {sizeof desc, 0,    MOTE_SIMD_BEST, NULL, NULL,
                              NULL,        NULL, NULL,           NULL, NULL};
    return desc;
}

// A NULL `desc` gives the defaults. Destroy a context after all that was made from it.
MOTE_API mote_context *mote_context_create(const mote_context_desc *desc, mote_error *error);
MOTE_API void mote_context_destroy(mote_context *context);

// What the context settled on.
MOTE_API int mote_context_threads(const mote_context *context);
MOTE_API mote_simd mote_context_simd(const mote_context *context);

#endif
