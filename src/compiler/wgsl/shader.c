// Writes a shader's statements and declarations as WGSL. Only what main reaches is written.
#include "compiler/wgsl/writer.h"

static void write_statements(wgsl_writer *w, const statement *first);

static void write_declaration(wgsl_writer *w, const glsl_variable *variable) {
    const char *name = mote_wgsl_variable(w, variable);
    if (variable->initializer)
        mote_string_line(w->text, "%s %s = %s;", variable->written_at.source ? "var" : "let", name,
                         mote_wgsl_value_for(w, variable->initializer, variable));
    else
        mote_string_line(w->text, "var %s: %s;", name, mote_wgsl_type(w, variable->type));
}

static void write_if(wgsl_writer *w, const statement *s) {
    mote_string_line(w->text, "if %s {", mote_wgsl_value(w, s->value));
    write_statements(w, s->body);
    if (s->otherwise) {
        mote_string_line(w->text, "} else {");
        write_statements(w, s->otherwise);
    }
    mote_string_line(w->text, "}");
}

static void write_loop(wgsl_writer *w, const statement *s) {
    mote_string_line(w->text, "loop {");
    if (s->kind == STATEMENT_FOR && s->value)
        mote_string_line(w->text, "if !%s { break; }", mote_wgsl_value(w, s->value));
    write_statements(w, s->body);

    mote_string_line(w->text, "continuing {");
    if (s->step)
        mote_wgsl_value(w, s->step);
    if (s->kind == STATEMENT_DO)
        mote_string_line(w->text, "break if !%s;", mote_wgsl_value(w, s->value));
    mote_string_line(w->text, "}");
    mote_string_line(w->text, "}");
}

static void write_statement(wgsl_writer *w, const statement *s) {
    switch (s->kind) {
    case STATEMENT_BLOCK: // every name is unique, so a block needs no braces
        write_statements(w, s->body);
        break;
    case STATEMENT_DECLARATION:
        write_declaration(w, s->variable);
        break;
    case STATEMENT_EXPRESSION:
        mote_wgsl_value(w, s->value);
        break;
    case STATEMENT_IF:
        write_if(w, s);
        break;
    case STATEMENT_FOR:
    case STATEMENT_DO:
        write_loop(w, s);
        break;
    case STATEMENT_NEIGHBOURS: // only kernels have one
        break;
    case STATEMENT_SWITCH:
        mote_wgsl_refuse(w, s->where, "a switch");
        break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
        mote_string_line(w->text, "%s;", s->kind == STATEMENT_BREAK ? "break" : "continue");
        break;
    case STATEMENT_RETURN:
        mote_string_line(w->text, "return %s;", s->value ? mote_wgsl_value(w, s->value) : "");
        break;
    }
}

static void write_statements(wgsl_writer *w, const statement *first) {
    for (const statement *s = first; s && !w->text->failed; s = s->next)
        write_statement(w, s);
}

static bool ends_by_returning(const function *defined) {
    const statement *last = defined->body->body;
    while (last && last->next)
        last = last->next;
    return last && last->kind == STATEMENT_RETURN;
}

// WGSL's parameters cannot be written, so such a one is copied.
static bool is_copied(const glsl_variable *parameter) {
    return !parameter->is_output && parameter->written_at.source;
}

static void write_function(wgsl_writer *w, const function *defined) {
    mote_string_print(w->text, "fn %s(", mote_wgsl_function(w, defined));
    for (int i = 0; i < defined->parameters.count; i++) {
        const glsl_variable *parameter = defined->parameters.items[i];
        mote_string_print(w->text,
                          parameter->is_output ? "%s%s: ptr<function, %s>, " : "%s%s: %s, ",
                          is_copied(parameter) ? "given_" : "", mote_wgsl_variable(w, parameter),
                          mote_wgsl_type(w, parameter->type));
    }

    bool has_result = defined->result->kind != TYPE_VOID;
    const char *result = has_result ? mote_wgsl_type(w, defined->result) : "";
    mote_string_line(w->text, ") %s%s {", has_result ? "-> " : "", result);
    for (int i = 0; i < defined->parameters.count; i++) {
        const char *name = mote_wgsl_variable(w, defined->parameters.items[i]);
        if (is_copied(defined->parameters.items[i]))
            mote_string_line(w->text, "var %s = given_%s;", name, name);
    }

    write_statements(w, defined->body);
    if (has_result && !ends_by_returning(defined))
        mote_string_line(w->text, "return %s();", result);
    mote_string_line(w->text, "}");
}

static bool needs_storage(const glsl_variable *global) {
    return global->storage == STORAGE_GLOBAL && (global->is_used || global->role) &&
           !is_alias(global);
}

static void write_global(wgsl_writer *w, const glsl_variable *global) {
    const char *type = mote_wgsl_type(w, global->type);
    if (is_atomic(global))
        type = global->type->element
                   ? mote_wgsl_format(w, "array<atomic<u32>, %d>", global->type->length)
                   : "atomic<u32>";
    mote_string_line(w->text, "var<%s> %s: %s;", global->is_shared ? "workgroup" : "private",
                     mote_wgsl_variable(w, global), type);
}

// A field is named by its offset, which is all that the tree keeps of it.
static void write_struct(wgsl_writer *w, const glsl_type *type) {
    mote_string_line(w->text, "struct %s {", mote_wgsl_type(w, type));
    for (int i = 0; i < type->fields.count; i++)
        mote_string_line(w->text, "m%d: %s,", type->fields.items[i].offset,
                         mote_wgsl_type(w, type->fields.items[i].type));
    mote_string_line(w->text, "}");
}

// WGSL's declarations may come in any order, so the lists can grow as they are written.
static void write_shader(wgsl_writer *w, const glsl_shader *shader) {
    mote_string_line(w->text, "fn run_shader() {");
    for (int i = 0; i < shader->globals.count; i++) {
        const glsl_variable *global = shader->globals.items[i];
        if (needs_storage(global) && global->initializer)
            mote_string_line(w->text, "%s = %s;", mote_wgsl_variable(w, global),
                             mote_wgsl_value(w, global->initializer));
    }
    mote_string_line(w->text, "%s();", mote_wgsl_function(w, shader->main));
    mote_string_line(w->text, "}");

    for (int i = 0; i < w->functions.count; i++)
        write_function(w, w->functions.items[i]);
    for (int i = 0; i < shader->globals.count; i++)
        if (needs_storage(shader->globals.items[i]))
            write_global(w, shader->globals.items[i]);
    for (int i = 0; i < w->structs.count; i++)
        write_struct(w, w->structs.items[i]);
}

void mote_write_wgsl(string_builder *text, const source *glsl, wgsl_stage stage) {
    arena scratch = {.context = text->memory->context, .error = text->memory->error};
    effort spent = {.error = scratch.error};
    glsl_environment environment = {.has_work_groups = stage == WGSL_COMPUTE,
                                    .is_stage = stage != WGSL_COMPUTE,
                                    .effort = &spent};
    const glsl_shader *shader = mote_glsl_parse(&scratch, glsl, &environment);
    wgsl_writer writer = {.text = text, .scratch = &scratch};

    text->failed |= !shader;
    if (shader && environment.is_stage)
        mote_wgsl_entry_point(&writer, shader, stage);
    if (shader)
        write_shader(&writer, shader);
    mote_arena_release(&scratch);
}
