// Builds the nodes of constructors and calls, and chooses among overloads.
#include "compiler/glsl/parse/parser.h"

#include <stdio.h>

#define NO_MATCH UINT64_MAX

static bool check_components(parser *p, source_location where, const glsl_type *type,
                             expression_list arguments) {
    int given = 0;
    for (int i = 0; i < arguments.count; i++) {
        const expression *argument = arguments.items[i];
        if (argument->type->kind != TYPE_NUMERIC ||
            (is_matrix(type) && is_matrix(argument->type) && arguments.count > 1))
            return PARSE_ERROR(p, argument->where, "a %s cannot be part of a %s",
                               argument->type->name, type->name);
        if (given >= type->size)
            return PARSE_ERROR(p, argument->where, "this is one value too many for a %s",
                               type->name);
        given += argument->type->size;
    }

    bool fills = given == 1 ||
                 (arguments.count == 1 && is_matrix(type) && is_matrix(arguments.items[0]->type));
    if (given < type->size && !fills)
        return PARSE_ERROR(p, where, "a %s needs %d numbers, not %d", type->name, type->size,
                           given);
    return true;
}

static bool check_parts(parser *p, source_location where, const glsl_type *type,
                        expression_list arguments) {
    int wanted = type->kind == TYPE_ARRAY ? type->length : type->fields.count;
    if (wanted == 0)
        return PARSE_ERROR(p, where, "a %s cannot be made here", type->name);
    if (arguments.count != wanted)
        return PARSE_ERROR(p, where, "a %s needs %d values, not %d", type->name, wanted,
                           arguments.count);

    for (int i = 0; i < wanted; i++) {
        const glsl_type *part =
            type->kind == TYPE_ARRAY ? type->element : type->fields.items[i].type;
        arguments.items[i] = mote_glsl_convert(p, arguments.items[i], part);
        if (!arguments.items[i])
            return false;
    }
    return true;
}

expression *mote_glsl_construct(parser *p, source_location where, const glsl_type *type,
                                expression_list arguments) {
    if (type->kind == TYPE_ARRAY && type->length == 0) {
        if (!mote_glsl_check_size(p, where, (int64_t)arguments.count * type->element->size))
            return NULL;

        type = mote_glsl_array_type(p->memory, type->element, arguments.count);
        if (!type)
            return NULL;
    }

    if (!(type->kind == TYPE_NUMERIC ? check_components : check_parts)(p, where, type, arguments))
        return NULL;
    return mote_glsl_node(
        p, (expression){
               .kind = EXPRESSION_CONSTRUCT, .type = type, .where = where, .arguments = arguments});
}

bool mote_glsl_same_parameters(const function *a, const function *b) {
    if (a->parameters.count != b->parameters.count)
        return false;

    for (int i = 0; i < a->parameters.count; i++)
        if (!mote_glsl_same_type(a->parameters.items[i]->type, b->parameters.items[i]->type))
            return false;
    return true;
}

// A bit for each argument that would have to be converted.
static uint64_t conversions(const function *candidate, expression_list arguments) {
    if (candidate->parameters.count != arguments.count)
        return NO_MATCH;

    uint64_t converted = 0;
    for (int i = 0; i < arguments.count; i++) {
        const glsl_variable *parameter = candidate->parameters.items[i];
        const glsl_type *given = arguments.items[i]->type;
        if ((parameter->is_input && !mote_glsl_converts(given, parameter->type)) ||
            (parameter->is_output && !mote_glsl_converts(parameter->type, given)))
            return NO_MATCH;
        converted |= (uint64_t)!mote_glsl_same_type(given, parameter->type) << i;
    }
    return converted;
}

typedef LIST(const function *) function_list;

static bool add_candidate(parser *p, function_list *candidates, const function *candidate) {
    count_search(p, (int64_t)candidates->count * (candidate->parameters.count + 1));
    for (int i = 0; i < candidates->count; i++)
        if (mote_glsl_same_parameters(candidates->items[i], candidate))
            return true;
    return spend_node(p, p->at.next->where) && PUSH(p->memory, *candidates, candidate);
}

