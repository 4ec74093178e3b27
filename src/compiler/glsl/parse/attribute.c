// The names by which a shader reaches attributes, in all of TouchDesigner's spellings.
#include "compiler/glsl/parse/parser.h"

// The length of the prefix that a name starts with; 0 if it has neither.
static size_t prefix_length(const token *name, const char *plain, const char *advanced) {
    if (strncmp(name->text, advanced, strlen(advanced)) == 0)
        return strlen(advanced);
    return strncmp(name->text, plain, strlen(plain)) == 0 ? strlen(plain) : 0;
}

static bool is_attribute_of(const glsl_external *external, int input) {
    return external->input == input &&
           (external->storage == STORAGE_ATTRIBUTE || external->storage == STORAGE_INPUT);
}

static const glsl_external *look_up(const parser *p, const char *name, int input) {
    count_search(p, p->environment->external_count);
    for (int i = 0; i < p->environment->external_count; i++) {
        const glsl_external *external = &p->environment->externals[i];
        if (is_attribute_of(external, input) && same_text(external->name, name))
            return external;
    }
    return NULL;
}

static const glsl_external *find_attribute(parser *p, const token *name, size_t prefix, int input) {
    suggestion search = {.wrong = name->text + prefix};
    const glsl_external *found = look_up(p, search.wrong, input);
    if (found)
        return found;

    for (int i = 0; i < p->environment->external_count; i++)
        if (is_attribute_of(&p->environment->externals[i], input))
            mote_suggest(&search, p->environment->externals[i].name);

    const char *hint = search.nearest ? mote_suggestion_hint(&search) : ".";
    source_location where = {name->where.source, name->where.offset + prefix};
    return PARSE_ERROR_NULL(
        p, where,
        "no attribute \"%s\"%s%s To add one, declare it under %s `attributes:`, as in "
        "{%s: float}",
        search.wrong, input ? " in this input" : "", hint, input ? "that system's" : "the system's",
        search.wrong);
}

bool mote_glsl_read_input_number(parser *p, const expression *given, int *input) {
    int64_t number;
    if (!mote_glsl_constant_integer(p, given, &number))
        return false;
    if (number < 0 || number > p->environment->extra_input_count)
        return PARSE_ERROR(
            p, given->where,
            "there is no input %lld; input 0 is this system, and the kernel's `inputs:` "
            "lists those from 1 on",
            (long long)number);

    *input = (int)number;
    return true;
}

size_t mote_glsl_input_prefix(const token *name) {
    return prefix_length(name, "TDIn_", "TDInPoint_");
}

static expression *input_node(parser *p, const glsl_external *attribute, expression node) {
    if (!attribute)
        return NULL;

    node.kind = EXPRESSION_INPUT;
    node.type = attribute->type->kind == TYPE_ARRAY ? attribute->type->element : attribute->type;
    node.variable = mote_glsl_use_external(p, attribute, node.where);
    return node.variable ? mote_glsl_node(p, node) : NULL;
}

// The input's number is often a function's parameter, and so is known only once that is inlined.
static expression *any_input_node(parser *p, const token *name, expression node) {
    size_t prefix = mote_glsl_input_prefix(name);
    for (int input = 0; input <= p->environment->extra_input_count; input++) {
        const glsl_external *attribute = look_up(p, name->text + prefix, input);
        if (!attribute)
            continue;

        expression *candidate = input_node(p, attribute, (expression){.where = name->where});
        if (!candidate || !PUSH(p->memory, node.arguments, candidate))
            return NULL;
        if (node.type && node.type != candidate->type)
            return PARSE_ERROR_NULL(p, node.c->where,
                                    "\"%s\" is %s in one input and %s in another, so the input "
                                    "must be a constant here",
                                    attribute->name, node.type->name, candidate->type->name);
        node.type = candidate->type;
    }

    node.kind = EXPRESSION_ANY_INPUT;
    return node.type || find_attribute(p, name, prefix, 0) ? mote_glsl_node(p, node) : NULL;
}

// input = ("TDIn_" | "TDInPoint_") attribute "(" [input "," row ["," element]] ")"
expression *mote_glsl_read_input(parser *p, const token *name, expression_list arguments) {
    if (arguments.count == 1 || arguments.count > 3)
        return PARSE_ERROR_NULL(p, name->where,
                                "%s takes (), (input, row) or (input, row, element)", name->text);

    expression *indices[3] = {0};
    for (int i = 0; i < arguments.count; i++) {
        indices[i] = mote_glsl_convert(p, arguments.items[i], vector_type(SCALAR_UINT, 1));
        if (!indices[i])
            return NULL;
    }

    expression node = {.where = name->where, .a = indices[1], .b = indices[2]};
    if (indices[0] && !indices[0]->is_constant) {
        node.c = indices[0];
        return any_input_node(p, name, node);
    }

    int input = 0;
    if (indices[0] && !mote_glsl_read_input_number(p, arguments.items[0], &input))
        return NULL;
    return input_node(p, find_attribute(p, name, mote_glsl_input_prefix(name), input), node);
}

expression *mote_glsl_count_points(parser *p, source_location where) {
    const token name = {.kind = TOKEN_NAME, .text = "TDNumElements", .where = where};
    expression *count = mote_glsl_call(p, &name, (expression_list){0});
    expression_list arguments = {0};
    if (!count || !PUSH(p->memory, arguments, count))
        return NULL;
    return mote_glsl_construct(p, where, vector_type(SCALAR_INT, 1), arguments);
}

// row = ["[" sequence "]"]
static expression *parse_row(parser *p, const token *name, const glsl_external *external) {
    expression node = {.kind = EXPRESSION_VARIABLE,
                       .type = external->type,
                       .where = name->where,
                       .variable = mote_glsl_use_external(p, external, name->where)};
    if (!node.variable)
        return NULL;

    if (external->storage == STORAGE_ATTRIBUTE && accept(p, "[")) {
        node.kind = EXPRESSION_OWN_ROW;
        node.a = mote_glsl_convert(p, mote_glsl_parse_sequence(p), vector_type(SCALAR_UINT, 1));
        if (!node.a || !mote_glsl_expect(p, "]"))
            return NULL;
    }
    return mote_glsl_node(p, node);
}

// external = name row | "oTDPoint_" attribute row | "cTDArraySize_" attribute | "cTDDimSize"
expression *mote_glsl_parse_external(parser *p, const token *name) {
    const glsl_external *external = mote_glsl_find_external(p, name->text);
    if (external)
        return parse_row(p, name, external);
    if (token_is(name, "cTDDimSize"))
        return mote_glsl_literal(p, name->where, SCALAR_UINT, (uint32_t)p->dimensions->length);

    size_t output = prefix_length(name, "oTDPoint_", "oTDPoint_");
    size_t size = prefix_length(name, "cTDArraySize_", "cTDArraySizePoint_");
    if (!output && !size) {
        mote_glsl_unknown_name(p, name, p->at.next->kind == TOKEN_NAME ? "type" : "variable");
        return NULL;
    }

    external = find_attribute(p, name, output + size, 0);
    if (!external)
        return NULL;
    if (output)
        return parse_row(p, name, external);
    return mote_glsl_literal(p, name->where, SCALAR_UINT, (uint32_t)MAX(external->type->length, 1));
}
