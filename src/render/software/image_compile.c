// Compiles an image pass for the interpreter, whose rows are then a span of pixels.
#include "base/context.h"
#include "compiler/glsl/glsl.h"
#include "effect/planning.h"
#include "render/software/image_program.h"

#define INPUT_WORD(field) ((uint32_t)(offsetof(pass_inputs, field) / 4))

enum {
    PIXEL_HANDLE,
    TARGET_HANDLE,
    RESULT_HANDLE
};

typedef struct pass_compiler {
    glsl_host host; // first, so that a callback can cast it
    ir_builder ir;
    arena *memory;
    image_pass *pass;
    const glsl_shader *shader;
    ir_value pixel[2];
} pass_compiler;

static ir_value int_input(pass_compiler *c, uint32_t word) {
    return mote_ir_leaf(&c->ir, IR_INPUT, SCALAR_INT, word);
}

// Counts the samplers, or else the words of the other uniforms, that are declared before `end`.
static uint32_t count_uniforms(const glsl_shader *shader, const glsl_variable *end, bool samplers) {
    uint32_t count = 0;
    for (int i = 0; i < shader->globals.count && shader->globals.items[i] != end; i++) {
        const glsl_variable *variable = shader->globals.items[i];
        if (variable->storage == STORAGE_UNIFORM &&
            (variable->type->kind == TYPE_SAMPLER) == samplers)
            count += (uint32_t)variable->type->size;
    }
    return count;
}

static void read_variable(glsl_host *host, const glsl_variable *variable, ir_value *values) {
    pass_compiler *c = (pass_compiler *)host;
    bool is_sampler = variable->type->kind == TYPE_SAMPLER;
    uint32_t first = count_uniforms(c->shader, variable, is_sampler);

    for (int i = 0; i < variable->type->size; i++) {
        if (is_sampler)
            values[i] = ir_int(&c->ir, variable->storage == STORAGE_UNIFORM ? first : TARGET_IMAGE);
        else if (variable->storage == STORAGE_UNIFORM)
            values[i] = mote_ir_leaf(&c->ir, IR_INPUT, mote_glsl_scalar_at(variable->type, i),
                                     INPUT_WORD(arguments) + first + i);
        else
            values[i] = variable->handle == PIXEL_HANDLE ? c->pixel[i] : ir_float(&c->ir, 0);
    }
}

static void write_result(glsl_host *host, const glsl_variable *variable, const ir_value *values) {
    (void)variable;
    for (uint32_t i = 0; i < 4; i++)
        mote_ir_with_operand(&((pass_compiler *)host)->ir, IR_STORE, SCALAR_FLOAT, i, values[i]);
}

// Whether a value is made of constants and arguments alone.
static bool is_fixed(const ir_builder *ir, ir_value value) {
    const ir_instruction *step = ir_at(ir, value);
    bool fixed = step->op < IR_ARITHMETIC_COUNT || step->op == IR_CONSTANT ||
                 (step->op == IR_INPUT && step->immediate >= INPUT_WORD(arguments));
    for (int i = 0; i < step->operand_count && fixed; i++)
        fixed = is_fixed(ir, step->operands[i]);
    return fixed;
}

static bool is_offset_from(const ir_builder *ir, ir_value value, ir_value origin) {
    const ir_instruction *step = ir_at(ir, value);
    const ir_value *terms = step->operands;
    if (value == origin || (step->op != IR_INT_ADD && step->op != IR_INT_SUBTRACT))
        return value == origin;
    return (is_offset_from(ir, terms[0], origin) && is_fixed(ir, terms[1])) ||
           (step->op == IR_INT_ADD && is_offset_from(ir, terms[1], origin) &&
            is_fixed(ir, terms[0]));
}

// Its number, or -1 if the fetch must be a gather.
static int find_tap(pass_compiler *c, int image, const ir_value at[2]) {
    if (!is_offset_from(&c->ir, at[0], c->pixel[0]) || !is_offset_from(&c->ir, at[1], c->pixel[1]))
        return -1;

    image_pass *made = c->pass;
    for (int i = 0; i < made->taps.count; i++) {
        const pass_tap *tap = &made->taps.items[i];
        if (tap->image == image && tap->at[0] == at[0] && tap->at[1] == at[1])
            return i;
    }
    if (made->taps.count == PASS_MAX_TAPS)
        return -1;

    c->ir.failed |= !PUSH(c->memory, made->taps, (pass_tap){image, {at[0], at[1]}, {false}});
    return made->taps.count - 1;
}

static void gather_pixel(pass_compiler *c, int image, const ir_value at[2], ir_value *channels) {
    ir_builder *ir = &c->ir;
    uint32_t layout = INPUT_WORD(images) + (uint32_t)(image * sizeof(struct image_layout) / 4);
    ir_value inside[2];
    for (int axis = 0; axis < 2; axis++)
        inside[axis] =
            ir_binary(ir, IR_SIGNED_MIN, ir_binary(ir, IR_SIGNED_MAX, at[axis], ir_int(ir, 0)),
                      int_input(c, layout + axis));

    for (int i = 0; i < 4; i++) {
        ir_value row = ir_binary(ir, IR_INT_MULTIPLY, inside[1], int_input(c, layout + 2 + i / 3));
        channels[i] = mote_ir_with_operand(ir, IR_FETCH, SCALAR_FLOAT, (uint32_t)(4 * image + i),
                                           ir_binary(ir, IR_INT_ADD, row, inside[0]));
    }
}

