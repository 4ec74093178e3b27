// What is past a limit, or claims more than it holds, is refused within caps on memory and time.
#include "fixture.h"
#include "support/scenes.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>
#include <zlib.h>

#define MIB ((size_t)1 << 20)
#define CPU_SECONDS 20 // for a refusal that takes milliseconds, and without its guard minutes

#define POINTS "emit: [points: {file: %s}]"
#define MESH "emit: [mesh: {file: %s, count: 1}]"
#define FIELD "emit: [point: {count: 1}]\n    forces: [field_file: {file: %s}]"
#define IMAGE "emit: [image: {file: %s, count: 1}]"
#define MAP "emit: [point: {count: 1}]\n    crowd: {map: {file: %s}}"

// A text that is built up by `add`.
static char *text;
static size_t length;
static FILE *stream;

static void add(int times, const char *before, bool is_numbered, const char *after) {
    if (!stream)
        stream = open_memstream(&text, &length);
    for (int i = 0; i < times; i++) {
        fputs(before, stream);
        if (is_numbered)
            fprintf(stream, "%d", i);
        fputs(after, stream);
    }
}

static void repeat(int times, const char *part) {
    add(times, part, false, "");
}

static const char *save(const char *name) {
    require(fclose(stream) == 0);
    stream = NULL;
    scratch_write_bytes(&folder, name, text, length);
    free(text);
    return name;
}

static void *allocate_within(void *budget, size_t bytes) {
    size_t *left = budget;
    if (bytes > *left)
        return NULL;

    void *block = malloc(bytes);
    *left -= MIN(malloc_usable_size(block), *left);
    return block;
}

static void release(void *budget, void *block) {
    *(size_t *)budget += malloc_usable_size(block);
    free(block);
}

// Running out of `budget` gives another status, and running out of time ends the program.
static void expect_capped(const char *scene, size_t budget, mote_status status, const char *cause) {
    mote_context_desc desc = mote_context_defaults();
    desc.threads = 1;
    desc.user = &budget;
    desc.allocate = allocate_within;
    desc.release = release;
    mote_context *context = mote_context_create(&desc, &error);
    require_ok(context, error);

    require(setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS}, NULL) == 0);
    assert_null(mote_effect_load(context, scratch_path(&folder, scene), NULL, &error));
    assert_contains(error.message, cause);
    assert_int_equal(error.status, status);
    mote_context_destroy(context);
}

// `use` is a line of a system, with %s for the file's name.
static void expect_asset(const char *use, const char *name, mote_status status, const char *cause) {
    const char *gap = strstr(use, "%s");
    scratch_write(&folder, "s.yaml",
                  scene_text(ONE_SYSTEM "    %.*s%s%s\n", (int)(gap - use), use, name, gap + 2));
    expect_capped("s.yaml", 8 * MIB, status, cause);
}

static const char *file_of(const char *name, const char *content) {
    scratch_write(&folder, name, content);
    return name;
}

// A file of this size with no blocks on disk.
static const char *sparse_file(const char *name, uint64_t size) {
    require(truncate(scratch_write(&folder, name, ""), (off_t)size) == 0);
    return name;
}

TEST(a_file_past_its_size_is_not_read) {
    expect_capped(sparse_file("a.yaml", 64 * MIB + 1), MIB, MOTE_ERROR_LIMIT, "64 MiB");
    expect_asset(MAP, sparse_file("a.map", 64 * MIB + 1), MOTE_ERROR_LIMIT, "64 MiB");
    expect_asset(FIELD, sparse_file("a.vf", 1024 * MIB + 1), MOTE_ERROR_LIMIT, "1024 MiB");
    expect_asset(MESH, sparse_file("a.obj", 1024 * MIB + 1), MOTE_ERROR_LIMIT, "1024 MiB");
    expect_asset(POINTS, sparse_file("a.csv", 4096 * MIB + 1), MOTE_ERROR_LIMIT, "4096 MiB");
}

