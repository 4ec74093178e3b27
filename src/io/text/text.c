// Turns text files, as editors and spreadsheets save them, into plain UTF-8.
#include "io/text/text.h"

#include "base/ascii.h"
#include "io/os/asset.h"

#include <errno.h>
#include <iconv.h>

int mote_convert_text(const char *from_encoding, char **from, const char *from_end,
                      const char *to_encoding, char **to, size_t capacity) {
    iconv_t converter = iconv_open(to_encoding, from_encoding);
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? ENOMEM : ENOTSUP;

    size_t left = from_end - *from;
    bool has_stopped = iconv(converter, from, &left, to, &capacity) == (size_t)-1;
    iconv_close(converter);

    // On Windows, iconv's errno may be that of another C runtime. A character has at most 4 bytes.
    return !has_stopped ? 0 : capacity < 4 ? E2BIG : EILSEQ;
}

// As in YAML 1.2, section 5.2: UTF-16 starts with a byte order mark or an ASCII character. NULL
// for a file that does not, which must then be UTF-8.
static const char *utf16_encoding(const file_contents *file) {
    uint32_t first = file->size >= 2 ? (uint8_t)file->bytes[0] << 8 | (uint8_t)file->bytes[1] : 0;
    if (first == 0xfeff || (first > 0 && first < 0x80))
        return "UTF-16BE";
    return first == 0xfffe || (first > 0 && (first & 0x80ff) == 0) ? "UTF-16LE" : NULL;
}

// Moves `*at` past all that is valid. The output is thrown away, so a point file of gigabytes is
// never copied; it is UTF-16 because glibc lets codes past U+10FFFF through to UTF-8.
static int check_utf8(char **at, const char *end) {
    while ((signed char)**at > 0)
        ++*at;

    char discarded[32 << 10];
    int fault = *at < end ? E2BIG : 0;
    while (fault == E2BIG)
        fault =
            mote_convert_text("UTF-8", at, end, "UTF-16LE", &(char *){discarded}, sizeof discarded);
    return fault;
}

static char *normalize_line_ends(char *start, char *end) {
    char *to = memchr(start, '\r', end - start);
    if (!to)
        return end;

    for (const char *from = to; from < end; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    return to;
}

bool mote_decode_text(arena *memory, const file_contents *file, source *text, mote_error *error) {
    const char *utf16 = utf16_encoding(file);
    const char *file_end = file->bytes + file->size;
    size_t capacity = file->size / 2 * 3 + 4;
    char *start = utf16 ? NEW_ARRAY(memory, char, capacity + 1) : file->bytes;
    if (!start)
        return FAIL_MEMORY(error);

    // The text ends at its first fault, so that an error can quote the line up to there.
    char *end = start;
    int fault =
        utf16 ? mote_convert_text(utf16, &(char *){file->bytes}, file_end, "UTF-8", &end, capacity)
              : check_utf8(&end, file_end);
    if (fault && fault != EILSEQ)
        return FAIL_SYSTEM(error, "decode", file->path, fault);
    *end = 0;

    bool has_zero = start + strlen(start) < end;
    start += starts_with(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    end = normalize_line_ends(start, start + strlen(start));
    if (end > start && end[-1] == END_OF_FILE_MARK)
        end--;
    *end = 0;

    *text = (source){.name = file->path, .text = start, .length = end - start};
    if (has_zero || fault)
        return FAIL_AT(error, ((source_location){text, text->length}),
                       "%sthis is not text in UTF-8 or UTF-16; save the file as UTF-8",
                       has_zero ? "a zero byte: " : "");
    return true;
}

bool mote_decode_text_if_marked(arena *memory, file_contents *file, mote_error *error) {
    if (!utf16_encoding(file) && !starts_with(file->bytes, BYTE_ORDER_MARK))
        return true;

    source text;
    if (!mote_decode_text(memory, file, &text, error))
        return false;

    file->bytes = (char *)text.text;
    file->size = text.length;
    return true;
}

bool mote_read_text(arena *memory, const char *path, source *text, mote_error *error) {
    file_contents file;
    return mote_read_asset(memory, path, MAX_TEXT_SIZE, &file, error) &&
           mote_decode_text(memory, &file, text, error);
}
