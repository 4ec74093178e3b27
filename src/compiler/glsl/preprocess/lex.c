// Cuts source text into tokens.
#include "base/number.h"
#include "compiler/glsl/preprocess/token.h"

// Longest first.
static const char *const symbols[] = {
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
    "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_name_part(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static size_t continuation_length(const char *at) {
    if (at[0] != '\\')
        return 0;
    if (at[1] == '\r')
        return at[2] == '\n' ? 3 : 2;
    return at[1] == '\n' ? 2 : 0;
}

// Stops at a comment that never ends.
static const char *skip_blanks(const char *at, token *next) {
    for (;;) {
        if (*at == '\n' || *at == '\r') {
            next->starts_line = true;
            at++;
        } else if (*at && strchr(" \t\v\f", *at)) {
            at++;
        } else if (continuation_length(at)) {
            at += continuation_length(at);
        } else if (at[0] == '/' && at[1] == '/') {
            while (*at && *at != '\n' && *at != '\r')
                at += MAX(continuation_length(at), 1);
        } else if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/")) {
            at = strstr(at + 2, "*/") + 2;
        } else {
            return at;
        }
        next->follows_space = true;
    }
}

static bool is_hexadecimal(const char *number) {
    return number[0] == '0' && (number[1] == 'x' || number[1] == 'X');
}

static size_t number_length(const char *text) {
    size_t length = 1;
    for (;; length++) {
        char c = text[length];
        bool after_e =
            (text[length - 1] == 'e' || text[length - 1] == 'E') && !is_hexadecimal(text);
        if (!is_name_part(c) && c != '.' && !(after_e && (c == '+' || c == '-')))
            return length;
    }
}

size_t mote_glsl_token_length(const char *text, token_kind *kind) {
    size_t length = 1;
    if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
        *kind = TOKEN_NUMBER;
        return number_length(text);
    }
    if (is_name_part(text[0])) {
        *kind = TOKEN_NAME;
        while (is_name_part(text[length]))
            length++;
        return length;
    }
    if (text[0] == '"' && text[1 + strcspn(text + 1, "\"\n")] == '"') {
        *kind = TOKEN_STRING;
        return 2 + strcspn(text + 1, "\"");
    }

    *kind = strchr("+-*/%<>=!&|^~?:;,.()[]{}#", text[0]) ? TOKEN_SYMBOL : TOKEN_INVALID;
    for (int i = 0; i < COUNT_OF(symbols); i++)
        if (text[0] == symbols[i][0] && strncmp(text, symbols[i], strlen(symbols[i])) == 0)
            return strlen(symbols[i]);
    while (((unsigned char)text[length] & 0xc0) == 0x80)
        length++;
    return length;
}

bool mote_glsl_lex(arena *memory, arena *list_memory, effort *total, const source *text,
                   token_list *tokens) {
    if (!mote_spend_effort(total, (int64_t)text->length * EFFORT_BYTE, (source_location){text, 0}))
        return false;

    for (const char *at = text->text;;) {
        token next = {.text = "", .starts_line = at == text->text};
        const char *after_last = at;
        at = skip_blanks(at, &next);
        next.where = (source_location){text, (size_t)(at - text->text)};

        if (at[0] == '/' && at[1] == '*')
            return FAIL_AT(memory->error, next.where, "this comment never ends");
        if (!*at) {
            next.starts_line = true;
            next.where.offset = (size_t)(after_last - text->text);
            return PUSH(list_memory, *tokens, next);
        }

        size_t length = mote_glsl_token_length(at, &next.kind);
        if (length > MAX_TOKEN_LENGTH)
            return FAIL_LIMIT(memory->error, next.where, "this is more than %d characters long",
                              MAX_TOKEN_LENGTH);
        if (tokens->count == MAX_TOKENS)
            return FAIL_LIMIT(memory->error, next.where, "this has more than %d tokens",
                              MAX_TOKENS);

        total->spent += EFFORT_NODE;
        size_t quotes = next.kind == TOKEN_STRING;
        next.text = mote_arena_text(memory, at + quotes, length - 2 * quotes);
        if (!next.text || !PUSH(list_memory, *tokens, next))
            return false;
        at += length;
    }
}

static unsigned digit_value(char c) {
    const char *digits = "0123456789abcdef";
    const char *found = is_name_part(c) ? strchr(digits, c | 0x20) : NULL;
    return found ? (unsigned)(found - digits) : 16;
}

static bool read_integer(const token *number, scalar_type *type, uint32_t *bits,
                         mote_error *error) {
    const char *at = number->text;
    unsigned base = is_hexadecimal(at) ? 16 : at[0] == '0' ? 8 : 10;
    const char *digits = base == 16 ? at + 2 : at;

    uint64_t value = 0;
    for (at = digits; digit_value(*at) < base; at++) {
        value = value * base + digit_value(*at);
        if (value > UINT32_MAX)
            return FAIL_AT(error, number->where, "%s does not fit in 32 bits", number->text);
    }

    bool is_unsigned = *at == 'u' || *at == 'U';
    if (at == digits || at[is_unsigned])
        return FAIL_AT(error, number->where, "\"%s\" is not a number", number->text);

    *type = is_unsigned ? SCALAR_UINT : SCALAR_INT;
    *bits = (uint32_t)value;
    return true;
}

bool mote_glsl_number(const token *number, scalar_type *type, uint32_t *bits, mote_error *error) {
    const char *text = number->text;
    if (is_hexadecimal(text) || !strpbrk(text, ".eE"))
        return read_integer(number, type, bits, error);

    float value;
    const char *suffix = text + mote_scan_float(text, text + strlen(text), &value);
    if (same_text(suffix, "lf") || same_text(suffix, "LF"))
        return FAIL_AT(error, number->where, "kernels have no \"double\"; leave out the %s",
                       suffix);
    if (*suffix && !same_text(suffix, "f") && !same_text(suffix, "F"))
        return FAIL_AT(error, number->where, "\"%s\" is not a number", text);

    *type = SCALAR_FLOAT;
    *bits = bits_of_float(value);
    return true;
}