static void fetch_pixel(glsl_host *host, int image, const ir_value *at, ir_value *channels) {
    pass_compiler *c = (pass_compiler *)host;
    int tap = find_tap(c, image, at);
    if (tap < 0)
        gather_pixel(c, image, at, channels);
    for (int i = 0; i < 4 && tap >= 0; i++)
        channels[i] = mote_ir_leaf(&c->ir, IR_LOAD, SCALAR_FLOAT, (uint32_t)(4 + 4 * tap + i));
}

static const source *include_part(void *error, const char *name, source_location where) {
    if (!mote_find_part(name))
        (void)FAIL_AT(error, where, "there is no \"%s\"", name);
    return mote_find_part(name);
}

static const glsl_shader *parse(arena *scratch, const image_pass_desc *desc, pass_blend blend,
                                effort *total) {
    static const char *const blends[] = {[PASS_REPLACE] = "a",
                                         [PASS_ADD] = "a + b",
                                         [PASS_OVER] = "a + b * (1.0 - a.a)",
                                         [PASS_UNDER] = "b + a * (1.0 - b.a)"};
    string_builder text = {.memory = scratch};
    mote_string_print(&text, "#define INTERPRETED\n");
    write_pass_text(&text, desc);
    mote_string_print(&text,
                      "void main() { vec4 a = shade(pass_pixel), "
                      "b = fetch(pass_target, pass_pixel); pass_result = %s; }",
                      blends[blend]);
    source *whole = NEW(scratch, source);
    if (text.failed || !whole)
        return NULL;

    const glsl_external externals[] = {
        {"pass_pixel", vector_type(SCALAR_INT, 2), STORAGE_EXTERNAL, PIXEL_HANDLE, true, 0},
        {"pass_target", mote_glsl_named_type("sampler2D"), STORAGE_EXTERNAL, TARGET_HANDLE, true,
         0},
        {"pass_result", vector_type(SCALAR_FLOAT, 4), STORAGE_ATTRIBUTE, RESULT_HANDLE, false, 0}};
    *whole = (source){.name = "an image pass", .text = text.bytes, .length = text.length};
    return mote_glsl_parse(scratch, whole,
                           &(glsl_environment){externals, COUNT_OF(externals), include_part,
                                               scratch->error, .effort = total});
}

static bool check_uniforms(const glsl_shader *shader, const image_pass_desc *desc,
                           mote_error *error) {
    size_t size = 4 * (size_t)count_uniforms(shader, NULL, false);
    if (size != desc->argument_size || size / 4 > PASS_MAX_ARGUMENTS)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a pass has %zu bytes of uniforms, and is given %zu of at most %d", size,
                    desc->argument_size, 4 * PASS_MAX_ARGUMENTS);
    return count_uniforms(shader, NULL, true) <= PASS_MAX_IMAGES ||
           FAIL(error, MOTE_ERROR_LIMIT, "a pass has more than %d images", PASS_MAX_IMAGES);
}

// Notes which of the taps' channels are still read, and keeps the code of their coordinates.
static bool keep_taps(pass_compiler *c, const ir_function *function) {
    image_pass *made = c->pass;
    int length = 0;
    for (int i = 0; i < function->length; i++) {
        if (function->code[i].op != IR_LOAD)
            continue;

        uint32_t column = function->code[i].immediate;
        pass_tap *tap = &made->taps.items[column / 4 - 1];
        made->load_count += !tap->is_loaded[column % 4];
        tap->is_loaded[column % 4] = true;
        length = MAX(length, MAX(tap->at[0], tap->at[1]) + 1);
    }

    ir_instruction *code = NEW_ARRAY(c->memory, ir_instruction, length + 1);
    if (code)
        made->code = memcpy(code, c->ir.code.items, length * sizeof *code);
    return code;
}

static bool compile(pass_compiler *c, arena *scratch, const image_pass_desc *desc,
                    pass_blend blend) {
    effort total = {.error = scratch->error};
    ir_builder *ir = &c->ir;
    c->shader = parse(scratch, desc, blend, &total);
    if (!c->shader || !check_uniforms(c->shader, desc, scratch->error) ||
        !mote_ir_begin(ir, scratch, &total, NOWHERE))
        return false;

    c->pixel[0] = ir_binary(ir, IR_INT_ADD, mote_ir_leaf(ir, IR_ROW, SCALAR_INT, 0),
                            int_input(c, INPUT_WORD(first_pixel)));
    c->pixel[1] = int_input(c, INPUT_WORD(first_pixel) + 1);

    ir_function function;
    if (!mote_glsl_lower(c->shader, ir, &c->host, NULL) ||
        !mote_ir_finish(ir, c->memory, &function) || !keep_taps(c, &function))
        return false;

    c->pass->program = mote_vm_assemble(&function, c->memory, scratch);
    return c->pass->program;
}

image_pass *mote_image_pass_create(arena *memory, mote_context *context,
                                   const image_pass_desc *desc, pass_blend blend) {
    image_pass *made = NEW(memory, image_pass);
    if (!made)
        return NULL;

    *made = (image_pass){.context = context, .argument_size = desc->argument_size};
    arena scratch = {.context = context, .error = memory->error};
    pass_compiler c = {.host = {.read = read_variable, .write = write_result, .pixel = fetch_pixel},
                       .memory = memory,
                       .pass = made};
    bool is_compiled = compile(&c, &scratch, desc, blend);
    mote_arena_release(&scratch);
    if (!is_compiled)
        return NULL;

    size_t spans = (size_t)(4 + made->load_count) * PASS_SPAN * sizeof(float);
    return mote_reserve_scratch(context, span_scratch_start(made) + sizeof(span_scratch) + spans) ||
                   FAIL_MEMORY(memory->error)
               ? made
               : NULL;
}
