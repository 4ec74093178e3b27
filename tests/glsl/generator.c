// Writes random, well-typed shaders. Every float in them is a multiple of 1/4 from -200 to 200.
#include "generator.h"

#include <stdio.h>

#define MAX_VARIABLES 256
#define FUNCTIONS 4 // the first half are pure
#define DEEPEST_LOOP 2

static const char preamble[] =
    "#define tame(x) clamp(x, -200.0, 200.0)\n"
    "struct Record { int count; vec2 where; uint marks[3]; };\n"
    "const int TABLE[9] = int[](3, -1, 4, 1, -5, 9, 2, 6, 53);\n"
    "uint sum = 0u;\n"
    "void mark(uvec4 x) { sum = sum * 31u + x.x + 3u * x.y + 5u * x.z + 7u * x.w; }\n";

static const char *const type_names[4][4] = {{"float", "vec2", "vec3", "vec4"},
                                             {"int", "ivec2", "ivec3", "ivec4"},
                                             {"uint", "uvec2", "uvec3", "uvec4"},
                                             {"bool", "bvec2", "bvec3", "bvec4"}};

// In a form, $ and a letter stand for an expression. F, I, U and B have the result's size, T its
// type too; f, i, u, b and t are their scalars; 3 is a vec3. @ names the type.
// A form that starts with 1 gives only scalars, and one that starts with v only vectors.
#define INTEGER_FORMS                                                                         \
    "($T + $T)", "($T - $t)", "($T * $T)", "($t & $T)", "($T | $T)", "($T ^ $T)", "(~$T)",    \
        "(-$T)", "($T << ($I & 31))", "($T >> ($u & 31u))", "($T / @(($I & 15) + 1))",        \
        "(@($I & 1023) % @(($i & 15) + 1))", "min($T, $T)", "max($T, $t)", "mix($T, $T, $B)", \
        "@($B)", "@($I)", "@($U)", "@(abs($F))", "@(bitCount($U))", "@(findMSB($I))",         \
        "($b ? $T : $T)", "bitfieldExtract($T, $i & 15, ($i & 15) + 1)"

static const char *const *const forms[] = {
    (const char *const[]){"tame($T + $T)",
                          "tame($T - $t)",
                          "tame(floor($T) * $T)",
                          "tame(floor($T) * $T + $T)",
                          "tame((floor($T) * 2.0 + $T) * -3.0 + 0.25)",
                          "(-$T)",
                          "abs($T)",
                          "fract($T)",
                          "floor($T / 4.0)",
                          "mod($T, 8.0)",
                          "min($T, $T)",
                          "max($T, $t)",
                          "sign($T)",
                          "step($T, $T)",
                          "trunc($T)",
                          "mix($T, $T, $B)",
                          "@(($I & 127) - 64)",
                          "@($U & 63u)",
                          "@($B)",
                          "($b ? $T : $T)",
                          "tame($T + ($I & 7))",
                          "1tame(dot(floor($3), $3))",
                          "1tame(floor(mat3($3, $3, $3)[1]) * mat3($3, $3, $3)).z",
                          NULL},
    (const char *const[]){INTEGER_FORMS, "@($F)", "sign($T)", "clamp($T, -9, 99)",
                          "1TABLE[$u % 9u]", NULL},
    (const char *const[]){INTEGER_FORMS, "($T + $I)", "bitfieldReverse($T)", NULL},
    (const char *const[]){"1($f < $f)",
                          "1($f >= ($i & 3))",
                          "1($i <= $i)",
                          "1($u > $u)",
                          "1($3 == $3)",
                          "1($i != $u)",
                          "1($b && $b)",
                          "1($b || $b)",
                          "1($b ^^ $b)",
                          "1(!$b)",
                          "1(($i & 1) == 0)",
                          "1any(lessThan($3, $3))",
                          "vlessThan($F, $F)",
                          "vgreaterThanEqual($I, $I)",
                          "vnotEqual($U & 1u, $U & 1u)",
                          "vnot($T)",
                          "@($I & 1)",
                          "@($F)",
                          "($b ? $T : $T)",
                          NULL},
};

typedef struct shape {
    scalar_type scalar;
    int size;
} shape;

typedef struct variable {
    char name[24];
    shape type;
    int length; // 0 unless it is an array or a matrix
    bool is_read_only;
} variable;

typedef struct signature {
    shape result;
    shape parameters[2]; // the second of an impure function is inout
} signature;

typedef struct generator {
    uint64_t state;
    text_buffer *text;
    variable variables[MAX_VARIABLES];
    int variable_count;
    int first_writable; // a pure function leaves the globals alone
    int names;
    signature functions[FUNCTIONS];
    int function; // the one being written; FUNCTIONS for test()
    int loops;
    int switches;
} generator;

