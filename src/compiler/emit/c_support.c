// Writes out c_support.h, with the headers that it includes expanded inline.
#include "compiler/emit/c.h"

#define MAX_HEADERS 64

typedef struct expansion {
    string_builder *text;
    bool includes_public;
    bool is_written[MAX_HEADERS];
} expansion;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// `name` ends with a quote, and lacks the first folder of the header's path. -1 if there is none.
static int find_header(const char *name) {
    for (int i = 0; i < MAX_HEADERS && mote_embedded_kernel_headers[i].name; i++) {
        const char *known = strchr(mote_embedded_kernel_headers[i].name, '/') + 1;
        if (starts_with(name, known) && name[strlen(known)] == '"')
            return i;
    }
    return -1;
}

static void expand(expansion *state, int header) {
    static const char include[] = "#include \"";
    if (state->is_written[header])
        return;

    state->is_written[header] = true;
    for (const char *line = mote_embedded_kernel_headers[header].text; *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';

        const char *name = starts_with(line, include) ? line + strlen(include) : "";
        int included =
            state->includes_public && starts_with(name, "mote/") ? -1 : find_header(name);
        if (included >= 0)
            expand(state, included);
        else if (!starts_with(line, "#pragma once"))
            mote_string_append(state->text, line, length);
        line += length;
    }
}

void mote_c_support(string_builder *text, bool includes_public) {
    expansion state = {.text = text, .includes_public = includes_public};
    expand(&state, find_header("compiler/emit/c_support.h\""));
}
