// `mote schema`: a JSON Schema of scenes. schema.json has a scene's own keys, and ends with a map
// of definitions, to which this adds the operators.
#include "cli.h"
#include "templates.h"

#include <math.h>
#include <string.h>

#define DEFINITION "{\"$ref\": \"#/definitions/%s%s\"}"

static const char *const lists[] = {"emit", "init", "forces", "update"};

static void print_escaped(const char *text) {
    for (; *text; text++)
        printf(strchr("\"\\", *text) ? "\\%c" : "%c", *text);
}

static void print_description(const char *help, const char *unit, const char *default_value) {
    printf("{\"description\": \"");
    print_escaped(help);
    if (unit[0])
        printf(" In %s.", unit);
    if (default_value[0])
        printf(" Default: ");
    print_escaped(default_value);
    printf("\", ");
}

static void print_number(const mote_parameter_info *parameter) {
    printf("\"anyOf\": [{\"type\": \"%s\"", parameter->type[0] == 'f' ? "number" : "integer");
    if (isfinite(parameter->min))
        printf(", \"minimum\": %.7g", parameter->min);
    if (isfinite(parameter->max))
        printf(", \"maximum\": %.10g", parameter->max);
    printf("}, " DEFINITION "]", "varying", "");
}

static void print_choices(const char *choices) {
    printf("\"enum\": [\"");
    for (; *choices; choices++)
        printf(*choices == ' ' ? "\", \"" : "%c", *choices);
    printf("\"]");
}

static void print_parameter(const mote_parameter_info *parameter) {
    const char *type = parameter->type;
    printf(",\n      \"%s\": ", parameter->name);
    print_description(parameter->help, parameter->unit, parameter->default_value);

    if (parameter->choices[0])
        print_choices(parameter->choices);
    else if (!strcmp(type, "float") || !strcmp(type, "int") || !strcmp(type, "uint"))
        print_number(parameter);
    else
        printf("\"allOf\": [" DEFINITION "]", strstr(type, "vec") ? strstr(type, "vec") : type, "");
    printf("}");
}

// An emitter takes any attribute as a key.
static void print_operator(const mote_operator_info *op) {
    printf(",\n    \"operator_%s\": ", op->name);
    print_description(op->help, "", "");
    printf(
        "\"type\": [\"object\", \"null\"], \"additionalProperties\": %s, \"properties\": {\n"
        "      \"name\": {\"description\": \"Needed if it is used twice.\", \"type\": \"string\"}",
        strstr(op->lists, "emit") ? "true" : "false");
    for (int i = 0; i < op->parameter_count; i++)
        print_parameter(op->parameters[i]);
    printf("}}");
}

static void print_members(const mote_catalog *catalog, const char *list, bool as_map) {
    const mote_operator_info *op;
    const char *comma = "";
    for (int i = 0; (op = mote_catalog_operator(catalog, i)); i++) {
        if (!strstr(op->lists, list))
            continue;

        printf("%s\"%s\"", comma, op->name);
        if (as_map)
            printf(": " DEFINITION, "operator_", op->name);
        comma = ", ";
    }
}

// An item is a name alone, or a map of one name.
static void print_list(const mote_catalog *catalog, const char *list) {
    printf(",\n    \"%s_names\": {\"enum\": [", list);
    print_members(catalog, list, false);
    printf("]},\n    \"%s\": {\"anyOf\": [" DEFINITION ", {\"type\": \"string\"}, "
           "{\"type\": \"object\", \"maxProperties\": 1, \"properties\": {",
           list, list, "_names");
    print_members(catalog, list, true);
    printf("}}]}");
}

static int print_schema(const mote_catalog *catalog, const void *unused) {
    (void)unused;
    static const char ending[] = "\n  }\n}\n";
    fwrite(scene_schema->text, 1, scene_schema->length - strlen(ending), stdout);

    for (int i = 0; i < COUNT_OF(lists); i++)
        print_list(catalog, lists[i]);
    for (int i = 0; mote_catalog_operator(catalog, i); i++)
        print_operator(mote_catalog_operator(catalog, i));
    fputs(ending, stdout);
    return EXIT_OK;
}

int schema_command(const command *self, char **arguments) {
    int status;
    if (!read_options(self, arguments, (const option[]){{0}}, NULL, &status))
        return status;
    return with_catalog(print_schema, NULL);
}
