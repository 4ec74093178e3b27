// Classes of ASCII characters, since those of <ctype.h> change with the process's locale, and
// spans of text.
#pragma once

#include "base/number.h"

#include <math.h>

static inline bool ascii_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline char ascii_lower(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

static inline bool ascii_is_letter(char character) {
    return ascii_lower(character) >= 'a' && ascii_lower(character) <= 'z';
}

static inline bool ascii_is_in_identifier(char character) {
    return ascii_is_letter(character) || ascii_is_digit(character) || character == '_';
}

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// The end of the letters, digits and underscores that a text starts with.
static inline const char *skip_identifier(const char *text) {
    while (ascii_is_in_identifier(*text))
        text++;
    return text;
}

// Part of a longer text.
typedef struct span {
    const char *start, *end;
} span;

// How many bytes of a span a message quotes: whole characters, and none that a terminal would act
// on.
static inline int span_quoted_length(span text) {
    int length = 0;
    while (length < MIN(text.end - text.start, 60) && (unsigned char)text.start[length] >= ' ')
        length++;
    while (length > 0 && text.start + length < text.end && (text.start[length] & 0xc0) == 0x80)
        length--;
    return length;
}

// For "%.*s".
#define SPAN_ARGUMENTS(text) span_quoted_length(text), (text).start

static inline span span_of(const char *text) {
    return (span){text, text + strlen(text)};
}

static inline bool span_is_empty(span text) {
    return text.start == text.end;
}

// `word` is in lower case, and `text` in any.
static inline bool span_is(span text, const char *word) {
    while (text.start < text.end && *word && ascii_lower(*text.start) == *word) {
        text.start++;
        word++;
    }
    return span_is_empty(text) && !*word;
}

// Whether all of the text is a number with no fraction, such as "3" or "1e3".
static inline bool span_to_whole(span text, double *number) {
    size_t length = mote_scan_double(text.start, text.end, number);
    return length > 0 && text.start + length == text.end && *number == floor(*number);
}

// Without the blanks and control characters at its ends.
static inline span span_trimmed(span text) {
    while (text.start < text.end && (unsigned char)*text.start <= ' ')
        text.start++;
    while (text.start < text.end && (unsigned char)text.end[-1] <= ' ')
        text.end--;
    return text;
}
