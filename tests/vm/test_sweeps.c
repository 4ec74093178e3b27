// Every instruction gives the same bits on each instruction set, and combining them changes none.
#include "support/scenes.h"

#include "backend/vm/program.h"
#include "math/hash.h"

#include <math.h>

#define ROWS 8192

static const uint32_t awkward[] = {
    0,          0x80000000, 1,          31,         32,         0x7fffffff, 0xffffffff,
    0x007fffff, 0x3f800000, 0xbf800000, 0x3f000000, 0x40200000, 0x4b000000, 0xcaffffff,
    0x4f000000, 0xcf000000, 0x4f800000, 0x7f7fffff, 0x7f800000, 0xff800000,
};

// First every triple of awkward values, then any bits.
static uint32_t operand_bits(int operand, int row) {
    const int count = COUNT_OF(awkward);
    if (row >= count * count * count || operand > 2)
        return vi_hash((uint32_t)(row * VM_MAX_OPERANDS + operand));
    return awkward[(operand == 0 ? row : operand == 1 ? row / count : row / count / count) % count];
}

static void run_sweep(mote_simd simd, int opcode, int variant, uint32_t *result) {
    static uint32_t operands[VM_MAX_OPERANDS][ROWS];
    vm_instruction instruction = {.opcode = opcode, .uniforms = variant, .result = VM_MAX_OPERANDS};

    bool is_chain = opcode >= VM_CHAIN_2;
    for (int k = 0; k < VM_MAX_OPERANDS; k++) {
        bool is_uniform =
            !is_chain ? variant >> k & 1 : k > 0 && ((k > 1 && k % 2) || (variant >> k / 2 & 1));
        is_uniform |= k == 1 && opcode >= IR_ALL_SHIFT_LEFT && opcode <= IR_ALL_SHIFT_SIGNED;
        bool is_mask = (opcode == IR_SELECT && k == 0) || (opcode == VM_ADD_SELECT_KEPT && k == 2);
        for (int row = 0; row < ROWS; row++) {
            uint32_t bits = is_uniform ? bits_of_float(0.3f + (float)k) : operand_bits(k, row);
            operands[k][row] = is_mask ? 0 - (bits & 1) : bits;
        }
        instruction.operands[k] = k;
    }

    for (int first = 0; first < ROWS; first += VM_BLOCK) {
        // A division that prefetches has a sweep of its own, which all but the reference take in
        // turn.
        instruction.ahead[1] = simd != MOTE_SIMD_SCALAR && first / VM_BLOCK % 2 ? VM_BLOCK : 0;
        void *pointers[VM_MAX_OPERANDS + 1] = {[VM_MAX_OPERANDS] = result + first};
        for (int k = 0; k < VM_MAX_OPERANDS; k++)
            pointers[k] = operands[k] + first;
        WIDE_LANES_CHOOSE(simd, mote_vm_sweeps)
            ->run(&instruction, &instruction + 1, pointers, MIN(VM_BLOCK, ROWS - first),
                  &(lookahead){0});
    }
}

#define COUNT_OPERANDS(name, operands, ...) operands,

// Any choice of operands can be uniform, but not all of several.
static int variant_count(int opcode) {
    static const int operand_counts[] = {IR_ARITHMETIC(COUNT_OPERANDS)};
    if (opcode >= VM_CHAIN_2)
        return 8 << (opcode - VM_CHAIN_2);
    return MAX((1 << (opcode < IR_ARITHMETIC_COUNT ? operand_counts[opcode] : 3)) - 1, 2);
}

#define GIVES_FLOAT(name, operands, operand_type, result_type, ...) \
    same_text(#result_type, "FLOAT"),

TEST(instruction_sets_agree_on_every_instruction) {
    static uint32_t expected[ROWS];
    static uint32_t actual[ROWS];
    const bool gives_float[] = {IR_ARITHMETIC(GIVES_FLOAT)};

    for (int i = 0; i < VM_SWEEP_COUNT * VM_VARIANTS; i++) {
        int opcode = i / VM_VARIANTS;
        if (i % VM_VARIANTS >= variant_count(opcode))
            continue;

        run_sweep(MOTE_SIMD_SCALAR, opcode, i % VM_VARIANTS, expected);
        bool is_float = opcode >= IR_ARITHMETIC_COUNT || gives_float[opcode];
        FOR_EACH_SIMD(simd) {
            memset(actual, 0xa5, sizeof actual);
            run_sweep(simd, opcode, i % VM_VARIANTS, actual);
            for (int row = 0; row < ROWS; row++)
                if (actual[row] != expected[row] &&
                    !(is_float && isnan(float_of_bits(actual[row])) &&
                      isnan(float_of_bits(expected[row]))))
                    fail_test(__FILE__, __LINE__, "opcode %d on %s, row %d: %08x, not %08x", opcode,
                              mote_simd_name(simd), row, actual[row], expected[row]);
        }
    }
}

#define POINTS 40

// Wraps one more operation around an expression, in its text and in C's own arithmetic.
static void extend(char *text, float values[POINTS], const float x[POINTS], uint32_t choice) {
    static const char *const names[] = {"P.x", "dt", "1.5", "(P.x * P.x)"};
    char sign = "+*+*-"[choice % 5];
    int operand = (int)(choice / 5 % 4);
    bool is_first = choice / 20 % 2;

    const char *wrapped = scene_text("(%s %c %s)", is_first ? names[operand] : text, sign,
                                     is_first ? text : names[operand]);
    memcpy(text, wrapped, strlen(wrapped) + 1);
    for (int i = 0; i < POINTS; i++) {
        const float others[] = {x[i], 0.25f, 1.5f, x[i] * x[i]};
        float a = is_first ? others[operand] : values[i];
        float b = is_first ? values[i] : others[operand];
        values[i] = sign == '+' ? a + b : sign == '*' ? a * b : a - b;
    }
}

TEST(chains_and_pairs_round_as_the_source_does) {
    float x[POINTS];
    for (int i = 0; i < POINTS; i++)
        x[i] = -(((float)i - 20.0f) * 0.1f) + 0.0f; // the sim's position is added, which ends a -0

    for (uint32_t trial = 0; trial < 150; trial++) {
        char text[512] = "P.x";
        float values[POINTS];
        memcpy(values, x, sizeof x);
        for (uint32_t link = 0; link < 2 + trial % 14; link++)
            extend(text, values, x, vi_hash(100 * trial + link + 1));

        running run;
        run_open(
            &run,
            scene_text(ONE_SYSTEM
                       "    emit: [point: {count: 40, position: ['-((float(id) - 20.0) * 0.1)', 0, "
                       "0]}]\n    integrator: none\n"
                       "    update: [kernel: {code: 'void main() { P.x = %s; }'}]\nstep_rate: 4\n",
                       text),
            NULL);
        run_steps(&run, 1);
        assert_memory_equal(run_floats(&run, "P.x"), values, sizeof values);
        run_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instruction_sets_agree_on_every_instruction),
        cmocka_unit_test(chains_and_pairs_round_as_the_source_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
