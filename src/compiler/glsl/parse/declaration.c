// The grammar of types, variables and functions.
#include "compiler/glsl/parse/parser.h"

#define MAX_TYPE_DEPTH 16

enum {
    IS_CONST = 1,
    IS_UNIFORM = 2,
    IS_IN = 4,
    IS_OUT = 8,
    IS_SHARED = 16,
    IS_PRECISE = 32
};

// Precision means nothing to the IR: every float has 32 bits, and nothing is contracted.
static const struct {
    const char *word;
    int flags;
} qualifiers[] = {
    {"const", IS_CONST},
    {"uniform", IS_UNIFORM},
    {"in", IS_IN},
    {"out", IS_OUT},
    {"inout", IS_IN | IS_OUT},
    {"highp", 0},
    {"mediump", 0},
    {"lowp", 0},
    {"precise", IS_PRECISE},
    {"precision", 0},
};

static int find_qualifier(const token *word) {
    for (int i = 0; i < COUNT_OF(qualifiers); i++)
        if (token_is(word, qualifiers[i].word))
            return i;
    return -1;
}

// layout = "layout" "(" anything ")". Bindings and the sizes of work groups mean nothing here.
static bool skip_layout(parser *p) {
    if (!mote_glsl_expect(p, "("))
        return false;

    for (int depth = 1; depth > 0; p->at.next++) {
        if (p->at.next->kind == TOKEN_END || peek(p, ";"))
            return mote_glsl_expect(p, ")");
        depth += peek(p, "(") - peek(p, ")");
    }
    return true;
}

static bool parse_qualifiers(parser *p, int allowed, int *flags) {
    *flags = 0;
    for (int i; (i = find_qualifier(p->at.next)) >= 0; p->at.next++) {
        if ((qualifiers[i].flags & (IS_IN | IS_OUT)) && (allowed & IS_UNIFORM))
            return PARSE_ERROR(p, p->at.next->where,
                               "kernels have no \"%s\" variables; they read and write attributes",
                               qualifiers[i].word);
        if (qualifiers[i].flags & ~IS_PRECISE & (~allowed | *flags))
            return PARSE_ERROR(p, p->at.next->where, "\"%s\" cannot stand here",
                               qualifiers[i].word);
        *flags |= qualifiers[i].flags;
    }
    return true;
}

bool mote_glsl_starts_declaration(const parser *p) {
    const token *at = p->at.next;
    if (find_qualifier(at) >= 0 || token_is(at, "struct"))
        return true;
    if (at->kind != TOKEN_NAME || !mote_glsl_find_type(p, at->text))
        return false;

    // A constructor starts with a type too.
    int depth = 0;
    for (at++; at->kind != TOKEN_END && (depth > 0 || token_is(at, "[")); at++)
        depth += token_is(at, "[") - token_is(at, "]");
    return !token_is(at, "(");
}

bool mote_glsl_check_size(parser *p, source_location where, int64_t size) {
    if (size > GLSL_MAX_TYPE_SIZE)
        return LIMIT_ERROR(p, where, "a value can hold at most %d numbers", GLSL_MAX_TYPE_SIZE);
    return true;
}

static bool check_part(parser *p, source_location where, const glsl_type *part) {
    return part->depth < MAX_TYPE_DEPTH ||
           LIMIT_ERROR(p, where, "arrays and structs nest more than %d deep here", MAX_TYPE_DEPTH);
}

// lengths = ("[" [constant] "]")*
static const glsl_type *parse_lengths(parser *p, const glsl_type *element) {
    source_location where = p->at.next->where;
    if (!element || !accept(p, "["))
        return element;

    int64_t length = 0;
    if (!peek(p, "]")) {
        if (!mote_glsl_constant_integer(p, mote_glsl_parse_assignment(p), &length))
            return NULL;
        if (length <= 0)
            return PARSE_ERROR_NULL(p, where, "an array's length must be above 0");
    }
    if (!mote_glsl_expect(p, "]") || !mote_glsl_enter(p))
        return NULL;

    element = parse_lengths(p, element);
    mote_glsl_leave(p, NULL);
    if (element && (element->size == 0 || element->kind == TYPE_SAMPLER))
        return PARSE_ERROR_NULL(p, where, "there can be no array of %s", element->name);
    if (!element || !check_part(p, where, element) ||
        !mote_glsl_check_size(p, where, length * element->size))
        return NULL;
    return mote_glsl_array_type(p->memory, element, (int)length);
}

// declarator = name lengths
static const token *parse_declarator(parser *p, const glsl_type **type) {
    const token *name = mote_glsl_expect_name(p);
    *type = name ? parse_lengths(p, *type) : NULL;
    return *type ? name : NULL;
}

