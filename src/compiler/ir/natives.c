// Numbers the native functions and calls them. The noises come first, and then the searches.
#include "compiler/ir/natives.h"

#include "collide/searches.h"
#include "noise/natives.h"

enum {
    SEARCH_MESH,
    SEARCH_LIST,
    SEARCHES
};

#define MAX_TABLES 2

static const struct {
    const char *prototype;
    const char *shader;
    int table_count;
} searches[SEARCHES] = {
    [SEARCH_MESH] = {MESH_SEARCH_PROTOTYPE, "mesh_search.glsl", 1},
    [SEARCH_LIST] = {LIST_SEARCH_PROTOTYPE, "list_search.glsl", 2},
};

// Below 0 for a noise.
static int search_of(int number) {
    return number - mote_noise_library.count;
}

int mote_native_count(void) {
    return mote_noise_library.count + SEARCHES;
}

int mote_native_table_count(int number) {
    return search_of(number) < 0 ? 0 : searches[search_of(number)].table_count;
}

const char *mote_native_prototype(int number) {
    return search_of(number) < 0 ? mote_noise_library.functions[number].prototype
                                 : searches[search_of(number)].prototype;
}

const char *mote_native_shader(int number) {
    return search_of(number) < 0 ? "noise.glsl" : searches[search_of(number)].shader;
}

void mote_native_sweep(mote_simd simd, int number, const mote_kernel_table *tables,
                       const void *const *inputs, void *const *outputs, int count, lookahead next) {
    if (search_of(number) < 0) {
        mote_noise_sweep(simd, number, inputs, outputs, count, next);
        return;
    }

    const uint32_t *words[MAX_TABLES] = {0};
    for (int i = 0; i < mote_native_table_count(number); i++)
        words[i] = tables[*(const uint32_t *)*inputs++].words;

    table_search *search = search_of(number) == SEARCH_MESH ? LANES_CHOOSE(simd, mote_search_mesh)
                                                            : LANES_CHOOSE(simd, mote_search_list);
    search(words, inputs, outputs, count);
}
