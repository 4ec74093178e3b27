// Writes and reads the kinds of value that an effect is made of.
#include "effect/bake/archive.h"

// The word that stands for a pointer.
enum {
    NO_OBJECT,
    NEW_OBJECT, // whose count and contents follow
    FIRST_SEEN,
};

static void fail_to_read(archive *a) {
    if (!a->failed)
        (void)FAIL(a->scratch->error, MOTE_ERROR_ARGUMENT, "the baked effect is damaged");
    a->failed = true;
}

static const void *take(archive *a, size_t size) {
    size_t words = size / 4 + (size % 4 != 0);
    if (a->failed || words > a->unread_count) {
        fail_to_read(a);
        return NULL;
    }

    a->unread += words;
    a->unread_count -= words;
    return a->unread - words;
}

static void append(archive *a, const char *bytes, size_t size) {
    for (size_t at = 0; at < size && !a->failed; at += 4) {
        uint32_t word = 0;
        memcpy(&word, bytes + at, MIN(size - at, 4));
        a->failed = !PUSH(a->scratch, a->written, word);
    }
}

void mote_archive_plain(archive *a, void *bytes, size_t size) {
    if (is_writing(a)) {
        append(a, bytes, size);
        return;
    }

    const void *read = take(a, size);
    if (read)
        memcpy(bytes, read, size);
}

static size_t number(archive *a, size_t value) {
    if (value != (uint32_t)value && !a->failed)
        a->failed = !FAIL(a->scratch->error, MOTE_ERROR_LIMIT, "an asset is too large to bake");

    uint32_t word = is_writing(a) ? (uint32_t)value : 0;
    mote_archive_plain(a, &word, sizeof word);
    return a->failed ? 0 : word;
}

static size_t find_object(const archive *a, archived object) {
    for (int i = 0; object.address && i < a->seen.count; i++) {
        archived seen = a->seen.items[i];
        if (seen.address == object.address && seen.count == object.count &&
            seen.visit == object.visit)
            return FIRST_SEEN + (size_t)i;
    }
    return object.address ? NEW_OBJECT : NO_OBJECT;
}

// Archives a pointer. Returns true, and sets the count, if the object's contents are to follow.
static bool refer(archive *a, void *pointer, archived *object) {
    memcpy(&object->address, pointer, sizeof object->address);
    size_t reference = number(a, is_writing(a) ? find_object(a, *object) : 0);
    if (reference == NEW_OBJECT)
        object->count = number(a, object->count);
    else if (reference >= FIRST_SEEN + (size_t)a->seen.count)
        fail_to_read(a);
    else if (reference != NO_OBJECT && !is_writing(a))
        memcpy(pointer, &a->seen.items[reference - FIRST_SEEN].address, sizeof object->address);
    return reference == NEW_OBJECT && !a->failed;
}

static void remember(archive *a, void *pointer, archived object) {
    a->failed = a->failed || !object.address || !PUSH(a->scratch, a->seen, object);
    if (!is_writing(a))
        memcpy(pointer, &object.address, sizeof object.address);
}

void mote_archive_span(archive *a, void *pointer, size_t size) {
    archived object = {.count = size};
    if (!refer(a, pointer, &object))
        return;

    if (is_writing(a))
        append(a, object.address, object.count);
    else
        object.address = take(a, object.count);
    remember(a, pointer, object);
}

void mote_archive_items(archive *a, void *pointer, size_t count, size_t item_size,
                        archive_visitor *visit) {
    archived object = {.count = count, .visit = visit};
    if (!refer(a, pointer, &object))
        return;

    if (!is_writing(a))
        object.address = mote_arena_allocate(a->memory, object.count, item_size);
    remember(a, pointer, object);
    for (size_t i = 0; i < object.count && !a->failed; i++)
        visit(a, (char *)object.address + i * item_size);
}

void mote_archive_text(archive *a, void *item) {
    const char **text = item;
    mote_archive_span(a, text, is_writing(a) && *text ? strlen(*text) + 1 : 0);
}

// A blank text of just enough lines and columns stands in for the source.
static source_location make_location(archive *a, const char *file, size_t line, size_t column) {
    source *blank = NEW(a->memory, source);
    char *text = NEW_ARRAY(a->memory, char, line + column + 1);
    if (!blank || !text) {
        a->failed = true;
        return NOWHERE;
    }

    memset(text, '\n', line);
    memset(text + line, ' ', column);
    *blank = (source){.name = file, .text = text, .length = line + column};
    return (source_location){blank, blank->length};
}

// The folders are left out, as they are those of the machine that baked it.
static const char *locate(archive *a, source_location where, mote_error *found) {
    mote_report(found, MOTE_OK, where, "here");
    const char *name = found->file + strlen(found->file);
    while (name > found->file && name[-1] != '/' && name[-1] != '\\')
        name--;

    name = mote_arena_text(a->scratch, name, strlen(name));
    a->failed |= !name;
    return name;
}

void mote_archive_location(archive *a, void *item) {
    source_location *where = item;
    mote_error found = {0};
    const char *file = is_writing(a) && where->source ? locate(a, *where, &found) : NULL;

    mote_archive_text(a, &file);
    size_t line = number(a, (size_t)MAX(found.line - 1, 0));
    size_t column = number(a, (size_t)MAX(found.column - 1, 0));
    if (!is_writing(a) && file)
        *where = make_location(a, file, line, column);
}

// A program is kept as its IR, which every executor can start from.
static void visit_program(archive *a, void *item) {
    effect_program *program = item;
    ir_packed *packed = &program->ir;
    mote_archive_plain(a, &packed->length, sizeof packed->length);
    mote_archive_plain(a, &packed->word_count, sizeof packed->word_count);
    mote_archive_plain(a, &packed->loop_count, sizeof packed->loop_count);
    mote_archive_span(a, &packed->words, packed->word_count * sizeof *packed->words);
    mote_archive_items(a, &packed->loops, packed->loop_count, sizeof(source_location),
                       mote_archive_location);
    if (is_writing(a) || a->failed)
        return;

    ir_function function;
    if (mote_ir_unpack(packed, a->scratch, &function))
        program->bytecode = mote_vm_assemble(&function, a->memory, a->scratch);
    a->failed = !program->bytecode;
}

void mote_archive_program(archive *a, void *item) {
    mote_archive_items(a, item, 1, sizeof(effect_program), visit_program);
}
