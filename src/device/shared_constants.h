// Passes C constants to a shader as #defines, so that each is written once.
#pragma once

#include "base/string_builder.h"

#define STRINGIFY(...) #__VA_ARGS__
#define STRINGIFY_VALUE(...) STRINGIFY(__VA_ARGS__)

// A line of GLSL that defines a macro as C has it.
#define SHARE(macro) "#define " #macro " " STRINGIFY_VALUE(macro) "\n"

// For what the preprocessor cannot stringify, such as an enumerator. A table ends with {0}.
typedef struct shared_integer {
    const char *name;
    int value;
} shared_integer;

#define NAMED(name) \
    { #name, name }

// A field's offset in 32-bit words.
#define WORD_OFFSET(type, field) ((int)offsetof(type, field) / 4)

static inline void share_ints(string_builder *text, const shared_integer *constants) {
    for (; constants->name; constants++)
        mote_string_line(text, "#define %s %d", constants->name, constants->value);
}

static inline void share_uints(string_builder *text, const shared_integer *constants) {
    for (; constants->name; constants++)
        mote_string_line(text, "#define %s %du", constants->name, constants->value);
}