#define WRITE(g, ...) append((g)->text, __VA_ARGS__)

static int below(generator *g, int limit) {
    return (int)((next_random(&g->state) >> 33) % (uint64_t)limit);
}

static shape any_shape(generator *g) {
    scalar_type scalar = (scalar_type)below(g, 4);
    return (shape){scalar, below(g, 2) ? 1 : 1 + below(g, 4)};
}

static const char *name_of(shape type) {
    return type_names[type.scalar][type.size - 1];
}

static bool is_pure(const generator *g) {
    return g->function < FUNCTIONS / 2;
}

static void write_expression(generator *g, shape type, int depth);

static void write_form(generator *g, const char *form, shape type, int depth) {
    static const char letters[] = "FIUBTfiubt3";
    for (; *form; form++) {
        if (*form == '@') {
            WRITE(g, "%s", name_of(type));
        } else if (*form == '$') {
            int kind = (int)(strchr(letters, *++form) - letters);
            shape part = {kind % 5 == 4 ? type.scalar : (scalar_type)(kind % 5),
                          kind < 5 ? type.size : 1};
            part.size = *form == '3' ? 3 : part.size;
            write_expression(g, part, depth - 1);
        } else {
            WRITE(g, "%c", *form);
        }
    }
}

// `size` of its components, all different if it is to be written.
static void write_variable(generator *g, const variable *named, int size, bool is_target,
                           int depth) {
    WRITE(g, "%s", named->name);
    if (named->length) {
        write_form(g, "[$u", named->type, depth);
        WRITE(g, " %% %du]", named->length);
    }

    if (size == 1 && named->type.size > 1 && !below(g, 4)) {
        write_form(g, "[$u", named->type, depth);
        WRITE(g, " %% %du]", named->type.size);
    } else if (size != named->type.size || (size > 1 && below(g, 2))) {
        WRITE(g, ".");
        for (int i = 0, first = below(g, 4); i < size; i++)
            WRITE(g, "%c", "xyzw"[(is_target ? first + i : below(g, 4)) % named->type.size]);
    }
}

// NULL if none turns up.
static const variable *find_variable(generator *g, shape type, bool is_target, int depth) {
    int first = is_target ? g->first_writable : 0;
    for (int tries = 0; tries < 40; tries++) {
        const variable *found = &g->variables[first + below(g, g->variable_count - first)];
        if (found->type.scalar == type.scalar && (depth > -2 || !found->length) &&
            (!is_target || (!found->is_read_only && found->type.size >= type.size)))
            return found;
    }
    return NULL;
}

static void write_leaf(generator *g, shape type, int depth) {
    const variable *found = below(g, 5) ? find_variable(g, type, false, depth) : NULL;
    if (found && depth > -3)
        write_variable(g, found, type.size, false, depth);
    else if (type.scalar == SCALAR_FLOAT)
        WRITE(g, "%s(%.2f)", name_of(type), (below(g, 65) - 32) / 4.0);
    else
        WRITE(g, "%s(%d)", name_of(type), below(g, 8) ? below(g, 9) - 2 : below(g, INT32_MAX));
}

static void write_pure_call(generator *g, shape type, int depth) {
    int number = below(g, MIN(g->function, FUNCTIONS / 2));
    const signature *called = &g->functions[number];
    bool converts = called->result.scalar != type.scalar;
    WRITE(g, "%s(%sf%d(", name_of(type), converts ? "(int(" : "(", number);
    write_expression(g, called->parameters[0], depth - 1);
    WRITE(g, ", ");
    write_expression(g, called->parameters[1], depth - 1);
    WRITE(g, converts ? ")) & 63))" : ")).x)");
}

static void write_expression(generator *g, shape type, int depth) {
    if (depth <= 0 || !below(g, 5)) {
        write_leaf(g, type, depth);
    } else if (type.size > 1 && !below(g, 6)) {
        write_form(g, "@($t, ", type, depth);
        write_expression(g, (shape){type.scalar, type.size - 1}, depth - 1);
        WRITE(g, ")");
    } else if (g->function > 0 && g->loops < DEEPEST_LOOP && !below(g, 24)) {
        write_pure_call(g, type, depth);
    } else {
        const char *const *choices = forms[type.scalar];
        int count = 1;
        while (choices[count])
            count++;

        const char *form = choices[below(g, count)];
        while (*form == (type.size == 1 ? 'v' : '1'))
            form = choices[below(g, count)];
        write_form(g, form + (*form == 'v' || *form == '1'), type, depth);
    }
}

