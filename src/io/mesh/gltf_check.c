// Scans a glTF's JSON for what would overflow assimp's stack or never end: deep nesting, and nodes
// that do not form a shallow tree. Whether the JSON is well formed is left to assimp.
#include "io/mesh/check.h"

#include "base/ascii.h"
#include "base/number.h"

#define MAX_NESTING 64
#define MAX_NODES 100000
#define MAX_NODE_DEPTH 256

// The depths in {"nodes": [{"children": [1, 2]}]} and {"scenes": [{"nodes": [0]}]}.
enum {
    IN_ROOT = 1,
    IN_SECTION,
    IN_ITEM,
    IN_MEMBER
};

typedef struct json_scanner {
    const char *path;
    mote_error *error;
    const char *at;
    int depth;
    const char *section; // these two are at the opening quote of a key
    const char *member;
    int item;     // of the section, from 1
    int *parents; // of each node, from 1; or 0
    int *scenes;  // the last that listed each node, from 1; or 0
} json_scanner;

static bool refuse(const json_scanner *s, const char *cause) {
    return FAIL(s->error, MOTE_ERROR_INPUT, "\"%s\" cannot be read as a mesh: %s", s->path, cause);
}

static bool check_limit(const json_scanner *s, double count, int limit, const char *things) {
    return count <= limit ||
           FAIL(s->error, MOTE_ERROR_LIMIT, "\"%s\" has more than %d %s", s->path, limit, things);
}

static bool scan_string(json_scanner *s) {
    const char *start = s->at++;
    bool has_escape = false;
    for (; *s->at && *s->at != '"'; s->at++) {
        has_escape |= *s->at == '\\';
        s->at += *s->at == '\\' && s->at[1];
    }
    s->at += *s->at == '"';

    bool is_key = s->at[strspn(s->at, " \t\r\n")] == ':';
    if (!is_key || (s->depth != IN_ROOT && s->depth != IN_ITEM))
        return true;

    *(s->depth == IN_ROOT ? &s->section : &s->member) = start;
    bool matters = s->depth == IN_ROOT || starts_with(s->section, "\"nodes\"") ||
                   starts_with(s->section, "\"scenes\"");
    return !has_escape || !matters || refuse(s, "one of glTF's own keys is written with an escape");
}

static bool scan_number(json_scanner *s, const char *end) {
    bool is_child = starts_with(s->section, "\"nodes\"") && starts_with(s->member, "\"children\"");
    bool is_root = starts_with(s->section, "\"scenes\"") && starts_with(s->member, "\"nodes\"");
    double number;
    s->at += mote_scan_double(s->at, end, &number);
    if (!is_child && !is_root)
        return true;
    if (!check_limit(s, MAX(number + 1, s->item), MAX_NODES, "nodes"))
        return false;

    int *holder = is_child ? &s->parents[(int)number] : &s->scenes[(int)number];
    if (is_child ? *holder != 0 : *holder == s->item)
        return refuse(s, "a node is listed twice, and glTF's nodes must form trees");
    *holder = s->item;
    return true;
}

static bool scan_punctuation(json_scanner *s) {
    char mark = *s->at++;
    if (mark == '{' && s->depth == IN_ROOT && starts_with(s->section, "\"nodes\""))
        return refuse(s, "this is glTF 1; export it as glTF 2");

    s->depth += (mark == '{' || mark == '[') - ((mark == '}' || mark == ']') && s->depth > 0);
    if (s->depth == IN_ROOT)
        s->item = 1;
    s->item += mark == ',' && s->depth == IN_SECTION;
    return check_limit(s, s->depth, MAX_NESTING, "levels of nesting");
}

// A cycle counts as too deep.
static bool check_depths(const json_scanner *s) {
    for (int node = 0; node < MAX_NODES; node++) {
        int depth = 1;
        for (int up = s->parents[node]; up && depth <= MAX_NODE_DEPTH; up = s->parents[up - 1])
            depth++;
        if (!check_limit(s, depth, MAX_NODE_DEPTH, "levels of nodes"))
            return false;
    }
    return true;
}

bool mote_check_gltf(arena *work, const char *path, const char *json) {
    json_scanner s = {.path = path,
                      .error = work->error,
                      .at = json,
                      .section = "",
                      .member = "",
                      .item = 1,
                      .parents = NEW_ARRAY(work, int, MAX_NODES),
                      .scenes = NEW_ARRAY(work, int, MAX_NODES)};
    bool is_valid = s.parents && s.scenes;

    for (const char *end = json + strlen(json); is_valid && s.at < end;) {
        if (*s.at == '"')
            is_valid = scan_string(&s);
        else if (s.depth == IN_MEMBER && ascii_is_digit(*s.at))
            is_valid = scan_number(&s, end);
        else
            is_valid = scan_punctuation(&s);
    }
    return is_valid && check_depths(&s);
}
