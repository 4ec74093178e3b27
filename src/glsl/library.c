// The built-in functions: those written in GLSL under library/, and the native ones.
//
// A shader calls few of them, so each is parsed only when its name first comes up.
#include "base/embedded.h"
#include "glsl/parser.h"
#include "noise/natives.h"

#define NOT_NATIVE (-1)

// A declaration that uses one of these stands for one of each size, from `least_size` to 4.
static const struct {
    const char *name;
    scalar_type scalar;
    int least_size;
} generics[] = {
    {"genType", SCALAR_FLOAT, 1}, {"genIType", SCALAR_INT, 1}, {"genUType", SCALAR_UINT, 1},
    {"genBType", SCALAR_BOOL, 1}, {"genVec", SCALAR_FLOAT, 2}, {"genIVec", SCALAR_INT, 2},
    {"genUVec", SCALAR_UINT, 2},  {"genBVec", SCALAR_BOOL, 2},
};

const glsl_type *mote_glsl_generic_type(const char *name, int size) {
    for (int i = 0; i < COUNT_OF(generics); i++)
        if (same_text(name, generics[i].name))
            return vector_type(generics[i].scalar, size);
    return NULL;
}

static int least_size(const token *declaration) {
    for (const token *at = declaration; !token_is(at, ")"); at++)
        for (int i = 0; i < COUNT_OF(generics); i++)
            if (token_is(at, generics[i].name))
                return generics[i].least_size;
    return 4;
}

static bool index_text(parser *p, const source *text, int native) {
    token_list tokens = {0};
    if (!mote_glsl_preprocess(p->memory, text, p->environment, &tokens))
        return false;

    int depth = 0;
    const token *start = tokens.items;
    for (const token *at = start; at->kind != TOKEN_END; at++) {
        depth += token_is(at, "{") - token_is(at, "}");
        if (depth > 0 || (!token_is(at, ";") && !token_is(at, "}")))
            continue;

        if (!PUSH(p->memory, p->library, (library_entry){start, native, false}))
            return false;
        start = at + 1;
    }
    return true;
}

static bool index_native(parser *p, int native) {
    const char *prototype = mote_noise_library_scalar.functions[native].prototype;
    size_t length = strlen(prototype);
    source *text = NEW(p->memory, source);
    char *declaration = NEW_ARRAY(p->memory, char, length + 2);
    if (!text || !declaration)
        return false;

    memcpy(declaration, prototype, length + 1);
    declaration[length] = ';';
    *text = (source){.name = "built-in", .text = declaration, .length = length + 1};
    return index_text(p, text, native);
}

static bool index_library(parser *p) {
    if (p->library.count > 0)
        return true;

    for (const source *text = mote_embedded_library; text->name; text++)
        if (!index_text(p, text, NOT_NATIVE))
            return false;
    for (int i = 0; i < mote_noise_library_scalar.count; i++)
        if (!index_native(p, i))
            return false;
    return true;
}

static bool load(parser *p, const library_entry *entry, int size) {
    position caller = p->at;
    p->at = (position){.next = entry->start, .in_library = true, .generic_size = size};
    function *loaded = mote_glsl_parse_builtin(p);
    p->at = caller;
    if (!loaded)
        return false;

    loaded->is_native = entry->native != NOT_NATIVE;
    loaded->native = entry->native;
    if (!loaded->body && !loaded->is_native)
        loaded->primitive = mote_glsl_primitive(loaded);
    if (!loaded->body)
        loaded->folds = loaded->primitive && mote_glsl_is_arithmetic(loaded->primitive);
    return PUSH(p->memory, p->builtins, loaded);
}

// The name follows the result's type.
static const token *name_of(const library_entry *entry) {
    return entry->start + 1;
}

bool mote_glsl_load_builtins(parser *p, const char *name) {
    if (!index_library(p))
        return false;

    for (int i = 0; i < p->library.count; i++) {
        library_entry *entry = &p->library.items[i];
        if (entry->is_loaded || !token_is(name_of(entry), name))
            continue;

        entry->is_loaded = true;
        for (int size = least_size(entry->start); size <= 4; size++)
            if (!load(p, entry, size))
                return false;
    }
    return true;
}

void mote_glsl_suggest_builtins(parser *p, suggestion *search) {
    for (int i = 0; i < p->library.count; i++)
        if (name_of(&p->library.items[i])->text[0] != '_')
            mote_suggest(search, name_of(&p->library.items[i])->text);
}
