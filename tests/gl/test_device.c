// The device layer: arrays over several buffers, arguments, extents, prefix sums and the sort.
#include "backend/gpu/scan.h"
#include "gpu.h"

#include <stdlib.h>

// So many that a prefix sum has more work groups than a group has threads.
#define MAX_WORDS 1100009

// So many that the groups of a sort form more than one band.
#define MAX_KEYS 140001

// The last is too many for a sort.
static const uint32_t counts[] = {0, 1, 255, 256, 1024, 1025, 4097, 12345, MAX_KEYS, MAX_WORDS};

static uint32_t scramble(uint32_t number) {
    return (uint32_t)(mix_hash(mix_hash(1, number), 0) >> 20);
}

TEST(a_shader_reaches_arrays_in_every_buffer) {
    typedef struct arguments {
        gpu_array arrays[8];
        float scale[3];
        int32_t unused, shift;
    } arguments;
    static const char text[] = "uniform uint arrays[8];\n"
                               "uniform vec3 scale;\n"
                               "uniform int unused, shift;\n"
                               "void main() {\n"
                               "    for (int i = 0; i < 8; i++)\n"
                               "        store(arrays[i], thread_index(), uint(i + shift));\n"
                               "    atomic_add(arrays[0], 300u, uint(scale.z));\n"
                               "}";
    heap_fixture fixture;
    heap_fixture_open(&fixture);
    size_t limit = gpu->info.max_buffer_bytes;
    gpu->info.max_buffer_bytes = 2048;

    arguments given = {.scale = {1, 2, 3}, .shift = 10};
    for (int i = 0; i < 8; i++)
        given.arrays[i] =
            (i == 0 ? mote_gpu_atomic_array : mote_gpu_array)(&fixture.heap, 301, NULL);
    gpu_program *program = mote_gpu_program(&fixture.heap, NULL, text, sizeof given);
    gpu->info.max_buffer_bytes = limit;
    heap_fixture_commit(&fixture);
    assert_int_equal(fixture.heap.bank_count, 8);

    uint32_t words[301];
    mote_gpu_dispatch(program, &given, 256);
    for (int i = 0; i < 8; i++) {
        mote_gpu_download(&fixture.heap, words, given.arrays[i], 301);
        assert_int_equal(words[255], 10 + i);
        assert_int_equal(words[256], 0);
        assert_int_equal(words[300], i == 0 ? 3 * 256 : 0);
    }
    heap_fixture_close(&fixture);
}

static mote_error refusal_of(size_t words, int arrays, const char *text) {
    heap_fixture fixture;
    heap_fixture_open(&fixture);
    for (int i = 0; i < arrays; i++)
        mote_gpu_array(&fixture.heap, words, NULL);
    mote_gpu_program(&fixture.heap, NULL, text, 0);
    assert_false(mote_gpu_commit(&fixture.heap));
    heap_fixture_close(&fixture);
    return fixture.error;
}

TEST(what_the_device_cannot_do_is_refused) {
    size_t most = gpu->info.max_buffer_bytes / 4;
    assert_contains(refusal_of(most + 1, 1, "").message, "is too long for");
    assert_contains(refusal_of(most, 9, "").message, "more than the 8 buffers");
    assert_contains(refusal_of(1, 1, "void main() { wrong; }").message, "cannot compile");
    assert_contains(refusal_of(1, 1, "#include \"none.glsl\"").message, "no shader \"none.glsl\"");
    assert_contains(refusal_of(1, 1, "uniform vec2 a;\nvoid main() {}").message, "8 bytes");
}

TEST(an_extent_covers_more_groups_than_one_axis_may_have) {
    static const char setter[] = "uniform uint extent, count;\n"
                                 "void main() {\n"
                                 "    if (thread_index() == 0u) set_extent(extent, count);\n"
                                 "}";
    static const char marker[] =
        "uniform uint extent, marks;\n"
        "void main() {\n"
        "    uint row = thread_index();\n"
        "    if (row < extent_count(extent) && row % 65536u == 7u) atomic_add(marks, 0u, 1u);\n"
        "}";
    heap_fixture fixture;
    heap_fixture_open(&fixture);
    gpu_array extent = mote_gpu_array(&fixture.heap, GPU_EXTENT_WORDS, NULL);
    gpu_array marks = mote_gpu_atomic_array(&fixture.heap, 1, NULL);
    gpu_program *set = mote_gpu_program(&fixture.heap, NULL, setter, 8);
    gpu_program *mark = mote_gpu_program(&fixture.heap, NULL, marker, 8);
    heap_fixture_commit(&fixture);

    uint32_t count = 257 * 65536 + 8;
    uint32_t words[GPU_EXTENT_WORDS];
    uint32_t on_host[GPU_EXTENT_WORDS];
    gpu_timestamp start = mote_gpu_timestamp(gpu);
    mote_gpu_dispatch(set, (uint32_t[]){extent, count}, 1);
    mote_gpu_dispatch_over(mark, (uint32_t[]){extent, marks}, extent);
    assert_true(mote_gpu_seconds_since(gpu, start) > 0);

    mote_gpu_download(&fixture.heap, words, extent, GPU_EXTENT_WORDS);
    mote_gpu_make_extent(count, on_host);
    assert_memory_equal(words, on_host, sizeof words);
    assert_true(words[0] <= 65535);
    mote_gpu_download(&fixture.heap, words, marks, 1);
    assert_int_equal(words[0], 258);
    heap_fixture_close(&fixture);
}

