// `mote ops`: describes the built-in operators, for a terminal or as the manual's page.
#include "cli.h"

#include <float.h>
#include <math.h>

// "from 0 to 1", the choices, or "".
static const char *describe_range(const mote_parameter_info *parameter, char *text, size_t size) {
    if (parameter->min == FLT_MIN)
        snprintf(text, size, "above 0");
    else if (isfinite(parameter->min) && isfinite(parameter->max))
        snprintf(text, size, "%.10g to %.10g", parameter->min, parameter->max);
    else if (isfinite(parameter->min))
        snprintf(text, size, "%.10g or more", parameter->min);
    else if (isfinite(parameter->max))
        snprintf(text, size, "%.10g or less", parameter->max);
    else
        snprintf(text, size, "%s", parameter->choices);
    return text;
}

static void print_detail(const char *before, const char *text) {
    if (text[0])
        printf("%s%s", before, text);
}

static void print_operator(const mote_operator_info *op) {
    printf("%s: %s\nLists: %s\n", op->name, op->help, op->lists);
    for (int i = 0; i < op->parameter_count; i++) {
        const mote_parameter_info *parameter = op->parameters[i];
        char range[128];
        printf("\n  %s: %s", parameter->name, parameter->type);
        print_detail(" in ", parameter->unit);
        print_detail(", ", describe_range(parameter, range, sizeof range));
        print_detail("; default ", parameter->default_value);
        printf("\n      %s\n", parameter->help);
    }
}

static void print_markdown(const mote_operator_info *op) {
    printf("\n## %s\n\n%s Lists: `%s`.\n\n", op->name, op->help, op->lists);
    printf("| Parameter | Type | Default | Range | Unit | Meaning |\n|---|---|---|---|---|---|\n");
    for (int i = 0; i < op->parameter_count; i++) {
        const mote_parameter_info *parameter = op->parameters[i];
        char range[128];
        printf("| `%s` | %s | %s | %s | %s | %s |\n", parameter->name, parameter->type,
               parameter->default_value, describe_range(parameter, range, sizeof range),
               parameter->unit, parameter->help);
    }
}

typedef struct request {
    const char *name; // NULL for all
    bool as_markdown;
} request;

static int print_operators(const mote_catalog *catalog, const void *argument) {
    const request *wanted = argument;
    bool as_markdown = wanted->as_markdown;
    if (wanted->name) {
        mote_error error;
        const mote_operator_info *op = mote_catalog_find(catalog, wanted->name, &error);
        if (!op)
            return report(&error);
        (as_markdown ? print_markdown : print_operator)(op);
        return EXIT_OK;
    }

    if (as_markdown)
        printf("# Operators\n\n`mote ops --markdown` generates this page from the operators' GLSL "
               "files.\n[Scenes](scenes.md) says where operators go and what values their "
               "parameters take. \"Lists\" names\n"
               "the lists of a system in which an operator can appear.\n");

    const mote_operator_info *op;
    for (int i = 0; (op = mote_catalog_operator(catalog, i)); i++) {
        if (as_markdown)
            print_markdown(op);
        else
            printf("%-16s %-19s %s\n", op->name, op->lists, op->help);
    }
    return EXIT_OK;
}

int ops_command(const command *self, char **arguments) {
    request wanted = {0};
    const option options[] = {
        {"--markdown", "", "write the manual's page", OPTION_FLAG, &wanted.as_markdown, 0, 0}, {0}};
    int status;
    if (!read_options(self, arguments, options, &wanted.name, &status))
        return status;
    return with_catalog(print_operators, &wanted);
}
