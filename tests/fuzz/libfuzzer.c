// What libFuzzer calls. MOTE_FUZZ_TARGET names the target; scripts/fuzz builds and runs this.
#include "targets.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const fuzz_target *find_target(const char *name) {
    for (const fuzz_target *target = fuzz_targets; name && target->name; target++)
        if (same_text(target->name, name))
            return target;

    fprintf(stderr, "MOTE_FUZZ_TARGET names no target\n");
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const fuzz_target *target;
    if (!target)
        target = find_target(getenv("MOTE_FUZZ_TARGET"));

    mote_error refusal;
    run_target(target, bytes, size, &refusal);
    return 0;
}
