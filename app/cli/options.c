// Reads a command's options from their table, and prints its help from the same.
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Pairs of neighbouring letters that two names share: a rough likeness, but enough among a dozen.
static int shared_bigrams(const char *a, const char *b) {
    int shared = 0;
    for (a += strspn(a, "-"); a[0] && a[1]; a++) {
        const char pair[] = {a[0], a[1], 0};
        const char swapped[] = {a[1], a[0], 0};
        shared += strstr(b, pair) ? 2 : strstr(b, swapped) != NULL;
    }
    return shared;
}

const char *suggest_name(const char *wrong, const void *names, size_t size) {
    static char hint[96];
    int best = ((int)strlen(wrong + strspn(wrong, "-")) - 2) * 2 / 3;
    hint[0] = 0;

    for (const char *at = names;; at += size) {
        const char *name;
        memcpy(&name, at, sizeof name);
        if (!name)
            return hint;

        if (shared_bigrams(wrong, name) > best && shared_bigrams(wrong, name) > 0) {
            best = shared_bigrams(wrong, name);
            snprintf(hint, sizeof hint, "; did you mean %s?", name);
        }
    }
}

static void print_help(const command *self, const option *options) {
    printf("Usage: mote %s%s%s%s\n\n%s.\n", self->name, *self->operand ? " " : "", self->operand,
           options->name ? " [OPTION]..." : "", self->help);
    for (const option *each = options; each->name; each++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", each->name, each->value_name);
        printf("%s  %-18s %s\n", each == options ? "\n" : "", usage, each->help);
    }
}

static bool read_number(const option *spec, const char *text, const char *end, double *number) {
    char *stop;
    *number = strtod(text, &stop);
    bool is_whole = spec->kind == OPTION_NUMBER || *number == floor(*number);
    return stop != text && stop == end && is_whole && *number >= spec->min && *number <= spec->max;
}

static int set_size(const option *spec, const char *text) {
    const char *cross = strpbrk(text, "xX");
    double width;
    double height;
    if (!cross || !read_number(spec, text, cross, &width) ||
        !read_number(spec, cross + 1, text + strlen(text), &height))
        return misuse("%s takes a size such as 1280x720, with sides from %.0f to %.0f, not \"%s\"",
                      spec->name, spec->min, spec->max, text);

    ((int *)spec->target)[0] = (int)width;
    ((int *)spec->target)[1] = (int)height;
    return EXIT_OK;
}

static int set_option(const option *spec, const char *text) {
    if (spec->kind == OPTION_SIZE)
        return set_size(spec, text);

    double number;
    text_list *list = spec->target;
    if (spec->kind == OPTION_TEXT)
        *(const char **)spec->target = text;
    else if (spec->kind == OPTION_TEXTS && list->count == MAX_REPEATS)
        return misuse("%s can be given at most %d times", spec->name, MAX_REPEATS);
    else if (spec->kind == OPTION_TEXTS)
        list->items[list->count++] = text;
    else if (!read_number(spec, text, text + strlen(text), &number))
        return misuse("%s takes a %snumber from %.10g to %.10g, not \"%s\"", spec->name,
                      spec->kind == OPTION_INTEGER ? "whole " : "", spec->min, spec->max, text);
    else if (spec->kind == OPTION_INTEGER)
        *(long long *)spec->target = (long long)number;
    else
        *(double *)spec->target = number;
    return EXIT_OK;
}

// Takes `--name value` or `--name=value`, and moves `*next` past it.
static int read_option(const command *self, const option *options, char ***next) {
    const char *argument = *(*next)++;
    size_t length = strcspn(argument, "=");

    const option *spec = options;
    while (spec->name && (strncmp(spec->name, argument, length) != 0 || spec->name[length]))
        spec++;
    if (!spec->name)
        return misuse("%s has no option %.*s%s", self->name, (int)length, argument,
                      suggest_name(argument, options, sizeof *options));

    if (spec->kind == OPTION_FLAG) {
        *(bool *)spec->target = true;
        return argument[length] ? misuse("%s takes no value", spec->name) : EXIT_OK;
    }
    if (argument[length])
        return set_option(spec, argument + length + 1);
    return **next ? set_option(spec, *(*next)++)
                  : misuse("%s needs a value: %s", spec->name, spec->value_name);
}

bool read_options(const command *self, char **arguments, const option *options,
                  const char **operand, int *status) {
    bool only_operands = false;
    bool has_operand = false;
    *status = EXIT_OK;

    while (*arguments && *status == EXIT_OK) {
        if (only_operands || (*arguments)[0] != '-') {
            if (has_operand || !operand)
                *status = misuse("%s has no use for \"%s\"", self->name, *arguments);
            else
                *operand = *arguments++;
            has_operand = true;
        } else if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            print_help(self, options);
            return false;
        } else if (strcmp(*arguments, "--") == 0) {
            only_operands = true;
            arguments++;
        } else {
            *status = read_option(self, options, &arguments);
        }
    }

    if (*status == EXIT_OK && !has_operand && self->operand[0] && self->operand[0] != '[')
        *status = misuse("%s needs a %s", self->name, self->operand);
    return *status == EXIT_OK;
}
