// Path handling, for both Unix and Windows spellings.
#include "io/os/path.h"

#include "base/ascii.h"

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static bool has_drive(const char *path) {
    return ascii_is_letter(path[0]) && path[1] == ':';
}

bool mote_path_is_absolute(const char *path) {
    return is_separator(path[has_drive(path) ? 2 : 0]);
}

static bool starts_with_dot_dot(const char *path) {
    return path[0] == '.' && path[1] == '.' && (!path[2] || is_separator(path[2]));
}

const char *mote_path_name(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (is_separator(*at))
            name = at + 1;
    return name;
}

const char *mote_path_resolve(arena *memory, const char *file, const char *relative) {
    size_t folder_length =
        mote_path_is_absolute(relative) ? 0 : (size_t)(mote_path_name(file) - file);
    char *path = NEW_ARRAY(memory, char, folder_length + strlen(relative) + 1);
    if (!path)
        return NULL;

    memcpy(path, file, folder_length);
    for (char *to = path + folder_length; *relative; relative++)
        *to++ = (char)(is_separator(*relative) ? '/' : *relative);
    return path;
}

char *mote_path_normalize(arena *memory, const char *path) {
    char *normalized = NEW_ARRAY(memory, char, strlen(path) + 2);
    if (!normalized)
        return NULL;

    char *root = normalized + is_separator(path[0]);
    char *fixed = root; // ".." cannot remove what lies before this
    char *to = root;
    normalized[0] = '/';
    for (size_t length; *path; path += length + (path[length] != 0)) {
        length = strcspn(path, "/\\");
        if (starts_with_dot_dot(path) && to > fixed) {
            for (to--; to > fixed && to[-1] != '/';)
                to--;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            memcpy(to, path, length);
            to += length;
            *to++ = '/';
            fixed = starts_with_dot_dot(path) ? to : fixed;
        }
    }

    *(to > root ? to - 1 : to) = 0;
    return normalized;
}

bool mote_path_is_inside(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return false;

    const char *rest = path + length;
    if (length > 0 && folder[length - 1] != '/' && *rest++ != '/')
        return false;
    return !is_separator(rest[0]) && !has_drive(rest) && !starts_with_dot_dot(rest);
}

bool mote_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(mote_path_name(path), '.');
    return dot && span_is(span_of(dot), extension);
}
