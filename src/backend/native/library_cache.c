// Compiles C into a shared library with the system's compiler, and keeps it for later runs.
//
// An entry is two files, named by a hash. NAME.so is the library. NAME.c is its record: the source,
// the compiler's command and the library's checksum. A library is loaded only if its record is the
// very one that compiling would write, so neither damage nor a hash collision can do harm. Each
// file appears by a rename, so concurrent runs can at worst compile twice.
#include "backend/native/library_cache.h"

#include "base/checksum.h"
#include "io/os/cache_folder.h"
#include "io/os/output.h"
#include "io/os/process.h"

#include <errno.h>
#include <stdlib.h>

#define MAX_ENTRY_SIZE (1024 * MEBIBYTE)
#define CHECKSUM_LINE "// library: %016llx\n"

typedef struct cache_entry {
    arena *memory;
    LIST(const char *) command; // without its output
    string_builder record;      // without the checksum
    const char *record_path;
    const char *library_path;
} cache_entry;

static unsigned long long checksum(const char *bytes, size_t size) {
    return mote_checksum(0, bytes, size);
}

static char *join(arena *memory, const char *start, const char *end) {
    string_builder joined = {.memory = memory};
    if (start)
        mote_string_print(&joined, "%s%s", start, end);
    return joined.bytes;
}

// The entry

// CC may hold several words, as in "ccache gcc".
static bool make_command(cache_entry *entry, const char *const *flags) {
    const char *words = getenv("CC");
    if (!words || !words[strspn(words, " \t")])
        words = "cc";

    while (*(words += strspn(words, " \t"))) {
        const char *word = mote_arena_text(entry->memory, words, strcspn(words, " \t"));
        if (!word || !PUSH(entry->memory, entry->command, word))
            return false;
        words += strlen(word);
    }
    for (; *flags; flags++)
        if (!PUSH(entry->memory, entry->command, *flags))
            return false;
    return true;
}

// The record names the machine's type, as machines of several types may share a home folder.
static bool make_record(cache_entry *entry, const string_builder *text, const char *folder) {
    char machine[128];
    mote_os_describe_machine(machine, sizeof machine);

    string_builder *record = &entry->record;
    mote_string_append(record, text->bytes, text->length);
    mote_string_print(record, "// on %s:", machine);
    for (int i = 0; i < entry->command.count; i++)
        mote_string_print(record, " %s", entry->command.items[i]);
    string_newline(record);
    if (record->failed)
        return false;

    string_builder stem = {.memory = entry->memory};
    mote_string_print(&stem, "%s/%016llx", folder, checksum(record->bytes, record->length));
    entry->record_path = join(entry->memory, stem.bytes, ".c");
    entry->library_path = join(entry->memory, stem.bytes, ".so");
    return entry->record_path && entry->library_path;
}

static bool read_checksum(arena *memory, const char *path, char line[64], mote_error *error) {
    file_contents library;
    if (!mote_read_file(memory, path, MAX_ENTRY_SIZE, &library, error))
        return false;

    snprintf(line, 64, CHECKSUM_LINE, checksum(library.bytes, library.size));
    return true;
}

static bool is_cached(const cache_entry *entry) {
    char line[64];
    file_contents record;
    size_t length = entry->record.length;
    return mote_read_file(entry->memory, entry->record_path, MAX_ENTRY_SIZE, &record, NULL) &&
           read_checksum(entry->memory, entry->library_path, line, NULL) &&
           record.size == length + strlen(line) &&
           memcmp(record.bytes, entry->record.bytes, length) == 0 &&
           same_text(record.bytes + length, line);
}

static bool compile(cache_entry *entry, const string_builder *text, const char *path) {
    mote_error *error = entry->memory->error;
    const char *const ending[] = {"-o", path, "-x", "c", "-", "-lm", NULL};
    for (int i = 0; i < COUNT_OF(ending); i++)
        if (!PUSH(entry->memory, entry->command, ending[i]))
            return false;

    process compiler;
    const char *name = entry->command.items[0];
    int error_number = mote_process_start(&compiler, entry->command.items);
    if (error_number == ENOENT)
        return FAIL(error, MOTE_ERROR_SYSTEM,
                    "native code needs a C compiler, and there is no \"%s\": install GCC or Clang, "
                    "or name one in CC",
                    name);
    if (error_number)
        return FAIL_SYSTEM(error, "run the C compiler", name, error_number);
    return mote_process_feed(&compiler, text->bytes, text->length, error) &&
           mote_process_finish(&compiler, error);
}

static void *open_library(const char *path, mote_error *error) {
    char fault[256];
    void *library = mote_os_load_library(path, fault, sizeof fault);
    if (!library)
        (void)FAIL(error, MOTE_ERROR_SYSTEM, "cannot load native code: %s", fault);
    return library;
}

static bool store_library(cache_entry *entry, const string_builder *text, char checksum_line[64]) {
    mote_error *error = entry->memory->error;
    output library;
    if (!mote_output_open(&library, entry->memory->context, entry->library_path, error))
        return false;

    mote_output_hand_over(&library);
    if (compile(entry, text, library.temporary) &&
        read_checksum(entry->memory, library.temporary, checksum_line, error))
        return mote_output_commit(&library, error);

    mote_output_abandon(&library);
    return false;
}

static bool store_record(const cache_entry *entry, const char *checksum_line) {
    mote_error *error = entry->memory->error;
    output record;
    if (!mote_output_open(&record, entry->memory->context, entry->record_path, error))
        return false;

    mote_output_write(&record, entry->record.bytes, entry->record.length);
    mote_output_text(&record, checksum_line);
    return mote_output_commit(&record, error);
}

static void *build(cache_entry *entry, const string_builder *text) {
    char checksum_line[64];
    if (!store_library(entry, text, checksum_line))
        return NULL;

    void *library = open_library(entry->library_path, entry->memory->error);
    if (library && store_record(entry, checksum_line))
        return library;

    if (library)
        mote_os_unload_library(library);
    mote_os_remove(entry->library_path);
    return NULL;
}

void *mote_load_library(const string_builder *text, const char *const *flags) {
    cache_entry entry = {.memory = text->memory, .record = {.memory = text->memory}};
    const char *folder = mote_open_cache_folder(text->memory, "native code");
    if (!folder || !make_command(&entry, flags) || !make_record(&entry, text, folder))
        return NULL;

    void *library = is_cached(&entry) ? open_library(entry.library_path, NULL) : NULL;
    return library ? library : build(&entry, text);
}