// The shader's own functions come first, and so hide built-ins with the same parameters. A shader
// from elsewhere cannot know of our noise functions, so those give way to any of its own that fits.
static bool find_candidates(parser *p, const token *called, expression_list arguments,
                            function_list *candidates) {
    const char *name = called->text;
    for (const symbol *known = p->at.symbols; known; known = known->previous) {
        count_search(p, 1);
        if (known->function && same_text(known->name, name) &&
            !add_candidate(p, candidates, known->function))
            return false;
    }

    bool user_overload_fits = false;
    for (int i = 0; i < candidates->count; i++)
        user_overload_fits |= conversions(candidates->items[i], arguments) != NO_MATCH;

    if (!mote_glsl_builtin_is_visible(p, called))
        return true;
    if (!mote_glsl_load_builtins(p, name))
        return false;
    for (int i = 0; i < p->builtins.count; i++)
        if (same_text(p->builtins.items[i]->name, name) &&
            !(user_overload_fits && p->builtins.items[i]->is_native) &&
            !add_candidate(p, candidates, p->builtins.items[i]))
            return false;
    return true;
}

// The winner converts a strict subset of the arguments that any other match converts.
static bool beats_all(const function *candidate, function_list candidates,
                      expression_list arguments) {
    uint64_t own = conversions(candidate, arguments);
    for (int i = 0; i < candidates.count; i++) {
        uint64_t other = conversions(candidates.items[i], arguments);
        if (candidates.items[i] != candidate && ((own & ~other) || own == other))
            return false;
    }
    return own != NO_MATCH;
}

typedef struct type_names {
    char text[160];
} type_names;

static void add_type_name(type_names *names, const glsl_type *type) {
    size_t used = strlen(names->text);
    snprintf(names->text + used, sizeof names->text - used, "%s%s", used ? ", " : "", type->name);
}

static expression *report_no_overload(parser *p, const token *name, function_list candidates,
                                      expression_list arguments) {
    type_names given = {""};
    for (int i = 0; i < arguments.count; i++)
        add_type_name(&given, arguments.items[i]->type);

    // As an example, the overload that takes the most of these arguments as they are.
    const function *nearest = candidates.items[0];
    int most_alike = -1;
    for (int i = 0; i < candidates.count; i++) {
        const function *candidate = candidates.items[i];
        if (conversions(candidate, arguments) != NO_MATCH)
            return PARSE_ERROR_NULL(
                p, name->where, "%s(%s) could mean more than one function; convert the arguments",
                name->text, given.text);

        int alike = candidate->parameters.count == arguments.count;
        for (int k = 0; k < MIN(candidate->parameters.count, arguments.count); k++)
            alike += 2 * (candidate->parameters.items[k]->type == arguments.items[k]->type);
        if (alike > most_alike) {
            nearest = candidate;
            most_alike = alike;
        }
    }

    type_names taken = {""};
    for (int i = 0; i < nearest->parameters.count; i++)
        add_type_name(&taken, nearest->parameters.items[i]->type);
    return PARSE_ERROR_NULL(p, name->where, "no function %s(%s); the nearest is %s(%s)", name->text,
                            given.text, name->text, taken.text);
}

static expression *build_call(parser *p, source_location where, const function *called,
                              expression_list arguments) {
    for (int i = 0; i < arguments.count; i++)
        if (called->parameters.items[i]->is_output &&
            !mote_glsl_check_target(p, arguments.items[i]))
            return NULL;

    if (mote_glsl_raises(called))
        p->shader->raised_at = where;

    function *caller = p->at.function;
    expression *call = mote_glsl_node(p, (expression){.kind = EXPRESSION_CALL,
                                                      .type = called->result,
                                                      .where = where,
                                                      .function = called,
                                                      .arguments = arguments});
    if (!call || !caller)
        return call;

    caller->is_foldable &= called->is_foldable;
    return called->is_builtin || PUSH(p->memory, caller->calls, call) ? call : NULL;
}

expression *mote_glsl_call(parser *p, const token *name, expression_list arguments) {
    function_list candidates = {0};
    if (!find_candidates(p, name, arguments, &candidates))
        return NULL;
    if (candidates.count == 0) {
        mote_glsl_unknown_name(p, name, "function");
        return NULL;
    }

    for (int i = 0; i < candidates.count; i++)
        if (beats_all(candidates.items[i], candidates, arguments))
            return build_call(p, name->where, candidates.items[i], arguments);
    return report_no_overload(p, name, candidates, arguments);
}
