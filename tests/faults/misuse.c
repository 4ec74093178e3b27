// Assertions for calls that are made wrongly on purpose.
#include "misuse.h"

static mote_error filled;
mote_error *error = &filled;
static int attempts;

void begin_misuse(void) {
    attempts = 0;
}

bool is_misusing(void) {
    filled = (mote_error){0};
    error = attempts == 1 ? NULL : &filled;
    return attempts++ < 2;
}

void check_misuse(bool failed, const char *cause, const char *call, const char *file, int line) {
    if (!failed)
        fail_test(file, line, "%s was not refused", call);
    if (error && (error->status != MOTE_ERROR_ARGUMENT || !error->message[0] ||
                  !strstr(error->message, cause)))
        fail_test(file, line, "%s gave status %d, \"%s\", and not an argument's error with \"%s\"",
                  call, (int)error->status, error->message, cause);
}

void check_desc(desc_call *call, const void *good, const number_field *fields) {
    max_align_t bad[32] = {0};
    size_t size = *(const size_t *)good;
    require(size + sizeof size <= sizeof bad);
    error = &filled;
    require_ok(call(good), filled);

    // A later release's descriptor is accepted until it sets a field that this release lacks.
    size_t longer = size + sizeof size;
    memcpy(bad, good, size);
    memcpy(bad, &longer, sizeof size);
    require_ok(call(bad), filled);
    ((char *)bad)[longer - 1] = 1;

    const size_t sizes[] = {0, sizeof size, size - 1, longer, SIZE_MAX};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        memcpy(bad, good, size);
        memcpy(bad, &sizes[i], sizeof size);
        REFUSED(call(bad), "size");
    }

    const double numbers[] = {NAN, INFINITY, -INFINITY};
    for (const number_field *field = fields; field && field->name; field++) {
        for (int i = 0; i < COUNT_OF(numbers); i++) {
            float narrow = (float)numbers[i];
            memcpy(bad, good, size);
            if (field->is_double)
                memcpy((char *)bad + field->offset, &numbers[i], sizeof *numbers);
            else
                memcpy((char *)bad + field->offset, &narrow, sizeof narrow);

            for (begin_misuse(); is_misusing();)
                check_misuse(!call(bad), "", field->name, __FILE__, __LINE__);
        }
    }
}
