// The shaders under errors/, which must be refused.
//
// Blank lines divide a file into cases. One line of each ends in `// error: ` and a part of the
// message, or in `// absent: ` if glslang, which does not link here, takes the case.
#pragma once

#include <stdbool.h>

typedef struct error_case {
    const char *file;
    const char *text; // on the lines that it has in its file, and with a main() added if need be
    int line;
    char message[128];
    bool is_good_glsl;
} error_case;

void for_each_error_case(void (*visit)(const error_case *refused));
