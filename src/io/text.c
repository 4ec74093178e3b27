// Turns text files, as editors and spreadsheets save them, into plain UTF-8.
#include "io/text.h"

#include "io/asset.h"

typedef enum encoding {
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG,
    UTF32,
} encoding;

// Some Windows programs end a text with this.
#define END_OF_FILE_MARK 0x1a

static encoding detect_encoding(const file_contents *file, size_t *mark_size) {
    static const struct {
        const char *bytes;
        size_t size;
        encoding meaning;
    } marks[] = {
        {"\xef\xbb\xbf", 3, UTF8},     {"\xff\xfe\0\0", 4, UTF32}, {"\0\0\xfe\xff", 4, UTF32},
        {"\xff\xfe", 2, UTF16_LITTLE}, {"\xfe\xff", 2, UTF16_BIG},
    };

    for (int i = 0; i < COUNT_OF(marks); i++) {
        *mark_size = marks[i].size;
        if (file->size >= *mark_size && memcmp(file->bytes, marks[i].bytes, *mark_size) == 0)
            return marks[i].meaning;
    }

    // With no mark, UTF-16 shows in the zero halves of its first two characters.
    const char *head = file->bytes;
    *mark_size = 0;
    if (file->size >= 4 && head[0] && !head[1] && head[2] && !head[3])
        return UTF16_LITTLE;
    if (file->size >= 4 && !head[0] && head[1] && !head[2] && head[3])
        return UTF16_BIG;
    return UTF8;
}

char *mote_put_utf8(char *to, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

    *to++ = (char)(leads[tail] | code >> 6 * tail);
    while (tail-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * tail & 0x3f));
    return to;
}

static uint32_t utf16_unit(const char *at, encoding order) {
    const uint8_t *bytes = (const uint8_t *)at;
    return order == UTF16_BIG ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

// Half a surrogate pair, or half a unit, comes out as invalid UTF-8, and is reported as that is.
static char *convert_utf16(const char *from, const char *end, encoding order, char *to) {
    for (; end - from >= 2; from += 2) {
        uint32_t code = utf16_unit(from, order);
        uint32_t next = end - from >= 4 ? utf16_unit(from + 2, order) : 0;
        if (join_surrogates(code, next)) {
            code = join_surrogates(code, next);
            from += 2;
        }
        to = mote_put_utf8(to, code);
    }
    return from < end ? mote_put_utf8(to, 0xd800) : to;
}

static char *unify_line_ends(char *start, char *end) {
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

// In bytes; 0 for a 0 byte, and for what table 3-7 of the Unicode Standard calls ill-formed.
static int character_size(const char *text) {
    const uint8_t *at = (const uint8_t *)text;
    if (at[0] < 0x80)
        return at[0] != 0;
    if (at[0] < 0xc2 || at[0] > 0xf4)
        return 0;

    int low = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
    int high = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
    if (at[1] < low || at[1] > high)
        return 0;

    int size = 2 + (at[0] >= 0xe0) + (at[0] >= 0xf0);
    for (int i = 2; i < size; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    return size;
}

static bool check_characters(char *start, const source *text, mote_error *error) {
    char *at = start;
    for (int size = character_size(at); size > 0; size = character_size(at))
        at += size;
    if (at == start + text->length)
        return true;

    // The error quotes the line, and must itself be valid text.
    bool is_zero = *at == 0;
    place where = {text, at - start};
    *at = 0;
    if (is_zero)
        return FAIL_AT(error, where, "a zero byte: this is not a text file");
    return FAIL_AT(error, where, "this is not valid UTF-8 or UTF-16; save the file as UTF-8");
}

bool mote_decode_text(arena *memory, const file_contents *file, source *text, mote_error *error) {
    size_t mark_size;
    encoding found = detect_encoding(file, &mark_size);
    char *start = file->bytes + mark_size;
    char *end = file->bytes + file->size;

    *text = (source){.name = file->path};
    if (found == UTF32)
        return FAIL_AT(error, ((place){text, 0}), "this is UTF-32; save the file as UTF-8");

    if (found != UTF8) {
        char *converted = mote_arena_allocate(memory, file->size / 2 + 2, 3);
        if (!converted)
            return FAIL_MEMORY(error);
        end = convert_utf16(start, end, found, converted);
        start = converted;
    }

    end = unify_line_ends(start, end);
    if (end > start && end[-1] == END_OF_FILE_MARK)
        end--;
    *end = 0;

    text->text = start;
    text->length = end - start;
    return check_characters(start, text, error);
}

bool mote_decode_marked_text(arena *memory, file_contents *file, mote_error *error) {
    size_t mark_size;
    if (detect_encoding(file, &mark_size) == UTF8 && mark_size == 0)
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
