// Computes what is the same for all points of a job. A small sim spends much of its time here.
#include "backend/vm/program.h"
#include "compiler/ir/compute.h"
#include "compiler/ir/natives.h"

static void call_once(const vm_job *job, mote_simd simd, const vm_call *call, uint32_t *uniforms) {
    uint32_t arrays[NATIVE_MAX_INPUTS + NATIVE_MAX_OUTPUTS][WIDEST_LANES];
    const void *inputs[NATIVE_MAX_INPUTS];
    void *outputs[NATIVE_MAX_OUTPUTS];
    for (int k = 0; k < call->input_count; k++) {
        inputs[k] = arrays[k];
        for (int i = 0; i < WIDEST_LANES; i++)
            arrays[k][i] = uniforms[call->inputs[k]];
    }
    for (int k = 0; k < call->output_count; k++)
        outputs[k] = arrays[NATIVE_MAX_INPUTS + k];

    mote_native_sweep(simd, call->function, job->tables, inputs, outputs, WIDEST_LANES,
                      (lookahead){0});
    for (int k = 0; k < call->output_count; k++)
        uniforms[call->outputs[k]] = arrays[NATIVE_MAX_INPUTS + k][0];
}

static uint32_t fetch(vm_table from, uint32_t index) {
    return from.count > 0 ? gather_within(from.words, from.count - 1, index) : 0;
}

#define COMPUTE(name, ...) \
    case IR_##name:        \
        return compute_##name(a, b, c);

static uint32_t compute(const vm_job *job, const vm_uniform *step, const uint32_t *uniforms) {
    uint32_t a = uniforms[step->operands[0]];
    uint32_t b = uniforms[step->operands[1]];
    uint32_t c = uniforms[step->operands[2]];

    // The commonest, ahead of a jump that many CPUs mispredict.
    if (step->op == IR_MULTIPLY)
        return compute_MULTIPLY(a, b, c);
    if (step->op == IR_ADD)
        return compute_ADD(a, b, c);

    switch (step->op) {
        IR_CHEAP_ARITHMETIC(COMPUTE)
    case IR_COUNT:
        return (uint32_t)job->count;
    case IR_GATHER:
        return fetch((vm_table){job->sources[step->immediate], job->count}, a);
    case IR_FETCH:
        return fetch(job->tables[step->immediate], a);
    case IR_LENGTH:
        return (uint32_t)job->tables[step->immediate].count;
    default:
        return mote_ir_evaluate(step->op, a, b, c);
    }
}

static void run_prologue(const vm_job *job, mote_simd simd, uint32_t *uniforms, uint64_t changed) {
    const vm_program *program = job->program;
    const uint32_t *words = job->inputs;
    const vm_input *input = program->inputs.items;
    for (int left = program->inputs.count; left > 0; left--, input++) {
        if (uniforms[input->uniform] != words[input->word]) {
            uniforms[input->uniform] = words[input->word];
            changed |= input->bit;
        }
    }

    const vm_uniform *step = program->prologue.items;
    for (int left = program->prologue.count; left > 0; left--, step++) {
        if (!(step->reads & changed))
            continue;
        if (step->op == IR_CALL)
            call_once(job, simd, &program->calls.items[step->immediate], uniforms);
        else
            uniforms[step->result] = compute(job, step, uniforms);
    }
}

void mote_vm_compute_uniforms(const vm_job *job, mote_simd simd, uint32_t *uniforms) {
    memcpy(uniforms, job->program->constants, job->program->uniform_count * sizeof *uniforms);
    run_prologue(job, simd, uniforms, VM_READS_CONSTANTS);
}

void mote_vm_update_uniforms(const vm_job *job, mote_simd simd, uint32_t *uniforms) {
    run_prologue(job, simd, uniforms, VM_READS_JOB);
}

static uint64_t trace_call(const vm_call *call, uint64_t *reads) {
    uint64_t all = mote_native_table_count(call->function) > 0 ? VM_READS_JOB : 0;
    for (int k = 0; k < call->input_count; k++)
        all |= reads[call->inputs[k]];
    for (int k = 0; k < call->output_count; k++)
        reads[call->outputs[k]] = all;
    return all;
}

static uint64_t trace_step(const vm_uniform *step, uint64_t *reads) {
    uint64_t all = step->op < IR_ARITHMETIC_COUNT ? 0 : VM_READS_JOB;
    for (int k = 0; k < COUNT_OF(step->operands); k++)
        all |= reads[step->operands[k]];
    return reads[step->result] = all;
}

bool mote_vm_trace_uniforms(vm_program *program, arena *scratch) {
    uint64_t *reads = NEW_ARRAY(scratch, uint64_t, program->uniform_count);
    if (!reads)
        return false;

    for (int i = 0; i < program->inputs.count; i++) {
        vm_input *input = &program->inputs.items[i];
        reads[input->uniform] = input->bit = VM_INPUT_BIT(i);
    }
    for (int i = 0; i < program->prologue.count; i++) {
        vm_uniform *step = &program->prologue.items[i];
        step->reads =
            VM_READS_CONSTANTS |
            (step->op == IR_CALL ? trace_call(&program->calls.items[step->immediate], reads)
                                 : trace_step(step, reads));
    }
    return true;
}
