// Classes of ASCII characters. Those of <ctype.h> change with the process's locale.
#pragma once

#include "base/common.h"

static inline bool ascii_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline char ascii_lower(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

static inline bool ascii_is_letter(char character) {
    return ascii_lower(character) >= 'a' && ascii_lower(character) <= 'z';
}

static inline bool same_text_in_any_case(const char *a, const char *b) {
    while (*a && ascii_lower(*a) == ascii_lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}
