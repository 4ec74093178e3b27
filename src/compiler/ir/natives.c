// Numbers the native functions and calls them. The noises come first, and then the mesh sweep.
#include "compiler/ir/natives.h"

#include "data/mesh_tree.h"
#include "noise/natives.h"

int mote_native_count(void) {
    return mote_noise_library.count + 1;
}

bool mote_native_reads_table(int number) {
    return number == mote_noise_library.count;
}

const char *mote_native_prototype(int number) {
    return mote_native_reads_table(number) ? MESH_SWEEP_PROTOTYPE
                                           : mote_noise_library.functions[number].prototype;
}

void mote_native_sweep(mote_simd simd, int number, const mote_kernel_table *tables,
                       const void *const *inputs, void *const *outputs, int count, lookahead next) {
    if (!mote_native_reads_table(number)) {
        mote_noise_sweep(simd, number, inputs, outputs, count, next);
        return;
    }

    const void *tree = tables[*(const uint32_t *)inputs[0]].words;
    LANES_CHOOSE(simd, mote_mesh_sweep)(tree, inputs + 1, outputs, count);
}
