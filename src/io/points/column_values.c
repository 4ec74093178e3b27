// Reads one value of a point file's column from its text.
#include "io/points/columns.h"

#include "base/number.h"

#include <math.h>

#define MAX_NUMBER_LENGTH 64 // of one with a decimal comma

// A float holds every integer up to this one.
#define FLOAT_INTEGER_LIMIT 0x1p24

static number_form read_word(span text, double *value) {
    static const struct {
        const char *word;
        double value;
    } words[] = {
        {"false", 0}, {"true", 1}, {"nan", NAN}, {"inf", INFINITY}, {"infinity", INFINITY}};

    text.start += !span_is_empty(text) && (*text.start == '-' || *text.start == '+');
    for (int i = 0; i < COUNT_OF(words); i++) {
        if (span_is(text, words[i].word)) {
            *value = words[i].value;
            return NUMBER_WHOLE;
        }
    }
    return NOT_A_NUMBER;
}

// Returns the length that was read.
static size_t scan(span text, bool is_precise, double *value) {
    size_t length = is_precise ? mote_scan_double(text.start, text.end, value) : 0;
    if (is_precise && rounds_once_to_float(*value))
        return length;

    float rounded;
    length = mote_scan_float(text.start, text.end, &rounded);
    if (!is_precise || (float)*value != rounded)
        *value = rounded;
    return length;
}

static number_form read_with_comma(span text, size_t comma, bool is_precise, double *value) {
    char with_point[MAX_NUMBER_LENGTH];
    size_t length = text.end - text.start;
    if (length > sizeof with_point)
        return NOT_A_NUMBER;

    memcpy(with_point, text.start, length);
    with_point[comma] = '.';
    bool is_number = scan((span){with_point, with_point + length}, is_precise, value) == length;
    return is_number ? NUMBER_WITH_COMMA : NOT_A_NUMBER;
}

number_form mote_read_number(span text, bool is_precise, double *value) {
    size_t length = scan(text, is_precise, value);
    if (length == 0)
        return read_word(text, value);
    if (text.start + length < text.end)
        return text.start[length] == ',' ? read_with_comma(text, length, is_precise, value)
                                         : NOT_A_NUMBER;

    for (const char *at = text.start; at < text.end; at++)
        if (*at == '.' || ascii_lower(*at) == 'e')
            return NUMBER_REAL;

    // Any larger integer is rounded in the end, and must be rounded only once.
    if (fabs(*value) >= FLOAT_INTEGER_LIMIT && fabs(*value) < 0x1p53)
        mote_scan_double(text.start, text.end, value);
    return NUMBER_WHOLE;
}
