// Defines macros and expands them, by the rules of C without its # operator.
#include "compiler/glsl/preprocess/preprocessor.h"

#include <stdio.h>

#define MAX_MACRO_PARAMETERS 127

macro *mote_glsl_find_macro(const preprocessor *p, const char *name) {
    p->environment->effort->spent += (int64_t)p->macros.count * EFFORT_COMPARISON;
    for (int i = 0; i < p->macros.count; i++)
        if (p->macros.items[i]->name[0] == name[0] && same_text(p->macros.items[i]->name, name))
            return p->macros.items[i];
    return NULL;
}

bool mote_glsl_count_tokens(preprocessor *p, int tokens, source_location where) {
    if (tokens > MAX_TOKENS - p->work)
        return LIMIT_ERROR(p, where, "with its macros and includes, this has more than %d tokens",
                           MAX_TOKENS);

    p->work += tokens;
    return mote_spend_effort(p->environment->effort, (int64_t)(tokens + 1) * EFFORT_NODE, where);
}

static int parameter_number(const macro *definition, const token *name) {
    for (int i = 0; i < definition->parameters.count; i++)
        if (token_is(name, definition->parameters.items[i]))
            return i;
    return -1;
}

// parameters = "(" [name ("," name)*] ")"
static bool read_parameters(preprocessor *p, token_span *line, macro *defined) {
    source_location where = line->at++->where;
    for (bool more = !starts_with(*line, ")"); more; line->at += more) {
        if (!starts_with_name(*line) || parameter_number(defined, line->at) >= 0)
            return PARSE_ERROR(p, where, "a macro's parameters are different names, with commas");
        if (defined->parameters.count == MAX_MACRO_PARAMETERS)
            return LIMIT_ERROR(p, where, "a macro can have at most %d parameters",
                               MAX_MACRO_PARAMETERS);
        if (!PUSH(p->memory, defined->parameters, line->at->text))
            return false;

        line->at++;
        more = starts_with(*line, ",");
    }

    if (!starts_with(*line, ")"))
        return PARSE_ERROR(p, where, "this \"(\" is never closed");
    line->at++;
    return true;
}

static bool same_definition(const macro *a, const macro *b) {
    if (a->takes_arguments != b->takes_arguments || a->parameters.count != b->parameters.count ||
        a->body.end - a->body.at != b->body.end - b->body.at)
        return false;

    for (const token *x = a->body.at, *y = b->body.at; x < a->body.end; x++, y++)
        if (!same_text(x->text, y->text) || parameter_number(a, x) != parameter_number(b, y))
            return false;
    return true;
}

bool mote_glsl_define(preprocessor *p, token_span line) {
    if (!starts_with_name(line))
        return PARSE_ERROR(p, line.at[-1].where, "expected a name after #define");

    const token *name = line.at++;
    macro *defined = NEW(p->memory, macro);
    if (!defined)
        return false;

    defined->name = name->text;
    defined->takes_arguments = starts_with(line, "(") && !line.at->follows_space;
    if (defined->takes_arguments && !read_parameters(p, &line, defined))
        return false;

    defined->body = line;
    if (line.at < line.end && (token_is(line.at, "##") || token_is(line.end - 1, "##")))
        return PARSE_ERROR(p, name->where, "\"##\" needs a token on each side");

    const macro *earlier = mote_glsl_find_macro(p, defined->name);
    if (earlier && !same_definition(earlier, defined))
        return PARSE_ERROR(p, name->where,
                           "%s is already defined as something else; #undef it first",
                           defined->name);
    return earlier || PUSH(p->memory, p->macros, defined);
}

bool mote_glsl_undefine(preprocessor *p, token_span line) {
    if (!starts_with_name(line) || line.at + 1 != line.end)
        return PARSE_ERROR(p, line.at[-1].where, "expected one name after #undef");

    const macro *named = mote_glsl_find_macro(p, line.at->text);
    for (int i = 0; i < p->macros.count; i++)
        if (p->macros.items[i] == named)
            p->macros.items[i] = p->macros.items[--p->macros.count];
    return true;
}

// A token of an expansion that waits to be scanned again, or else the end of that expansion.
typedef struct pending {
    token item;
    macro *ends;
} pending;

typedef struct scanner {
    preprocessor *p;
    LIST(pending) stack; // comes before the input, and its last item first
    token_span input;
} scanner;

// Returns NULL at the end of the input.
static const token *peek_token(scanner *s) {
    while (s->stack.count > 0 && s->stack.items[s->stack.count - 1].ends)
        s->stack.items[--s->stack.count].ends->is_expanding = false;

    if (s->stack.count > 0)
        return &s->stack.items[s->stack.count - 1].item;
    return s->input.at < s->input.end ? s->input.at : NULL;
}

// Call only after peek_token has found a token.
static token take_token(scanner *s) {
    token taken = s->stack.count > 0 ? s->stack.items[--s->stack.count].item : *s->input.at++;
    const macro *named = taken.kind == TOKEN_NAME ? mote_glsl_find_macro(s->p, taken.text) : NULL;
    taken.never_expands |= named && named->is_expanding;
    return taken;
}

typedef LIST(token_list) argument_list;

