// Writes the entry point of a vertex or fragment shader, which moves the `in` and `out` globals
// between WGSL's two structs and their variables.
#include "compiler/wgsl/writer.h"

static const struct {
    const char *glsl, *wgsl, *type;
} builtins[] = {
    {"gl_VertexID", "vertex_index", "u32"},    {"gl_Position", "position", "vec4<f32>"},
    {"gl_FragCoord", "position", "vec4<f32>"}, {"gl_FrontFacing", "front_facing", "bool"},
    {"gl_FragDepth", "frag_depth", "f32"},
};

// A built-in variable, a whole one, or an element of an array.
typedef struct stage_field {
    const char *attributes, *type; // in WGSL's struct
    const char *variable, *variable_type;
} stage_field;

typedef LIST(stage_field) field_list;

static int find_builtin(const glsl_variable *variable) {
    for (int i = 0; i < COUNT_OF(builtins); i++)
        if (same_text(builtins[i].glsl, variable->name))
            return i;
    return -1;
}

static const char *interpolation_of(wgsl_writer *w, const glsl_variable *variable) {
    if (!variable->interpolation)
        return "";
    return mote_wgsl_format(w, " @interpolate(%s%s)",
                            same_text(variable->interpolation, "flat") ? "" : "perspective, ",
                            variable->interpolation);
}

static field_list list_fields(wgsl_writer *w, const glsl_shader *shader, stage_role role) {
    field_list fields = {0};
    for (int i = 0, location = 0; i < shader->globals.count; i++) {
        const glsl_variable *global = shader->globals.items[i];
        int builtin = find_builtin(global);
        if (global->role != role || (builtin >= 0 && !global->is_used))
            continue;

        bool is_array = global->type->kind == TYPE_ARRAY;
        const char *type = mote_wgsl_type(w, is_array ? global->type->element : global->type);
        const char *name = mote_wgsl_variable(w, global);
        for (int k = 0; k < (is_array ? global->type->length : 1); k++) {
            stage_field field = {builtin >= 0
                                     ? mote_wgsl_format(w, "@builtin(%s)", builtins[builtin].wgsl)
                                     : mote_wgsl_format(w, "@location(%d)%s", location++,
                                                        interpolation_of(w, global)),
                                 builtin >= 0 ? builtins[builtin].type : type,
                                 is_array ? mote_wgsl_format(w, "%s[%d]", name, k) : name, type};
            w->text->failed |= !PUSH(w->scratch, fields, field);
        }
    }
    return fields;
}

void mote_wgsl_entry_point(wgsl_writer *w, const glsl_shader *shader, wgsl_stage stage) {
    field_list inputs = list_fields(w, shader, ROLE_INPUT);
    field_list outputs = list_fields(w, shader, ROLE_OUTPUT);

    mote_string_line(w->text, "struct stage_outputs {");
    for (int i = 0; i < outputs.count; i++)
        mote_string_line(w->text, "%s m%d: %s,", outputs.items[i].attributes, i,
                         outputs.items[i].type);
    mote_string_line(w->text, "}");

    mote_string_line(w->text, "@%s fn main(", stage == WGSL_VERTEX ? "vertex" : "fragment");
    for (int i = 0; i < inputs.count; i++)
        mote_string_line(w->text, "%s given%d: %s,", inputs.items[i].attributes, i,
                         inputs.items[i].type);
    mote_string_line(w->text, ") -> stage_outputs {");

    for (int i = 0; i < inputs.count; i++)
        mote_string_line(w->text, "%s = %s(given%d);", inputs.items[i].variable,
                         inputs.items[i].variable_type, i);
    mote_string_line(w->text, "run_shader();");
    mote_string_print(w->text, "return stage_outputs(");
    for (int i = 0; i < outputs.count; i++)
        mote_string_print(w->text, "%s, ", outputs.items[i].variable);
    mote_string_line(w->text, ");");
    mote_string_line(w->text, "}");
}
