// Races mote against ISPC, numba, Warp, llvmpipe and three.quarks, and against the machine's
// memory. Arguments pick the parts to run; there are none for all.
#include "races.h"
#include "support/race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    bool (*run)(void);
} parts[] = {{"orbit", race_orbit},          {"limit", race_limit},       {"curl", race_curl},
             {"embers", race_embers},        {"fountain", race_fountain}, {"scaling", race_scaling},
             {"steadiness", race_steadiness}};

#define PARTS ((int)(sizeof parts / sizeof *parts))

static int find_part(const char *name) {
    int part = 0;
    while (part < PARTS && strcmp(parts[part].name, name) != 0)
        part++;
    race_demand(part < PARTS,
                "the parts are orbit, limit, curl, embers, fountain, scaling and steadiness");
    return part;
}

int main(int argc, char **argv) {
    race_demand(mote_simd_available(MOTE_SIMD_AVX2), "the peers are compiled for AVX2");
    setvbuf(stdout, NULL, _IOLBF, 0);

    // numba would compile for all that the CPU has.
    if (__builtin_cpu_supports("avx512f")) {
        setenv("NUMBA_CPU_NAME", "haswell", 1);
        setenv("NUMBA_CPU_FEATURES", "+avx2,+fma", 1);
    }

    bool met = true;
    for (int i = 0; i < (argc > 1 ? argc - 1 : PARTS); i++)
        met &= parts[argc > 1 ? find_part(argv[i + 1]) : i].run();
    return !met;
}