static bool read_arguments(scanner *s, const token *name, const macro *called,
                           argument_list *arguments) {
    preprocessor *p = s->p;
    token_list argument = {0};
    take_token(s);

    for (int depth = 0; depth >= 0;) {
        if (!peek_token(s))
            return PARSE_ERROR(p, name->where, "the arguments of %s never end", name->text);

        token next = take_token(s);
        depth += token_is(&next, "(") - token_is(&next, ")");
        bool ends = depth < 0 || (depth == 0 && token_is(&next, ","));
        if (!mote_glsl_count_tokens(p, 1, name->where) ||
            !(ends ? PUSH(p->memory, *arguments, argument) : PUSH(p->memory, argument, next)))
            return false;
        if (ends)
            argument = (token_list){0};
    }

    if (called->parameters.count == 0 && arguments->count == 1 && arguments->items[0].count == 0)
        arguments->count = 0;
    if (arguments->count != called->parameters.count)
        return PARSE_ERROR(p, name->where, "the macro %s takes %d arguments, not %d", name->text,
                           called->parameters.count, arguments->count);
    return true;
}

static bool paste(preprocessor *p, token *left, const token *right) {
    if (left->kind == TOKEN_STRING || right->kind == TOKEN_STRING)
        return PARSE_ERROR(p, left->where, "\"##\" cannot join a string");

    size_t length = strlen(left->text) + strlen(right->text);
    if (length > MAX_TOKEN_LENGTH)
        return LIMIT_ERROR(p, left->where, "\"##\" makes this more than %d characters long",
                           MAX_TOKEN_LENGTH);

    char *joined = NEW_ARRAY(p->memory, char, length + 1);
    if (!joined || !mote_glsl_count_tokens(p, (int)length, left->where))
        return false;

    snprintf(joined, length + 1, "%s%s", left->text, right->text);
    if (mote_glsl_token_length(joined, &left->kind) != length)
        return PARSE_ERROR(p, left->where, "\"##\" makes %s, which is not one token", joined);

    left->text = joined;
    left->never_expands = false;
    return true;
}

// Appends one token of a body, or the argument that it names. An error in the body is shown where
// the macro was used.
static bool substitute(preprocessor *p, const macro *called, const token *part,
                       source_location where, const token_list *arguments, token_list *result) {
    int number = parameter_number(called, part);
    if (number < 0) {
        token copy = *part;
        copy.where = where;
        return PUSH(p->memory, *result, copy);
    }

    const token_list *argument = &arguments[number];
    bool is_pasted =
        token_is(part - 1, "##") || (part + 1 < called->body.end && token_is(part + 1, "##"));
    if (!is_pasted)
        return mote_glsl_expand(p, span_of(*argument), result);

    for (int i = 0; i < argument->count; i++)
        if (!PUSH(p->memory, *result, argument->items[i]))
            return false;
    return true;
}

static bool replace(preprocessor *p, const macro *called, source_location where,
                    const token_list *arguments, token_list *result) {
    int left_start = 0; // of the operand before a ##, which may have no tokens
    for (const token *part = called->body.at; part < called->body.end; part++) {
        if (token_is(part, "##"))
            continue;

        int start = result->count;
        if (!substitute(p, called, part, where, arguments, result) ||
            !mote_glsl_count_tokens(p, result->count - start, where))
            return false;

        if (!token_is(part - 1, "##")) {
            left_start = start;
        } else if (start > left_start && result->count > start) {
            token *right = &result->items[start];
            if (!paste(p, right - 1, right))
                return false;
            memmove(right, right + 1, (--result->count - start) * sizeof *right);
        }
    }
    return true;
}

static bool expand_macro(scanner *s, const token *name, macro *called) {
    preprocessor *p = s->p;
    argument_list arguments = {0};
    token_list result = {0};
    if ((called->takes_arguments && !read_arguments(s, name, called, &arguments)) ||
        !replace(p, called, name->where, arguments.items, &result) ||
        !PUSH(p->memory, s->stack, (pending){.ends = called}))
        return false;

    called->is_expanding = true;
    for (int i = result.count - 1; i >= 0; i--) {
        result.items[i].starts_line = i == 0 && name->starts_line;
        if (!PUSH(p->memory, s->stack, (pending){.item = result.items[i]}))
            return false;
    }
    return true;
}

static bool number_line(preprocessor *p, token *name) {
    char digits[24];
    int length =
        snprintf(digits, sizeof digits, "%u", (unsigned)line_of(p, name->where) + p->line_shift);
    name->kind = TOKEN_NUMBER;
    name->text = mote_arena_text(p->memory, digits, (size_t)length);
    return name->text != NULL;
}

static bool scan(scanner *s, token_list *output) {
    preprocessor *p = s->p;
    while (peek_token(s)) {
        token next = take_token(s);
        macro *named = next.kind == TOKEN_NAME && !next.never_expands
                           ? mote_glsl_find_macro(p, next.text)
                           : NULL;
        if (!mote_glsl_count_tokens(p, 0, next.where))
            return false;

        if (named && (!named->takes_arguments || (peek_token(s) && token_is(peek_token(s), "(")))) {
            if (!expand_macro(s, &next, named))
                return false;
        } else if ((token_is(&next, "__LINE__") && !number_line(p, &next)) ||
                   !PUSH(p->memory, *output, next)) {
            return false;
        }
    }
    return true;
}

bool mote_glsl_expand(preprocessor *p, token_span input, token_list *output) {
    if (p->nesting == MAX_NESTING && input.at < input.end)
        return LIMIT_ERROR(p, input.at->where, "macros nest more than %d deep here", MAX_NESTING);

    scanner s = {.p = p, .input = input};
    p->nesting++;
    bool expanded = scan(&s, output);
    p->nesting--;
    return expanded;
}