static bool check_complete(parser *p, source_location where, const glsl_type *type) {
    if (type->kind == TYPE_VOID)
        return PARSE_ERROR(p, where, "only a function can be void");
    return type->size > 0 || PARSE_ERROR(p, where, "this array needs a length");
}

// fields = qualifiers type declarator ("," declarator)* ";"
static bool parse_fields(parser *p, glsl_type *record) {
    int flags;
    const glsl_type *base = parse_qualifiers(p, 0, &flags) ? mote_glsl_parse_type(p) : NULL;
    if (!base)
        return false;

    do {
        const glsl_type *type = base;
        const token *name = parse_declarator(p, &type);
        if (!name || !check_complete(p, name->where, type) || !check_part(p, name->where, type) ||
            !mote_glsl_check_size(p, name->where, record->size + type->size))
            return false;
        if (type->kind == TYPE_SAMPLER)
            return PARSE_ERROR(p, name->where, "a sampler must be a uniform or a parameter");

        count_search(p, record->fields.count);
        for (int i = 0; i < record->fields.count; i++)
            if (token_is(name, record->fields.items[i].name))
                return PARSE_ERROR(p, name->where, "there is already a field \"%s\"", name->text);
        if (!PUSH(p->memory, record->fields, (glsl_field){name->text, type, record->size}))
            return false;
        record->size += type->size;
        record->depth = MAX(record->depth, type->depth + 1);
    } while (accept(p, ","));
    return mote_glsl_expect(p, ";");
}

// struct = "struct" [name] "{" fields+ "}"
static const glsl_type *parse_struct(parser *p) {
    bool is_named = !peek(p, "{");
    const token *name = is_named ? mote_glsl_expect_name(p) : p->at.next - 1;
    glsl_type *record = name && mote_glsl_expect(p, "{") ? NEW(p->memory, glsl_type) : NULL;
    if (!record)
        return NULL;

    record->name = name->text;
    record->kind = TYPE_STRUCT;
    do {
        if (!parse_fields(p, record))
            return NULL;
    } while (!accept(p, "}"));
    return !is_named || mote_glsl_declare(p, name, (symbol){.type = record}) ? record : NULL;
}

// type = type-name lengths
const glsl_type *mote_glsl_parse_type(parser *p) {
    const token *name = p->at.next;
    const glsl_type *type = mote_glsl_find_type(p, name->text);
    if (name->kind != TOKEN_NAME)
        mote_glsl_unexpected(p, "a type");
    else if (!type)
        mote_glsl_unknown_name(p, name, "type");
    else
        p->at.next++;
    return name->kind == TOKEN_NAME ? parse_lengths(p, type) : NULL;
}

// head = qualifiers (struct | type)
static const glsl_type *parse_head(parser *p, int allowed, int *flags) {
    if (!parse_qualifiers(p, allowed, flags))
        return NULL;
    if ((*flags & IS_UNIFORM) && p->at.next->kind == TOKEN_NAME && !peek(p, "struct") &&
        token_is(p->at.next + 1, "{"))
        return PARSE_ERROR_NULL(p, p->at.next->where,
                                "kernels have no uniform blocks; declare each uniform by itself");
    return accept(p, "struct") ? parse_struct(p) : mote_glsl_parse_type(p);
}

// initializer = assignment | "{" initializer ("," initializer)* [","] "}"
static expression *parse_initializer(parser *p, const glsl_type *type) {
    source_location where = p->at.next->where;
    if (!accept(p, "{")) {
        expression *value = mote_glsl_parse_assignment(p);
        bool gives_length = value && type->kind == TYPE_ARRAY && type->length == 0 &&
                            value->type->kind == TYPE_ARRAY &&
                            mote_glsl_same_type(type->element, value->type->element);
        return gives_length ? value : mote_glsl_convert(p, value, type);
    }

    expression_list parts = {0};
    do {
        const glsl_type *part_type = parts.count < type->fields.count
                                         ? type->fields.items[parts.count].type
                                         : mote_glsl_indexed_type(type);
        if (!part_type)
            return PARSE_ERROR_NULL(p, p->at.next->where, "this is one value too many for a %s",
                                    type->name);

        expression *part =
            mote_glsl_enter(p) ? mote_glsl_leave(p, parse_initializer(p, part_type)) : NULL;
        if (!part || !PUSH(p->memory, parts, part))
            return NULL;
    } while (accept(p, ",") && !peek(p, "}"));

    if (type->kind == TYPE_NUMERIC && parts.count * parts.items[0]->type->size < type->size)
        return PARSE_ERROR_NULL(p, where, "these are too few values for a %s", type->name);
    return mote_glsl_expect(p, "}") ? mote_glsl_construct(p, where, type, parts) : NULL;
}

