// Assertions for calls that are made wrongly on purpose.
#pragma once

#include "support/check.h"

#include <math.h>

// What the calls below are to pass as their last argument.
extern mote_error *error;

// Makes the call twice, with a mote_error and with NULL. Each time it must give `failure`, and the
// error must be a MOTE_ERROR_ARGUMENT whose message holds `cause`.
#define REFUSED_AS(failure, call, cause) \
    for (begin_misuse(); is_misusing();) \
    check_misuse((call) == (failure), cause, #call, __FILE__, __LINE__)
#define REFUSED(call, cause) REFUSED_AS(0, call, cause)

void begin_misuse(void);
bool is_misusing(void);
void check_misuse(bool failed, const char *cause, const char *call, const char *file, int line);

// A call that takes a descriptor. It destroys whatever it makes.
typedef bool desc_call(const void *desc);

typedef struct number_field {
    const char *name;
    size_t offset;
    bool is_double;
} number_field;

#define FIELD(type, name) \
    { #name, offsetof(type, name), sizeof((type *)0)->name == sizeof(double) }

// The call must take `good`, and refuse it with a wrong size, or with a NaN or an infinity in any
// one of the fields, which end with {0}.
void check_desc(desc_call *call, const void *good, const number_field *fields);
