// Counts the work of compiling an effect against its limit.
#include "compiler/ir/effort.h"

bool mote_spend_effort(effort *total, int64_t amount, source_location where) {
    total->spent += amount;
    return total->spent <= MAX_EFFORT ||
           FAIL_LIMIT(total->error, where,
                      "this scene is too much work to compile; it needs less code, or fewer "
                      "operators or passes");
}