static variable *add_variable(generator *g, shape type, int length, int number, const char *field) {
    require(g->variable_count < MAX_VARIABLES);
    variable *added = &g->variables[g->variable_count++];
    *added = (variable){.type = type, .length = length};
    snprintf(added->name, sizeof added->name, "v%d%s", number, field);
    return added;
}

static void write_declaration(generator *g) {
    shape type = any_shape(g);
    int number = g->names++;
    int kind = below(g, 8);
    if (kind == 0) {
        WRITE(g, "Record v%d = ", number);
        write_form(g, "Record($i, $3.xy, uint[]($u, $u, 7u));\n", type, 2);
        add_variable(g, (shape){SCALAR_INT, 1}, 0, number, ".count");
        add_variable(g, (shape){SCALAR_FLOAT, 2}, 0, number, ".where");
        add_variable(g, (shape){SCALAR_UINT, 1}, 3, number, ".marks");
    } else if (kind == 1) {
        WRITE(g, "mat3 v%d = ", number);
        write_form(g, "transpose(mat3($3, $3, $3));\n", type, 1);
        add_variable(g, (shape){SCALAR_FLOAT, 3}, 3, number, "");
    } else {
        WRITE(g, "%s v%d%s = ", name_of(type), number, kind == 2 ? "[3]" : "");
        write_form(g, kind == 2 ? "{$T, $T, $T};\n" : "$T;\n", type, 3);
        add_variable(g, type, kind == 2 ? 3 : 0, number, "");
    }
}

static void write_assignment(generator *g) {
    static const char *const integer_forms[] = {" += $T;\n",      " *= $t;\n", " ^= $T;\n",
                                                " >>= $i & 7;\n", "++;\n",     "--;\n"};
    shape type = any_shape(g);
    const variable *target = find_variable(g, type, true, 1);
    if (!target) {
        write_declaration(g);
        return;
    }

    bool is_integer = type.scalar == SCALAR_INT || type.scalar == SCALAR_UINT;
    write_variable(g, target, type.size, true, 1);
    write_form(g,
               is_integer && below(g, 2) ? integer_forms[below(g, COUNT_OF(integer_forms))]
                                         : " = $T;\n",
               type, 3);
}

static void write_mark(generator *g, const variable *marked) {
    static const char *const padding[] = {"", ", 0, 0", ", 0", ""};
    for (int i = 0; i < MAX(marked->length, 1); i++) {
        WRITE(g, "mark(uvec4(ivec4(%s", marked->name);
        if (marked->length)
            WRITE(g, "[%d]", i);
        WRITE(g, "%s%s)));\n", marked->type.scalar == SCALAR_FLOAT ? " * 4.0" : "",
              padding[marked->type.size - 1]);
    }
}

static void write_impure_call(generator *g) {
    int number = FUNCTIONS / 2 + below(g, g->function - FUNCTIONS / 2);
    const signature *called = &g->functions[number];
    const variable *target = find_variable(g, called->parameters[1], true, 1);
    if (!target) {
        write_declaration(g);
        return;
    }

    WRITE(g, "%s v%d = f%d(", name_of(called->result), g->names, number);
    write_form(g, "$T, ", called->parameters[0], 2);

    // Any index is a literal, as Mesa evaluates it again after the call.
    write_variable(g, target, called->parameters[1].size, true, -2);
    WRITE(g, ");\n");
    add_variable(g, called->result, 0, g->names++, "");
}

static void write_statement(generator *g, int depth);

static void write_block(generator *g, int depth) {
    int outer = g->variable_count;
    WRITE(g, "{\n");
    for (int i = below(g, 3); i >= 0; i--)
        write_statement(g, depth - 1);
    if (!is_pure(g) && g->variable_count > outer)
        write_mark(g, &g->variables[g->variable_count - 1]);
    WRITE(g, "}\n");
    g->variable_count = outer;
}

static void write_loop(generator *g, int depth) {
    int number = g->names++;
    int kind = below(g, 4);
    WRITE(g, "{ int last%d = ", number);
    write_form(g, kind == 0 ? "3;\n" : "$i & 3;\n", any_shape(g), 2);
    add_variable(g, (shape){SCALAR_INT, 1}, 0, number, "")->is_read_only = true;
    if (kind < 2)
        WRITE(g, "for (int v%d = 0; v%d < last%d; ++v%d) ", number, number, number, number);
    else
        WRITE(g, "int v%d = 0;\n", number);
    if (kind == 2)
        WRITE(g, "while (v%d++ < last%d) ", number, number);

    g->loops++;
    WRITE(g, "%s", kind == 3 ? "do " : "");
    write_block(g, depth);
    if (kind == 3)
        WRITE(g, "while (++v%d < last%d);\n", number, number);
    WRITE(g, "}\n");
    g->loops--;
    g->variable_count--;
}