TEST(yaml_cannot_grow_without_bound) {
    repeat(1000000, "[");
    expect_capped(save("a.yaml"), 4 * MIB, MOTE_ERROR_LIMIT, "at most 32 levels");
    repeat(500000, "- ");
    expect_capped(save("a.yaml"), 4 * MIB, MOTE_ERROR_LIMIT, "at most 32 levels");
    add(100000, "key", true, ": 1\n");
    expect_capped(save("a.yaml"), 4 * MIB, MOTE_ERROR_LIMIT, "at most 1024 keys");
    add(100000, "- &a", true, " 1\n");
    expect_capped(save("a.yaml"), 4 * MIB, MOTE_ERROR_LIMIT, "at most 1024 anchors");
    add(100000, "%TAG !a", true, "! b\n");
    expect_capped(save("a.yaml"), 4 * MIB, MOTE_ERROR_INPUT, "no tags");

    repeat(1, "- &a [");
    repeat(2000, "1,");
    repeat(1, "]\n");
    repeat(2000, "- *a\n");
    expect_capped(save("a.yaml"), MIB, MOTE_ERROR_LIMIT, "at most 1000000 values");

    repeat(1, "- &a ");
    repeat(100000, "x");
    repeat(2000, "\n- *a");
    expect_capped(save("a.yaml"), MIB, MOTE_ERROR_LIMIT, "at most 64 MiB of text");
}

// A whole PNG of RGBA, but with only the start of its pixels.
static const char *png_claiming(uint32_t width, uint32_t height) {
    uint8_t bytes[] = "\x89PNG\r\n\x1a\n"
                      "\0\0\0\x0dIHDRwwwwhhhh\x08\x06\0\0\0ssss"
                      "\0\0\0\x02IDAT\x78\x01ssss"
                      "\0\0\0\0IENDssss";
    for (int i = 0; i < 4; i++) {
        bytes[19 - i] = (uint8_t)(width >> 8 * i);
        bytes[23 - i] = (uint8_t)(height >> 8 * i);
    }
    for (uint8_t *chunk = bytes + 8; chunk < bytes + sizeof bytes - 1; chunk += 12 + chunk[3]) {
        unsigned long sum = crc32(0, chunk + 4, 4u + chunk[3]);
        for (int i = 0; i < 4; i++)
            chunk[11 + chunk[3] - i] = (uint8_t)(sum >> 8 * i);
    }

    scratch_write_bytes(&folder, "a.png", bytes, sizeof bytes - 1);
    return "a.png";
}

#define PLY(encoding, elements) "ply\nformat " encoding " 1.0\n" elements "end_header\n0 0\n"
#define VERTICES(count) "element vertex " count "\nproperty uchar x\nproperty uchar y\n"

TEST(a_header_alone_takes_no_memory) {
    const mote_status bad = MOTE_ERROR_INPUT;
    expect_asset(IMAGE, png_claiming(8192, 8192), bad, "too short for its size");
    expect_asset(MAP, png_claiming(4096, 4096), bad, "too short for its size");
    expect_asset(FIELD, file_of("a.fga", "400,400,400,0,0,0,1,1,1,0,0,0"), bad, "cut off");
    expect_asset(FIELD, file_of("a.vf", "VF_V\x90\1\x90\1\x90\1...."), bad, "cut off");
    expect_asset(MAP, file_of("a.map", "height 4096\nwidth 4096\nmap\n"), bad, "cut off");
    expect_asset(POINTS, file_of("a.ply", PLY("ascii", VERTICES("900000000"))), bad, "cut short");
    expect_asset(POINTS, file_of("a.ply", PLY("binary_big_endian", VERTICES("1e30"))), bad,
                 "cut short");
    expect_asset(MESH,
                 file_of("a.ply", PLY("ascii", VERTICES("1") "element face 900000000\nproperty "
                                                             "list uchar int vertex_indices\n")),
                 bad, "cut short");

    repeat(84 + 50, "\x7f");
    expect_asset(MESH, save("a.stl"), bad, "cut off");
    repeat(4096, "0,");
    repeat(4095, "\n0");
    expect_asset(MAP, save("a.csv"), bad, "this row has 1 cells");
}

