// Cuts the files under errors/ into cases.
#include "cases.h"

#include "probe.h"

#include <stdio.h>
#include <stdlib.h>

static void (*visit_case)(const error_case *refused);

static void read_case(const char *name, const char *file, const char *start, const char *end) {
    text_buffer text = {0};
    for (const char *at = file; at < start; at++)
        append(&text, "%s", *at == '\n' ? "\n" : "");
    append(&text, "%.*s\n", (int)(end - start), start);
    if (!strstr(text.bytes, "main"))
        append(&text, "void main() {}\n");

    const char *absent = strstr(text.bytes, "// absent: ");
    const char *comment = absent ? absent : strstr(text.bytes, "// error: ");
    if (!comment)
        fail_test(name, 0, "this case expects no error:%s", text.bytes);

    error_case refused = {.file = name, .text = text.bytes, .line = 1, .is_good_glsl = absent};
    for (const char *at = text.bytes; at < comment; at++)
        refused.line += *at == '\n';

    const char *message = strchr(comment, ':') + 2;
    snprintf(refused.message, sizeof refused.message, "%.*s", (int)strcspn(message, "\n"), message);
    visit_case(&refused);
    free(text.bytes);
}

static void read_cases(const char *name, const char *file) {
    for (const char *at = file; *at; at += strspn(at, "\n")) {
        const char *blank = strstr(at, "\n\n");
        const char *end = blank ? blank : at + strlen(at);
        read_case(name, file, at, end);
        at = end;
    }
}

void for_each_error_case(void (*visit)(const error_case *refused)) {
    visit_case = visit;
    for_each_shader("errors", read_cases);
}
