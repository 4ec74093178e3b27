// Lowers scatter: a kernel's, and that which fills the scene's measures.
#include "effect/fuse/fuser.h"

#define MAX_TARGETS 4096

// The target's number among the effect's. The stage then lists it.
static int find_target(fuser *f, scatter_target wanted) {
    compiler *c = f->plan->compiler;
    for (int i = 0; i < f->stage->scatters.count; i++) {
        const scatter_target *known = &c->effect->scatters.items[f->stage->scatters.items[i]];
        if (known->system == wanted.system && known->column == wanted.column &&
            known->kind == wanted.kind)
            return f->stage->scatters.items[i];
    }

    int number = c->effect->scatters.count;
    if (number == MAX_TARGETS)
        mote_fuser_refuse(f, f->ir.where, "a scene can scatter to at most %d columns", MAX_TARGETS);
    f->ir.failed = f->ir.failed || !PUSH(c->memory, c->effect->scatters, wanted) ||
                   !PUSH(c->memory, f->stage->scatters, number);
    return number;
}

// Scales a value into its band, as data/scatter.h says, and returns the band.
static ir_value enter_band(ir_builder *ir, ir_value *value) {
    ir_value bits = ir_unary(ir, IR_FLOAT_TO_BITS, ir_unary(ir, IR_ABS, *value));
    bits = ir_binary(ir, IR_INT_ADD, bits, ir_int(ir, 17u << 23));
    ir_value band = ir_binary(ir, IR_SHIFT_RIGHT, bits, ir_int(ir, 23 + 6));

    // A float cannot hold the whole factor, so this is its square root.
    ir_value exponent = ir_binary(ir, IR_SHIFT_LEFT, band, ir_int(ir, 23 + 5));
    exponent = ir_binary(ir, IR_INT_SUBTRACT, ir_int(ir, bits_of_float(0x1p64f)), exponent);
    for (int i = 0; i < 2; i++)
        *value = ir_binary(ir, IR_MULTIPLY, *value, ir_unary(ir, IR_BITS_TO_FLOAT, exponent));
    return band;
}

// Every point counts towards a sum, so neither system can be thinned.
static void add_scatter(fuser *f, scatter_target target, int number, ir_value row,
                        const ir_value *values) {
    system_plan *other = &f->plan->compiler->plans[target.system];
    const attribute *written = &other->attributes.items[number];
    target.source = (int)(f->plan - f->plan->compiler->plans);
    f->plan->system->uses_rows = true;
    other->system->uses_rows = true;
    other->system->fades |= number == ATTRIBUTE_CD;

    for (int k = 0; k < written->type->size; k++) {
        target.column = written->column + k;
        ir_value value = values[k];
        row = has_bands(&target) ? enter_band(&f->ir, &value) : row;
        ir_instruction scatter = {.op = IR_SCATTER,
                                  .type = SCALAR_FLOAT,
                                  .immediate = (uint32_t)find_target(f, target),
                                  .operand_count = 2,
                                  .operands = {row, value}};
        mote_ir_add(&f->ir, &scatter);
    }
}

// A first look repeats `update`, and must not scatter again.
void mote_fuser_scatter(glsl_host *host, int sampler, scatter_kind kind, ir_value row,
                        const ir_value *values, int count) {
    fuser *f = (fuser *)host;
    const parameter_value *to = value_of_handle(f, sampler);
    const system_plan *other = &f->plan->compiler->plans[to->system];
    const attribute *written = &other->attributes.items[to->attribute];
    if (f->current->list != LIST_UPDATE)
        mote_fuser_refuse(f, f->ir.where, "only `update` can scatter; move this there");
    if (is_users(f->current) && count != written->type->size)
        mote_fuser_refuse(f, f->ir.where, "\"%s\" is %s, and this value is %s", written->name,
                          written->type->name, vector_type(SCALAR_FLOAT, count)->name);
    if (other->system->info.grid && to->attribute == ATTRIBUTE_P)
        mote_fuser_refuse(f, f->ir.where, "a grid's cells cannot move, so P cannot be written");

    if (!f->ir.failed && f->birth_dt == NO_LOAD)
        add_scatter(f, (scatter_target){.system = to->system, .kind = kind}, to->attribute, row,
                    values);
}

// Measures

void mote_lower_measure(fuser *f, const parameter_value *value, ir_value *result) {
    system_plan *holder = &f->plan->compiler->plans[value->system];
    int column = holder->attributes.items[value->attribute].column;
    if (f->is_for_emitter)
        mote_fuser_refuse(
            f, f->current->where,
            "an emitter that follows its own motion cannot take its `position` from a measure");

    for (int k = 0; k < value->type->size; k++)
        result[k] =
            mote_ir_with_operand(&f->ir, IR_FETCH, SCALAR_FLOAT,
                                 mote_column_table(f, holder, column + k), ir_int(&f->ir, 0));
}

// A measure has the scene's coordinates, as the expressions that read it do.
bool mote_build_measures(system_plan *plan) {
    const compiler *c = plan->compiler;
    const operator_plan measuring = {
        .where = plan->system->where, .list = LIST_UPDATE, .passes = 1};
    if (plan - c->plans == listed_system_count(c->effect))
        plan->system->step.passes.items[0].name = "measures"; // whose time a profile shows there

    fuser f = {0};
    for (int i = 0; i < c->measures.count; i++) {
        const measure_plan *next = &c->measures.items[i];
        if (&c->plans[next->source] != plan)
            continue;
        if (!f.plan && !mote_fuser_begin(&f, plan, &plan->system->measure))
            return false;

        ir_value values[4] = {0};
        f.current = &measuring;
        f.origin = is_shifted(plan->system) ? INPUT_ORIGIN : 0;
        mote_fuser_start_code(&f, next->measured->key);
        mote_lower_value(&f, next->measured, values);

        scatter_target target = {
            .system = listed_system_count(c->effect), .kind = next->kind, .replaces = true};
        add_scatter(&f, target, next->attribute, ir_int(&f.ir, 0), values);
    }
    if (!f.plan)
        return true;

    mote_fuser_drop_slots(&f, f.slots.count);
    return mote_fuser_end(&f);
}
