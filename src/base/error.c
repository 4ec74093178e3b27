// Errors and warnings that name their location in a user's text.
#include "base/error.h"

#include "base/context.h"

#include <stdio.h>

static bool starts_character(char byte) {
    return ((unsigned char)byte & 0xc0) != 0x80;
}

static bool ends_line(const char *text) {
    return text[0] == '\n' || (text[0] == '\r' && text[1] != '\n');
}

// Keeps as much of the line as fits around the fault, cutting only between characters.
static void copy_excerpt(mote_error *error, const char *line, const char *fault) {
    const ptrdiff_t capacity = (ptrdiff_t)sizeof error->excerpt - 1;
    const char *start = fault - line > capacity * 2 / 3 ? fault - capacity / 2 : line;
    while (start < fault && !starts_character(*start))
        start++;

    const char *end = fault;
    while (*end && *end != '\n' && *end != '\r' && end - start < capacity)
        end++;
    while (end > fault && !starts_character(*end))
        end--;

    for (const char *at = start; at < end; at++) {
        bool is_control = (unsigned char)*at < ' ' && *at != '\t';
        error->excerpt[at - start] = (char)(is_control ? '?' : *at);
    }
    error->caret = (int)(fault - start);
}

static void locate(mote_error *error, source_location where) {
    const source *in = where.source;
    size_t offset = MIN(where.offset, in->length);
    for (; in->parent; in = in->parent)
        offset = in->origins[offset];

    snprintf(error->file, sizeof error->file, "%s", in->name);
    if (!in->text)
        return;

    const char *line = in->text;
    const char *fault = in->text + offset;
    error->line = 1;
    error->column = 1;
    for (const char *at = in->text; at < fault; at++) {
        error->column += starts_character(*at);
        if (ends_line(at)) {
            error->line++;
            error->column = 1;
            line = at + 1;
        }
    }
    copy_excerpt(error, line, fault);
}

void mote_vreport(mote_error *error, mote_status status, source_location where, const char *format,
                  va_list arguments) {
    if (!error)
        return;

    // The arguments may point into the error that is being replaced.
    mote_error report = {.status = status};
    vsnprintf(report.message, sizeof report.message, format, arguments);
    if (where.source)
        locate(&report, where);
    *error = report;
}

void mote_report(mote_error *error, mote_status status, source_location where, const char *format,
                 ...) {
    va_list arguments;
    va_start(arguments, format);
    mote_vreport(error, status, where, format, arguments);
    va_end(arguments);
}

void mote_warn(const mote_context *context, source_location where, const char *format, ...) {
    if (!context->desc.warn)
        return;

    mote_error warning;
    va_list arguments;
    va_start(arguments, format);
    mote_vreport(&warning, MOTE_OK, where, format, arguments);
    va_end(arguments);
    context->desc.warn(context->desc.user, &warning);
}

// Blanks as wide on a terminal as the excerpt up to its caret. Characters from U+3000 on are
// mostly East Asian, and take two cells.
static void indent_to_caret(const mote_error *error, char *blanks) {
    for (int i = 0; i < error->caret && error->excerpt[i]; i++) {
        char byte = error->excerpt[i];
        if (starts_character(byte))
            *blanks++ = byte == '\t' ? '\t' : ' ';
        if ((unsigned char)byte >= 0xe3)
            *blanks++ = ' ';
    }
    *blanks = 0;
}

const char *mote_error_format(const mote_error *error, char *text, size_t size) {
    if (!text || size == 0)
        return "";
    text[0] = 0;
    if (!error)
        return text;

    char where[sizeof error->file + 32] = "";
    if (error->line > 0)
        snprintf(where, sizeof where, "%s:%d:%d: ", error->file, error->line, error->column);
    else if (error->file[0])
        snprintf(where, sizeof where, "%s: ", error->file);

    const char *kind = error->status == MOTE_OK ? "warning: " : "";
    if (!error->excerpt[0]) {
        snprintf(text, size, "%s%s%s", where, kind, error->message);
        return text;
    }

    char blanks[2 * sizeof error->excerpt];
    indent_to_caret(error, blanks);
    snprintf(text, size, "%s%s%s\n  %s\n  %s^", where, kind, error->message, error->excerpt,
             blanks);
    return text;
}

bool mote_read_desc(void *ours, const void *theirs, mote_error *error) {
    if (!theirs)
        return true;

    size_t our_size = *(const size_t *)ours;
    size_t their_size = *(const size_t *)theirs;
    if (their_size <= sizeof their_size || their_size > MAX_DESC_SIZE ||
        their_size % sizeof their_size != 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a descriptor's size is %zu, where this release expects %zu; start from its "
                    "_defaults or _init function",
                    their_size, our_size);

    for (size_t i = our_size; i < their_size; i++)
        if (((const char *)theirs)[i] != 0)
            return FAIL(error, MOTE_ERROR_ARGUMENT,
                        "a descriptor of size %zu sets byte %zu, but mote " MOTE_VERSION
                        " knows only the first %zu; that field needs a later release",
                        their_size, i, our_size);

    memcpy(ours, theirs, MIN(their_size, our_size));
    *(size_t *)ours = our_size;
    return true;
}