// variable = declarator ["=" initializer]
static glsl_variable *parse_variable(parser *p, const glsl_type *type, int flags) {
    const token *name = parse_declarator(p, &type);
    if (!name)
        return NULL;

    expression *initializer = NULL;
    if (accept(p, "=")) {
        initializer = parse_initializer(p, type);
        if (!initializer)
            return NULL;
        type = initializer->type;
    } else if (flags & IS_CONST) {
        return PARSE_ERROR_NULL(p, name->where, "the constant \"%s\" needs a value", name->text);
    }

    if (!check_complete(p, name->where, type))
        return NULL;
    if (type->kind == TYPE_SAMPLER && !(flags & IS_UNIFORM))
        return PARSE_ERROR_NULL(p, name->where, "a sampler must be a uniform or a parameter");

    glsl_variable *variable = mote_glsl_new_variable(p, name->text, type, name->where);
    if (!variable || !mote_glsl_declare(p, name, (symbol){.variable = variable}))
        return NULL;

    variable->initializer = initializer;
    variable->read_only = flags & (IS_CONST | IS_UNIFORM);
    variable->is_precise = flags & IS_PRECISE;
    variable->is_constant =
        initializer && initializer->is_constant && (flags & ~IS_PRECISE) == IS_CONST;
    return variable;
}

// local = head [variable ("," variable)*] ";"
bool mote_glsl_parse_local(parser *p, statement ***end) {
    int flags;
    const glsl_type *type = parse_head(p, IS_CONST, &flags);
    if (!type || accept(p, ";"))
        return type != NULL;

    do {
        glsl_variable *variable = parse_variable(p, type, flags);
        statement *node = variable ? NEW(p->memory, statement) : NULL;
        if (!node)
            return false;

        *node = (statement){
            .kind = STATEMENT_DECLARATION, .where = variable->where, .variable = variable};
        **end = node;
        *end = &node->next;
    } while (accept(p, ","));
    return mote_glsl_expect(p, ";");
}

// parameter = qualifiers type [declarator]
static bool parse_parameter(parser *p, function *declared) {
    int flags;
    source_location where = p->at.next->where;
    const glsl_type *type =
        parse_qualifiers(p, IS_CONST | IS_IN | IS_OUT, &flags) ? mote_glsl_parse_type(p) : NULL;
    const token *name = type && p->at.next->kind == TOKEN_NAME ? parse_declarator(p, &type) : NULL;
    if (!type || !check_complete(p, where, type))
        return false;

    if (declared->parameters.count == MAX_PARAMETERS)
        return LIMIT_ERROR(p, where, "a function can have at most %d parameters", MAX_PARAMETERS);
    if ((flags & IS_OUT) && ((flags & IS_CONST) || type->kind == TYPE_SAMPLER))
        return PARSE_ERROR(p, where, "this parameter cannot be written, so it cannot be out");

    glsl_variable *parameter = mote_glsl_new_variable(p, name ? name->text : "", type, where);
    if (!parameter || (name && !mote_glsl_declare(p, name, (symbol){.variable = parameter})))
        return false;

    parameter->read_only = (flags & IS_CONST) || type->kind == TYPE_SAMPLER;
    parameter->is_output = flags & IS_OUT;
    parameter->is_input = (flags & IS_IN) || !parameter->is_output;
    return PUSH(p->memory, declared->parameters, parameter);
}

// parameters = "(" ["void" | parameter ("," parameter)*] ")"
static bool parse_parameters(parser *p, function *declared) {
    if (!mote_glsl_expect(p, "("))
        return false;
    if (accept_empty_list(p))
        return true;

    do {
        if (!parse_parameter(p, declared))
            return false;
    } while (accept(p, ","));
    return mote_glsl_expect(p, ")");
}

// Calls may already point at a prototype, so a definition takes that over.
static function *merge_with_prototype(parser *p, const symbol *own) {
    function *declared = own->function;
    for (const symbol *known = own->previous; known; known = known->previous) {
        function *earlier = known->function;
        count_search(p, declared->parameters.count + 1);
        if (!earlier || !same_text(known->name, declared->name) ||
            !mote_glsl_same_parameters(earlier, declared))
            continue;

        if (!mote_glsl_same_type(earlier->result, declared->result))
            return PARSE_ERROR_NULL(p, declared->where, "\"%s\" was declared to return %s",
                                    earlier->name, earlier->result->name);
        for (int i = 0; i < earlier->parameters.count; i++) {
            const glsl_variable *before = earlier->parameters.items[i];
            const glsl_variable *now = declared->parameters.items[i];
            if (before->is_input != now->is_input || before->is_output != now->is_output)
                return PARSE_ERROR_NULL(p, now->where,
                                        "\"%s\" was declared with another in or out here",
                                        earlier->name);
        }
        if (earlier->body && peek(p, "{"))
            return PARSE_ERROR_NULL(p, declared->where, "\"%s\" is already defined", earlier->name);
        if (!earlier->body)
            earlier->parameters = declared->parameters;
        return earlier;
    }
    return declared;
}