TEST(prefix_sums_equal_a_loop) {
    static uint32_t terms[MAX_WORDS];
    static uint32_t sums[MAX_WORDS + 1];
    for (int i = 0; i < MAX_WORDS; i++)
        terms[i] = scramble(i);

    heap_fixture fixture;
    heap_fixture_open(&fixture);
    gpu_array count = mote_gpu_array(&fixture.heap, COUNT_OF(counts), counts);
    gpu_array words = mote_gpu_array(&fixture.heap, MAX_WORDS + 1, NULL);
    gpu_scan scan = mote_gpu_make_scan(&fixture.heap, MAX_WORDS);
    heap_fixture_commit(&fixture);

    for (int trial = 0; trial < COUNT_OF(counts); trial++) {
        uint32_t length = counts[trial];
        mote_gpu_upload(&fixture.heap, words, terms, MAX_WORDS);
        mote_gpu_scan(&scan, words, words, count + trial);
        mote_gpu_download(&fixture.heap, sums, words, MAX_WORDS + 1);

        uint32_t sum = 0;
        for (uint32_t i = 0; i < length; i++) {
            assert_int_equal(sums[i], sum);
            sum += terms[i];
        }
        assert_int_equal(sums[length], sum);
        if (length + 1 < MAX_WORDS)
            assert_int_equal(sums[length + 1], terms[length + 1]);
    }
    heap_fixture_close(&fixture);
}

static int compare_pairs(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void check_sort(int bits, uint32_t capacity) {
    static uint32_t keys[MAX_KEYS];
    static uint32_t sorted[MAX_KEYS];
    static uint32_t order[MAX_KEYS];
    static uint64_t pairs[MAX_KEYS];
    for (int i = 0; i < MAX_KEYS; i++)
        keys[i] = scramble(scramble(i) % 3000) >> (32 - bits);

    heap_fixture fixture;
    heap_fixture_open(&fixture);
    gpu_array count = mote_gpu_array(&fixture.heap, COUNT_OF(counts), counts);
    gpu_sort sort = mote_gpu_make_sort(&fixture.heap, capacity, bits);
    heap_fixture_commit(&fixture);

    for (int trial = 0; counts[trial] <= capacity; trial++) {
        mote_gpu_upload(&fixture.heap, sort.keys, keys, capacity);
        mote_gpu_sort(&sort, count + trial);
        mote_gpu_download(&fixture.heap, sorted, sort.sorted_keys, capacity);
        mote_gpu_download(&fixture.heap, order, sort.order, capacity);

        for (uint32_t i = 0; i < counts[trial]; i++)
            pairs[i] = (uint64_t)keys[i] << 32 | i;
        qsort(pairs, counts[trial], sizeof *pairs, compare_pairs);
        for (uint32_t i = 0; i < counts[trial]; i++)
            assert_int_equal((uint64_t)sorted[i] << 32 | order[i], pairs[i]);
    }
    heap_fixture_close(&fixture);
}

TEST(the_sort_is_stable) {
    check_sort(3, MAX_KEYS);
    check_sort(16, 1025);
    check_sort(21, 12345);
    check_sort(32, 12345);
}

TEST(slow_the_sort_is_stable_with_many_wide_keys) {
    check_sort(16, MAX_KEYS);
    check_sort(21, MAX_KEYS);
    check_sort(32, MAX_KEYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_reaches_arrays_in_every_buffer),
        cmocka_unit_test(what_the_device_cannot_do_is_refused),
        cmocka_unit_test(an_extent_covers_more_groups_than_one_axis_may_have),
        cmocka_unit_test(prefix_sums_equal_a_loop),
        cmocka_unit_test(the_sort_is_stable),
        cmocka_unit_test(slow_the_sort_is_stable_with_many_wide_keys),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
