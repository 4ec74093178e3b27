// The tables that programs fetch from: constant arrays, textures and other systems' columns.
#include "effect/plan.h"

int mote_add_table(compiler *c, table_source wanted) {
    for (int i = 0; i < c->effect->tables.count; i++) {
        const table_source *known = &c->effect->tables.items[i];
        if (known->words == wanted.words && known->system == wanted.system &&
            known->column == wanted.column)
            return FIRST_TABLE + i;
    }
    return PUSH(c->memory, c->effect->tables, wanted) ? FIRST_TABLE + c->effect->tables.count - 1
                                                      : -1;
}

int mote_add_constant_table(compiler *c, const uint32_t *words, int count) {
    size_t size = count * sizeof *words;
    for (int i = 0; i < c->effect->tables.count; i++) {
        const table_source *known = &c->effect->tables.items[i];
        if (known->count == count && memcmp(known->words, words, size) == 0)
            return FIRST_TABLE + i;
    }

    uint32_t *kept = NEW_ARRAY(c->memory, uint32_t, count);
    return kept ? mote_add_table(c,
                                 (table_source){.words = memcpy(kept, words, size), .count = count})
                : -1;
}