// definition = ";" | "{" body
static bool parse_definition(parser *p, function *declared) {
    if (!accept(p, "{"))
        return mote_glsl_expect(p, ";");

    p->at.function = declared;
    p->at.has_returned = false;
    declared->body = mote_glsl_parse_body(p);
    p->at.function = NULL;
    if (declared->body && declared->result->kind != TYPE_VOID && !p->at.has_returned)
        return PARSE_ERROR(p, declared->where, "\"%s\" must return %s", declared->name,
                           declared->result->name);
    return declared->body != NULL;
}

// function = name parameters definition
static function *parse_function(parser *p, const glsl_type *result) {
    const token *name = mote_glsl_expect_name(p);
    function *declared = name ? NEW(p->memory, function) : NULL;
    if (!declared || (result->kind != TYPE_VOID && !check_complete(p, name->where, result)))
        return NULL;

    if (result->kind == TYPE_SAMPLER)
        return PARSE_ERROR_NULL(p, name->where, "a sampler must be a uniform or a parameter");

    *declared = (function){.name = name->text,
                           .result = result,
                           .where = name->where,
                           .number = p->shader->function_count++,
                           .is_builtin = p->at.in_library,
                           .is_foldable = p->at.in_library};
    if (!p->at.in_library && !mote_glsl_declare(p, name, (symbol){.function = declared}))
        return NULL;

    // The library's functions have no symbols, so for them this is NULL.
    symbol *own = p->at.symbols;
    p->at.scope++;
    if (!parse_parameters(p, declared))
        return NULL;

    if (own) {
        declared = merge_with_prototype(p, own);
        own->function = declared;
    }

    if (!declared || !parse_definition(p, declared))
        return NULL;

    p->at.scope--;
    p->at.symbols = own;
    return declared;
}

function *mote_glsl_parse_builtin(parser *p) {
    const glsl_type *result = mote_glsl_parse_type(p);
    return result ? parse_function(p, result) : NULL;
}

static bool add_global(parser *p, glsl_variable *variable, int flags) {
    variable->storage = flags & IS_UNIFORM ? STORAGE_UNIFORM : STORAGE_GLOBAL;
    variable->is_shared = flags & IS_SHARED;
    if (variable->storage == STORAGE_UNIFORM && variable->initializer) {
        if (!variable->initializer->is_constant)
            return PARSE_ERROR(p, variable->initializer->where,
                               "a uniform's default must be constant");

        uint32_t *bits = NEW_ARRAY(p->memory, uint32_t, variable->type->size);
        if (!bits || !mote_glsl_evaluate(p->shader, variable->initializer, p->memory,
                                         p->environment->effort, bits))
            return false;
        variable->default_bits = bits;
    }
    return PUSH(p->memory, p->shader->globals, variable);
}

// role = [["flat" | "centroid" | "sample"] ("in" | "out")]
static stage_role parse_role(parser *p, const char **interpolation) {
    if (accept(p, "flat") || accept(p, "centroid") || accept(p, "sample"))
        *interpolation = p->at.next[-1].text;
    return accept(p, "in") ? ROLE_INPUT : accept(p, "out") ? ROLE_OUTPUT : ROLE_NONE;
}

// global = [layout] (["in"] ";" | role head (function | [variable ("," variable)*] ";"))
bool mote_glsl_parse_global(parser *p) {
    while (accept(p, "layout"))
        if (!skip_layout(p))
            return false;
    if (peek(p, "in") && token_is(p->at.next + 1, ";"))
        p->at.next++;
    if (accept(p, ";"))
        return true;

    int flags = 0;
    const char *interpolation = NULL;
    stage_role role = p->environment->is_stage ? parse_role(p, &interpolation) : ROLE_NONE;
    bool is_shared = p->environment->has_work_groups && accept(p, "shared");
    const glsl_type *type = parse_head(p, IS_CONST | IS_UNIFORM, &flags);
    flags |= is_shared ? IS_SHARED : 0;
    if (!type || accept(p, ";"))
        return type != NULL;
    if (p->at.next->kind == TOKEN_NAME && token_is(p->at.next + 1, "("))
        return parse_function(p, type) != NULL;

    do {
        glsl_variable *variable = parse_variable(p, type, flags);
        if (!variable || !add_global(p, variable, flags))
            return false;
        variable->role = role;
        variable->interpolation = interpolation;
    } while (accept(p, ","));
    return mote_glsl_expect(p, ";");
}
