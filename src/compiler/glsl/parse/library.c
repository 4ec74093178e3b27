// The built-in functions: those written in GLSL under compiler/glsl/library/, and the native ones.
//
// A shader calls few of them, so each is parsed only when its name first comes up.
#include "base/embedded.h"
#include "compiler/glsl/parse/parser.h"
#include "compiler/ir/natives.h"

#define NOT_NATIVE (-1)

// A declaration that uses one of these stands for several, its variants: the sizes of vectors, or
// the nine shapes of matrices.
typedef enum generic_kind {
    GENERIC_VECTOR,
    GENERIC_MATRIX,
    GENERIC_TRANSPOSE,
    GENERIC_COLUMN,
    GENERIC_ROW,
} generic_kind;

typedef struct generic {
    const char *name;
    generic_kind kind;
    scalar_type scalar;
    int first_variant;
    int last_variant;
} generic;

static const generic generics[] = {
    {"genType", GENERIC_VECTOR, SCALAR_FLOAT, 1, 4},
    {"genIType", GENERIC_VECTOR, SCALAR_INT, 1, 4},
    {"genUType", GENERIC_VECTOR, SCALAR_UINT, 1, 4},
    {"genBType", GENERIC_VECTOR, SCALAR_BOOL, 1, 4},
    {"genVec", GENERIC_VECTOR, SCALAR_FLOAT, 2, 4},
    {"genIVec", GENERIC_VECTOR, SCALAR_INT, 2, 4},
    {"genUVec", GENERIC_VECTOR, SCALAR_UINT, 2, 4},
    {"genBVec", GENERIC_VECTOR, SCALAR_BOOL, 2, 4},
    {"genMat", GENERIC_MATRIX, SCALAR_FLOAT, 0, 8},
    {"genTranspose", GENERIC_TRANSPOSE, SCALAR_FLOAT, 0, 8},
    {"genColumn", GENERIC_COLUMN, SCALAR_FLOAT, 0, 8},
    {"genRow", GENERIC_ROW, SCALAR_FLOAT, 0, 8},
};

static const generic *find_generic(const char *name) {
    for (int i = 0; name[0] == 'g' && i < COUNT_OF(generics); i++)
        if (same_text(name, generics[i].name))
            return &generics[i];
    return NULL;
}

const glsl_type *mote_glsl_generic_type(const char *name, int variant) {
    const generic *found = find_generic(name);
    if (!found || found->kind == GENERIC_VECTOR)
        return found ? vector_type(found->scalar, variant) : NULL;

    int rows = 2 + variant % 3;
    int columns = 2 + variant / 3;
    if (found->kind == GENERIC_COLUMN || found->kind == GENERIC_ROW)
        return vector_type(SCALAR_FLOAT, found->kind == GENERIC_COLUMN ? rows : columns);
    return found->kind == GENERIC_MATRIX ? mote_glsl_shaped_type(SCALAR_FLOAT, rows, columns)
                                         : mote_glsl_shaped_type(SCALAR_FLOAT, columns, rows);
}

// With no generic type in its signature, a declaration has one variant.
static generic first_generic(const token *declaration) {
    for (const token *at = declaration; !token_is(at, ")"); at++)
        if (find_generic(at->text))
            return *find_generic(at->text);
    return (generic){0};
}

static bool index_text(parser *p, const source *text, int native) {
    token_list tokens = {0};
    if (!mote_glsl_lex(p->memory, &p->library_tokens, p->environment->effort, text, &tokens))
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
    const char *prototype = mote_native_prototype(native);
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

// Whether a text mentions the name, and has not been indexed before.
static bool needs_indexing(bool *indexed, const char *text, const char *name) {
    bool wanted = !*indexed && strstr(text, name);
    *indexed |= wanted;
    return wanted;
}

static bool index_library(parser *p, const char *name) {
    int natives = mote_native_count();
    int texts = 0;
    while (mote_embedded_library[texts].name)
        texts++;
    if (!p->indexed)
        p->indexed = NEW_ARRAY(p->memory, bool, texts + natives);
    if (!p->indexed)
        return false;

    p->environment->effort->spent += EFFORT_START / 4;
    for (int i = 0; i < texts; i++)
        if (needs_indexing(&p->indexed[i], mote_embedded_library[i].text, name) &&
            !index_text(p, &mote_embedded_library[i], NOT_NATIVE))
            return false;
    for (int i = 0; i < natives; i++)
        if (needs_indexing(&p->indexed[texts + i], mote_native_prototype(i), name) &&
            !index_native(p, i))
            return false;
    return true;
}

static bool load(parser *p, const library_entry *entry, int variant) {
    parser_position caller = p->at;
    p->at = (parser_position){.next = entry->start, .in_library = true, .variant = variant};
    function *loaded = mote_glsl_parse_builtin(p);
    p->at = caller;
    if (!loaded)
        return false;

    loaded->is_native = entry->native != NOT_NATIVE;
    loaded->native = entry->native;
    if (!loaded->body && !loaded->is_native)
        loaded->primitive = mote_glsl_primitive(loaded);
    if (!loaded->body)
        loaded->is_foldable = loaded->primitive && mote_glsl_is_arithmetic(loaded->primitive);
    return PUSH(p->memory, p->builtins, loaded);
}

// The name follows the result's type.
static const token *name_of(const library_entry *entry) {
    return entry->start + 1;
}

bool mote_glsl_load_builtins(parser *p, const char *name) {
    for (int i = 0; i < p->builtins.count; i++)
        if (same_text(p->builtins.items[i]->name, name) && !p->at.in_library)
            return true;
    if (!index_library(p, name))
        return false;

    for (int i = 0; i < p->library.count; i++) {
        library_entry *entry = &p->library.items[i];
        if (entry->is_loaded || !token_is(name_of(entry), name))
            continue;

        entry->is_loaded = true;
        generic range = first_generic(entry->start);
        for (int variant = range.first_variant; variant <= range.last_variant; variant++)
            if (!load(p, entry, variant))
                return false;
    }
    return true;
}

bool mote_glsl_suggest_builtins(parser *p, suggestion *search) {
    if (!index_library(p, ""))
        return false;

    for (int i = 0; i < p->library.count; i++)
        if (name_of(&p->library.items[i])->text[0] != '_')
            mote_suggest(search, name_of(&p->library.items[i])->text);
    return true;
}

bool mote_glsl_builtin_is_visible(const parser *p, const token *name) {
    for (const source *file = mote_embedded_operators; name->text[0] == '_' && file->name; file++)
        if (name->where.source == file)
            return true;
    return name->text[0] != '_' || p->at.in_library;
}
