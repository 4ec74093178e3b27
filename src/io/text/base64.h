// Decodes base64 (RFC 4648).
#pragma once

#include "base/common.h"

// Blanks are passed over, and padding is optional. `to` needs room for three quarters of the text.
// False at any other character.
static inline bool decode_base64(const char *text, char *to, size_t *size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    int bit_count = 0;
    for (*size = 0; *text && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit && (unsigned char)*text > ' ')
            return false;
        if (!digit)
            continue;

        bits = bits << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8)
            to[(*size)++] = (char)(bits >> (bit_count -= 8));
    }
    return !text[strspn(text, "= \t\r\n")];
}
