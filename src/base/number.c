// Reads decimal numbers, correctly rounded and whatever the process's locale.
//
// libc rounds correctly, but expects the locale's decimal point. So "1.25" reaches it as "125e-2".
#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_DIGITS 128
#define MAX_EXPONENT 100000
#define POINTLESS_SIZE (MAX_DIGITS + 32)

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

static size_t remove_point(const char *text, const char *end, char pointless[POINTLESS_SIZE]) {
    const char *at = skip_sign(text, end);
    int length = 0;
    pointless[length++] = at > text && *text == '-' ? '-' : '+';
    pointless[length++] = '0';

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
        if (length == MAX_DIGITS)
            exponent++;
        else if (length > 2 || *at != '0')
            pointless[length++] = *at;
    }

    at = scan_exponent(at, end, &exponent);
    snprintf(pointless + length, POINTLESS_SIZE - length, "e%lld", exponent);
    return has_digit ? (size_t)(at - text) : 0;
}

size_t mote_scan_double(const char *text, const char *end, double *value) {
    char pointless[POINTLESS_SIZE];
    size_t length = remove_point(text, end, pointless);
    *value = strtod(pointless, NULL);
    return length;
}

size_t mote_scan_float(const char *text, const char *end, float *value) {
    char pointless[POINTLESS_SIZE];
    size_t length = remove_point(text, end, pointless);
    *value = strtof(pointless, NULL);
    return length;
}
