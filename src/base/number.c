// Reads decimal numbers, correctly rounded and whatever the process's locale.
//
// Most numbers need only one exact product or quotient (Clinger, "How to read floating point
// numbers accurately"). For the rest, libc rounds correctly, but expects the locale's decimal
// point. So "1.25" reaches it as "125e-2".
#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

// No number midway between two doubles has this many digits. So of any further digits, it matters
// only whether all are 0.
#define MAX_DIGITS 800

#define MAX_EXPONENT 100000
#define NORMALIZED_SIZE (MAX_DIGITS + 32)

static bool digit_at(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static const char *skip_sign(const char *at, const char *end) {
    return at < end && (*at == '+' || *at == '-') ? at + 1 : at;
}

static const char *scan_exponent(const char *text, const char *end, long long *exponent) {
    if (text == end || (*text != 'e' && *text != 'E') || !digit_at(skip_sign(text + 1, end), end))
        return text;

    long long size = 0;
    const char *at = skip_sign(text + 1, end);
    for (; digit_at(at, end); at++)
        size = MIN(10 * size + (*at - '0'), MAX_EXPONENT);
    *exponent += text[1] == '-' ? -size : size;
    return at;
}

static size_t remove_decimal_point(const char *text, const char *end,
                                   char normalized[NORMALIZED_SIZE]) {
    const char *at = skip_sign(text, end);
    int length = 0;
    normalized[length++] = at > text && *text == '-' ? '-' : '+';
    normalized[length++] = '0';

    long long exponent = 0;
    bool has_digit = false;
    bool has_point = false;
    for (; digit_at(at, end) || (at < end && *at == '.' && !has_point); at++) {
        if (*at == '.') {
            has_point = true;
            continue;
        }

        has_digit = true;
        exponent -= has_point;
        if (length == MAX_DIGITS) {
            exponent++;
            if (*at != '0')
                normalized[length - 1] = *at;
        } else if (length > 2 || *at != '0') {
            normalized[length++] = *at;
        }
    }

    at = scan_exponent(at, end, &exponent);
    snprintf(normalized + length, NORMALIZED_SIZE - length, "e%lld", exponent);
    return has_digit ? (size_t)(at - text) : 0;
}

// Reads a number whose digits and power of ten are both exact doubles, and returns 0 for any other.
static size_t scan_short(const char *text, const char *end, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

    const char *first = skip_sign(text, end);
    const char *at = first;
    uint64_t digits = 0;
    for (; digit_at(at, end); at++)
        digits = 10 * digits + (*at - '0');

    long long count = at - first;
    long long exponent = 0;
    if (at < end && *at == '.')
        for (at++; digit_at(at, end); at++, exponent--)
            digits = 10 * digits + (*at - '0');

    count -= exponent;
    at = scan_exponent(at, end, &exponent);
    if (count == 0 || count > 19 || digits >> 53 || llabs(exponent) >= COUNT_OF(powers))
        return 0;

    double size =
        exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    *value = *text == '-' ? -size : size;
    return at - text;
}

size_t mote_scan_double(const char *text, const char *end, double *value) {
    size_t length = scan_short(text, end, value);
    if (length)
        return length;

    char normalized[NORMALIZED_SIZE];
    length = remove_decimal_point(text, end, normalized);
    *value = strtod(normalized, NULL);
    return length;
}

size_t mote_scan_float(const char *text, const char *end, float *value) {
    double wide;
    size_t length = scan_short(text, end, &wide);
    if (length && rounds_once_to_float(wide)) {
        *value = (float)wide;
        return length;
    }

    char normalized[NORMALIZED_SIZE];
    length = remove_decimal_point(text, end, normalized);
    *value = strtof(normalized, NULL);
    return length;
}
