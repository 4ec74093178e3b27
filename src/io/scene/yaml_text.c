// Prepares a scene's text for libyaml, and explains common mistakes that YAML would misread.
#include "io/scene/yaml_text.h"

#include "base/ascii.h"
#include "io/text/text.h"

#include <stdlib.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define ESCAPE_LENGTH 6 // \uXXXX

#define NO_BREAK_SPACE "\xc2\xa0"
#define IDEOGRAPHIC_SPACE "\xe3\x80\x80"

// 0 if there is no such escape here.
static uint16_t escaped_unit(const char *at) {
    char digits[5] = "";
    if (starts_with(at, "\\u"))
        strncat(digits, at + 2, 4);
    return strspn(digits, HEX_DIGITS) == 4 ? (uint16_t)strtoul(digits, NULL, 16) : 0;
}

// JSON writes a character beyond U+FFFF as the escapes of two UTF-16 surrogates, and libyaml
// refuses each. If `at` is such a pair, this puts its character at `*to`, and advances that.
static bool unescape_surrogates(const char *at, char **to) {
    uint16_t high = escaped_unit(at);
    if (high < 0xd800 || high > 0xdbff)
        return false;

    uint16_t low = escaped_unit(at + ESCAPE_LENGTH);
    char pair[] = {(char)(high >> 8), (char)high, (char)(low >> 8), (char)low};
    return mote_convert_text("UTF-16BE", &(char *){pair}, pair + sizeof pair, "UTF-8", to, 4) == 0;
}

static char *copy_json_line(const char *from, const char *end, char *to) {
    while (from < end) {
        if (unescape_surrogates(from, &to)) {
            from += 2 * ESCAPE_LENGTH;
            continue;
        }

        if (starts_with(from, "\\\\"))
            *to++ = *from++;
        *to++ = *from++;
    }
    return to;
}

const source *mote_prepare_yaml(arena *memory, const source *text, size_t start) {
    source *copy = NEW(memory, source);
    char *bytes = mote_arena_text(memory, text->text, text->length);
    if (!copy || !bytes)
        return NULL;

    const char *from = text->text + start;
    char *to = bytes + start;
    bool is_json = from[strspn(from, " \t\n")] == '{';
    while (*from) {
        // libyaml takes quadratic time over %TAG directives.
        if (starts_with(from, "%TAG")) {
            (void)FAIL_AT(memory->error, ((source_location){text, from - text->text}),
                          "scenes have no tags");
            return NULL;
        }

        size_t indent = strspn(from, " \t");
        size_t length = strcspn(from, "\n");
        size_t blanks = is_json || indent == length ? indent : 0;
        length += from[length] == '\n';

        memset(to, ' ', blanks);
        memcpy(to + blanks, from + blanks, length - blanks);
        to = is_json ? copy_json_line(from + blanks, from + length, to + blanks) : to + length;
        from += length;
    }

    *to = 0;
    *copy = (source){.name = text->name, .text = bytes, .length = to - bytes};
    return copy;
}

// An unquoted colour such as #ff8000 starts a comment, which swallows the line's closing brackets.
bool mote_check_for_bare_color(const source *text, size_t from, size_t to, mote_error *error) {
    const char *bytes = text->text;
    for (size_t i = from + 1; i <= to; i++) {
        size_t digits = bytes[i] == '#' ? strspn(bytes + i + 1, HEX_DIGITS) : 0;
        if ((digits == 6 || digits == 8) && strchr(" [,", bytes[i - 1]) &&
            strchr(",]}", bytes[i + 1 + digits]))
            return FAIL_AT(error, ((source_location){text, i}),
                           "# starts a comment, so put a colour in quotes");
    }
    return true;
}

// YAML takes a no-break or full-width space as part of a word. Comments and quotes may hold one,
// and a Japanese name may have a wide one inside.
bool mote_check_for_unicode_space(const source *text, size_t from, size_t to, mote_error *error) {
    bool is_free_text = false;
    for (size_t i = from; i < to; i++) {
        const char *at = text->text + i;
        is_free_text =
            *at != '\n' && (is_free_text || strchr("#\"'", *at) || starts_with(at, "//"));
        if (is_free_text)
            continue;

        bool is_wide = starts_with(at, IDEOGRAPHIC_SPACE) && (i == from || strchr(" \n:-", at[-1]));
        if (is_wide || starts_with(at, NO_BREAK_SPACE))
            return FAIL_AT(error, ((source_location){text, i}),
                           "this is a %s space; type an ordinary one",
                           is_wide ? "full-width" : "no-break");
    }
    return true;
}

// Editors allow C-style comments in JSON, and YAML takes one for the start of a key or a value.
bool mote_check_for_json_comment(const source *text, size_t from, size_t to, mote_error *error) {
    const char *at = text->text + from;
    at += strspn(at, " \t\n");
    if (*at != '{' && *at != '/')
        return true;

    for (char quote = 0; at < text->text + to; at++) {
        if (quote == '"' && *at == '\\')
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else if (!quote && (starts_with(at, "//") || starts_with(at, "/*")))
            return FAIL_AT(error, ((source_location){text, at - text->text}),
                           "a scene's comments start with #, in JSON too");
    }
    return true;
}
