// The basics: errors, descriptors, and the context through which mote gets memory, threads and
// files and reports warnings.
#ifndef MOTE_BASE_H
#define MOTE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOTE_VERSION "0.2.0"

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
// A call that can fail returns false or NULL, unless its comment names another value, and fills the
// mote_error that is its last argument. That pointer may be NULL.

typedef enum mote_status {
    MOTE_OK,
    MOTE_ERROR_ARGUMENT, // an argument of the call is invalid
    MOTE_ERROR_INPUT,    // a scene, shader or asset is invalid
    MOTE_ERROR_MEMORY,   // an allocation failed
    MOTE_ERROR_SYSTEM,   // a file, thread or other program failed
    MOTE_ERROR_LIMIT,    // the request exceeds a limit in docs/limits.md
} mote_status;

typedef struct mote_error {
    mote_status status;
    int line;   // counted from 1; 0 if the error is not in a text
    int column; // counted from 1, in characters
    int caret;  // the column's offset in `excerpt`, in bytes
    char file[512];
    char message[512];
    char excerpt[160]; // the offending line, or the part of it around the column
} mote_error;

// A buffer of this size holds any text that mote_error_format writes.
#define MOTE_ERROR_TEXT_SIZE 1536

// Writes "file:line:column: message" to `text`, then the offending line with a caret under the
// column, cut to `size` bytes. Returns `text`.
MOTE_API const char *mote_error_format(const mote_error *error, char *text, size_t size);

// The type of a column's values, or of a parameter's components. Each takes 32 bits.
typedef enum mote_scalar_type {
    MOTE_SCALAR_FLOAT,
    MOTE_SCALAR_INT,
    MOTE_SCALAR_UINT,
    MOTE_SCALAR_BOOL, // only parameters can be bools
} mote_scalar_type;

// Descriptors
//
// A descriptor is a struct whose first field is its own `size`, so that later releases can append
// fields. In C and C++, start from its _defaults() function and change the fields that you need.
//
// Other languages call the exported function behind that one: for a struct T, T_init(desc, size).
// It writes exactly `size` bytes: `size` itself, the defaults that fit, and zeros after the fields
// that this release knows. See docs/bindings.md.

// The context
//
// Only one thread at a time may use a context and the objects created from it. Give each
// independent thread its own context.

typedef struct mote_context mote_context;

// A SIMD instruction set. All give bit-identical results.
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

// The instruction set's name, such as "avx2", or NULL if `simd` is out of range.
MOTE_API const char *mote_simd_name(mote_simd simd);

// One piece of parallel work: see `run_tasks`.
typedef void mote_task(void *argument, int index);

// Options for mote_context_create. A NULL function leaves that job to mote.
typedef struct mote_context_desc {
    size_t size;
    int threads; // including the calling thread; 0 for one per available core
    mote_simd simd;
    void *user; // passed to each function below

    // Replacements for malloc and free; set both or neither. Align memory as malloc does.
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory);

    // Your job system, in place of mote's threads. Call task(argument, i) once for each i below
    // `count` (at most `threads`), on any threads in any order, and return when all have finished.
    void (*run_tasks)(void *user, mote_task *task, void *argument, int count);

    // Receives warnings, such as a full particle system. Their status is MOTE_OK.
    void (*warn)(void *user, const mote_error *warning);

    // Called just before each file is read, even a missing one, so that an editor knows which files
    // to watch.
    void (*reading)(void *user, const char *path);

    // Your file system, in place of the disk, for scenes, maps and the files that scenes name. Copy
    // up to `room` bytes of the file to `to`, and return the file's full size, or -1 if there is no
    // such file. mote first calls with `room` 0 to learn the size. Paths use "/", have no "."
    // parts, and have ".." only at the start.
    int64_t (*read_file)(void *user, const char *path, void *to, size_t room);
} mote_context_desc;

MOTE_API void mote_context_desc_init(mote_context_desc *desc, size_t size);

static inline mote_context_desc mote_context_defaults(void) {
    mote_context_desc desc;
    mote_context_desc_init(&desc, sizeof desc);
    return desc;
}

// Creates a context and starts its threads. A NULL `desc` gives the defaults. Destroy the context
// after every object that was created from it.
MOTE_API mote_context *mote_context_create(const mote_context_desc *desc, mote_error *error);
MOTE_API void mote_context_destroy(mote_context *context);

// The thread count and instruction set in use, with 0 and MOTE_SIMD_BEST resolved.
MOTE_API int mote_context_threads(const mote_context *context);
MOTE_API mote_simd mote_context_simd(const mote_context *context);

#endif
