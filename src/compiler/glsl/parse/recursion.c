// Finds recursion, whether or not the functions in it are ever called.
#include "compiler/glsl/parse/parser.h"

enum {
    UNSEEN,
    RUNNING,
    FINISHED
};

static bool visit(parser *p, const function *caller, char *states, int depth) {
    states[caller->number] = RUNNING;
    for (int i = 0; i < caller->calls.count; i++) {
        const expression *call = caller->calls.items[i];
        const function *called = call->function;
        if (states[called->number] == RUNNING && called == caller)
            return PARSE_ERROR(p, call->where, "\"%s\" calls itself, and GLSL has no recursion",
                               called->name);
        if (states[called->number] == RUNNING)
            return PARSE_ERROR(p, call->where,
                               "\"%s\" calls itself through \"%s\", and GLSL has no recursion",
                               called->name, caller->name);
        if (depth == MAX_NESTING)
            return LIMIT_ERROR(p, call->where, "calls nest more than %d deep", MAX_NESTING);
        if (states[called->number] == UNSEEN && !visit(p, called, states, depth + 1))
            return false;
    }

    states[caller->number] = FINISHED;
    return true;
}

bool mote_glsl_check_recursion(parser *p) {
    char *states = NEW_ARRAY(p->memory, char, p->shader->function_count);
    for (const symbol *known = p->at.symbols; states && known; known = known->previous)
        if (known->function && states[known->function->number] == UNSEEN &&
            !visit(p, known->function, states, 0))
            return false;
    return states != NULL;
}