static void write_switch(generator *g, int depth) {
    int fallback = below(g, 4);
    write_form(g, "switch ($i & 3) {\n", any_shape(g), 3);
    g->switches++;
    for (int i = 0, first = below(g, 4); i < 3; i++) {
        if (i == fallback)
            WRITE(g, "default:\n");
        else
            WRITE(g, "case %d:\n", (first + i) % 4);
        if (i == 2 || below(g, 4))
            write_block(g, depth);
        WRITE(g, "%s", below(g, 2) ? "break;\n" : "");
    }
    g->switches--;
    WRITE(g, "}\n");
}

static void write_jump(generator *g) {
    int kind = below(g, 3);
    write_form(g, "if ($b) ", any_shape(g), 3);

    // Mesa 22 loses a `continue` inside two switches. language/nested_switch.glsl covers that.
    if (kind == 0 && g->loops > 0 && g->switches < 2)
        WRITE(g, "continue;\n");
    else if (kind < 2 && g->loops + g->switches > 0)
        WRITE(g, "break;\n");
    else if (g->function < FUNCTIONS)
        write_form(g, "return $T;\n", g->functions[g->function].result, 2);
    else
        write_form(g, "if ($b && sum++ % 2u == 0u || (sum ^= $u) % 3u == 0u) sum *= 3u;\n",
                   any_shape(g), 2);
}

static void write_statement(generator *g, int depth) {
    int kind = below(g, depth > 0 ? 14 : 8);
    if (kind == 0) {
        write_declaration(g);
    } else if (kind < 3) {
        write_jump(g);
    } else if (kind == 3 && g->function > FUNCTIONS / 2 && g->loops < DEEPEST_LOOP) {
        write_impure_call(g);
    } else if (kind == 4 && !is_pure(g)) {
        write_mark(g, &g->variables[below(g, g->variable_count)]);
    } else if (kind < 8) {
        write_assignment(g);
    } else if (kind == 8) {
        write_switch(g, depth);
    } else if (kind < 12 && g->loops < (g->function < FUNCTIONS ? 1 : DEEPEST_LOOP)) {
        write_loop(g, depth);
    } else {
        write_form(g, "if ($b) ", any_shape(g), 3);
        write_block(g, depth);
        WRITE(g, "%s", kind % 2 ? "else " : "");
        write_block(g, depth);
    }
}

static void write_function(generator *g) {
    signature *made = &g->functions[g->function];
    int globals = g->variable_count;
    made->result = any_shape(g);
    g->first_writable = is_pure(g) ? globals : 0;

    WRITE(g, "%s f%d(", name_of(made->result), g->function);
    for (int i = 0; i < 2; i++) {
        made->parameters[i] = any_shape(g);
        WRITE(g, "%s%s v%d",
              i == 0       ? ""
              : is_pure(g) ? ", "
                           : ", inout ",
              name_of(made->parameters[i]), g->names);
        add_variable(g, made->parameters[i], 0, g->names++, "");
    }

    WRITE(g, ") {\n");
    for (int i = below(g, 3); i >= 0; i--)
        write_statement(g, 2);
    write_form(g, "return $T;\n}\n", made->result, 3);
    g->variable_count = globals;
}

void generate_shader(uint32_t seed, text_buffer *text) {
    generator g = {.state = seed * 0x9e3779b97f4a7c15u, .text = text};
    WRITE(&g, "%s", preamble);
    for (scalar_type scalar = 0; scalar < 4; scalar++)
        WRITE(&g, "%s %s;\n", type_names[scalar][3],
              add_variable(&g, (shape){scalar, 4}, 0, g.names++, "")->name);

    for (; g.function < FUNCTIONS; g.function++)
        write_function(&g);

    WRITE(&g, "void test() {\n"
              "v0 = vec4(probe_bits(0u) & 63u) / 4.0 - 8.0;\n"
              "v1 = ivec4(probe_bits(1u)) >> ivec4(0, 20, 27, 29);\n"
              "v2 = probe_bits(2u) >> ivec4(0, 20, 27, 29);\n"
              "v3 = bvec4(probe_bits(3u) & 1u);\n");
    g.first_writable = 0;
    for (int i = 0; i < 7; i++)
        write_statement(&g, 3);

    WRITE(&g, "show(sum);\n");
    for (int i = 4; i < g.variable_count; i++)
        write_mark(&g, &g.variables[i]);
    WRITE(&g, "show(sum);\nshow(v0);\nshow(v1);\nshow(v2);\nshow(v3);\n}\n");
}