TEST(sizes_and_counts_have_limits) {
    const mote_status limit = MOTE_ERROR_LIMIT;
    expect_asset(IMAGE, png_claiming(8192, 8193), limit, "67108864 texels");
    expect_asset(MAP, png_claiming(4097, 1), limit, "4096");
    expect_asset(FIELD, file_of("a.fga", "512,512,512,0,0,0,1,1,1"), limit, "67108864 texels");
    expect_asset(FIELD, file_of("a.vf", "VF_V\xff\xff\xff\xff\xff\xff"), limit, "67108864 texels");
    expect_asset(MAP, file_of("a.map", "height 1\nwidth 4097\nmap\n"), limit, "4096");

    repeat(5000, "0,");
    expect_asset(MAP, save("a.csv"), limit, "4096");
    repeat(5000, "0\n");
    expect_asset(MAP, save("a.csv"), limit, "4096");
    repeat(1, "x,y");
    add(1023, ",c", true, "");
    expect_asset(POINTS, save("a.csv"), limit, "1024 columns");
    repeat(1, "ply\nformat ascii 1.0\n");
    repeat(257, "element e 0\n");
    expect_asset(POINTS, save("a.ply"), limit, "256 elements");
}

TEST(a_mesh_cannot_grow_without_bound) {
    repeat(1, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf");
    repeat(10000, " 1 2 3");
    expect_asset(MESH, save("a.obj"), MOTE_ERROR_LIMIT, "4096 corners");
    add(1000, "mtllib ", true, ".mtl\n");
    expect_asset(MESH, save("a.obj"), MOTE_ERROR_LIMIT, "other files");

    // 2,000 nodes show one mesh of 30,000 vertices.
    sparse_file("a.bin", 360000);
    repeat(1, "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, "
              "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], "
              "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 30000, "
              "\"type\": \"VEC3\"}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 360000}], "
              "\"buffers\": [{\"uri\": \"a.bin\", \"byteLength\": 360000}], "
              "\"scenes\": [{\"nodes\": [");
    add(2000, "", true, ",");
    repeat(1, "2000]}], \"nodes\": [");
    repeat(2000, "{\"mesh\": 0},");
    repeat(1, "{}]}");
    expect_asset(MESH, save("a.gltf"), MOTE_ERROR_LIMIT, "50000000 vertices");

    expect_asset(MESH, file_of("a.glb", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"),
                 MOTE_ERROR_INPUT, "not what its name says");
}

#define GLTF "{\"asset\": {\"version\": \"2.0\"}, "

TEST(gltf_nodes_cannot_grow_without_bound) {
    repeat(1, "{\"a\": ");
    repeat(1000000, "[");
    expect_asset(MESH, save("a.gltf"), MOTE_ERROR_LIMIT, "2048 levels of nesting");

    // Each node is the child of the next.
    repeat(1, GLTF "\"nodes\": [{}");
    add(300, ",{\"children\": [", true, "]}");
    repeat(1, "]}");
    expect_asset(MESH, save("a.gltf"), MOTE_ERROR_LIMIT, "256 levels of nodes");
    expect_asset(MESH, file_of("a.gltf", GLTF "\"nodes\": [{\"children\": [0]}]}"),
                 MOTE_ERROR_LIMIT, "256 levels of nodes");

    static const char *const faults[][2] = {
        {GLTF "\"nodes\": [{\"children\": [1, 1]}, {}]}", "listed twice"},
        {GLTF "\"nodes\": [{\"children\": [2]}, {\"children\": [2]}, {}]}", "listed twice"},
        {"{\"asset\": {\"version\": \"1.0\"}}", "glTF 1"},
    };
    for (int i = 0; i < COUNT_OF(faults); i++)
        expect_asset(MESH, file_of("a.gltf", faults[i][0]), MOTE_ERROR_INPUT, faults[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_file_past_its_size_is_not_read),
        FILE_TEST(yaml_cannot_grow_without_bound),
        FILE_TEST(a_header_alone_takes_no_memory),
        FILE_TEST(sizes_and_counts_have_limits),
        FILE_TEST(a_mesh_cannot_grow_without_bound),
        FILE_TEST(gltf_nodes_cannot_grow_without_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
