// A compiled pass or expression: the code that runs for each particle.
#pragma once

#include "backend/vm/vm.h"

typedef struct effect_program {
    ir_packed ir; // what every back end compiles, and what is baked
    vm_program *bytecode;
} effect_program;
