// File names, as people on any system type them.
#include "io/path.h"

#include "io/ascii.h"

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static bool is_absolute(const char *path) {
    bool has_drive = ascii_is_letter(path[0]) && path[1] == ':' && is_separator(path[2]);
    return has_drive || is_separator(path[0]);
}

const char *mote_path_name(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (is_separator(*at))
            name = at + 1;
    return name;
}

const char *mote_path_beside(arena *memory, const char *file, const char *relative) {
    size_t folder_length = is_absolute(relative) ? 0 : (size_t)(mote_path_name(file) - file);
    char *path = NEW_ARRAY(memory, char, folder_length + strlen(relative) + 1);
    if (!path)
        return NULL;

    memcpy(path, file, folder_length);
    for (char *to = path + folder_length; *relative; relative++)
        *to++ = (char)(is_separator(*relative) ? '/' : *relative);
    return path;
}

bool mote_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(mote_path_name(path), '.');
    return dot && span_is(span_of(dot), extension);
}
