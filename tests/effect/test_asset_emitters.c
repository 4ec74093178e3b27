// Meshes and images emit evenly, in their colours, and a bad file is named with its scene line.
#include "evenness.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>

static scratch folder;
static run_setup scratch_setup;

static void open_emitter(running *run, const char *emitter) {
    run_open(run, scene_text(ONE_SYSTEM "    emit: [%s, count: 1000}]\n", emitter), &scratch_setup);
}

static void unfold_square(sample s, double unit[3]) {
    check_vector(s.v, 0, 0, 1, 1e-6);
    unit[0] = s.p[0];
    unit[1] = s.p[1];
    unit[2] = finer(s.p[0]);
}

// The unit square as a fan from one corner, whose triangles go from half of it to nothing.
TEST(a_mesh_with_very_uneven_triangles_is_covered_evenly) {
    enum {
        SLIVERS = 500
    };
    static char text[SLIVERS * 64];
    int length = snprintf(text, sizeof text, "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n");
    for (int i = 1; i <= SLIVERS; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "v %.9g 1 0\nf 1 -2 -1\n",
                           i < SLIVERS - 1 ? pow(0.97, i) : 0);
    scratch_write(&folder, "fan.obj", text);
    assert_even("mesh: {file: fan.obj, normal_speed: 1", &scratch_setup, unfold_square);
}

#define TETRAHEDRON "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n"

// Its surface is true to half the width of a rod.
static void unfold_tetrahedron(sample s, double unit[3]) {
    double sum = s.p[0] + s.p[1] + s.p[2];
    assert_between(sum, 0, 1 + 1.0 / 256);
    unit[0] = fmin(pow(sum, 3), 1);
    unit[1] = pow((s.p[0] + s.p[1]) / sum, 2);
    unit[2] = s.p[0] / (s.p[0] + s.p[1]);
}

#define CUBE(low, high)                                                \
    "v 0 " low " 0\nv 1 " low " 0\nv 1 " low " 1\nv 0 " low " 1\n"     \
    "v 0 " high " 0\nv 1 " high " 0\nv 1 " high " 1\nv 0 " high " 1\n" \
    "f -8 -7 -6 -5\nf -1 -2 -3 -4\nf -8 -4 -3 -7\nf -7 -3 -2 -6\nf -6 -2 -1 -5\nf -5 -1 -4 -8\n"

// Solid from 0 to 3, and from 5 to 6.
static void unfold_stack(sample s, double unit[3]) {
    require(s.p[1] <= 3 || s.p[1] >= 5);
    unit[0] = s.p[0];
    unit[1] = (s.p[1] > 4 ? s.p[1] - 2 : s.p[1]) / 4;
    unit[2] = s.p[2];
}

TEST(a_closed_mesh_is_filled_evenly) {
    scratch_write(&folder, "solid.obj", TETRAHEDRON "f 2 3 4\n");
    scratch_write(&folder, "flipped.obj", TETRAHEDRON "f 2 4 3\n");
    scratch_write(&folder, "overlapping.obj", CUBE("0", "2") CUBE("1", "3") CUBE("5", "6"));
    assert_even("mesh: {file: solid.obj, from: volume", &scratch_setup, unfold_tetrahedron);
    assert_even("mesh: {file: flipped.obj, from: volume", &scratch_setup, unfold_tetrahedron);
    assert_even("mesh: {file: overlapping.obj, from: volume", &scratch_setup, unfold_stack);
}

static void check_box(const char *emitter, const double least[3], const double most[3]) {
    running run;
    open_emitter(&run, emitter);
    for (int k = 0; k < 3; k++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int i = 0; i < run_count(&run); i++) {
            low = fmin(low, sample_at(&run, i).p[k]);
            high = fmax(high, sample_at(&run, i).p[k]);
        }
        assert_near(low, least[k], 1e-4);
        assert_near(high, most[k], 1e-4);
    }
    run_close(&run);
}

TEST(a_mesh_is_placed_whatever_its_units) {
    scratch_write(&folder, "post.obj", CUBE("100", "104"));
    check_box("mesh: {file: post.obj, scale: 0.5", (const double[]){0, 50, 0},
              (const double[]){0.5, 52, 0.5});
    check_box("mesh: {file: post.obj, size: 2, anchor: middle, position: [7, 0, 0]",
              (const double[]){6.75, -1, -0.25}, (const double[]){7.25, 1, 0.25});
    check_box("mesh: {file: post.obj, size: 8, anchor: bottom, rotation: [0, 0, 90]",
              (const double[]){-4, 0, -1}, (const double[]){4, 2, 1});
}

#define PLY                                                                           \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"   \
    "property float z\nproperty float nx\nproperty float ny\nproperty float nz\n"     \
    "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n" \
    "property list uchar int vertex_indices\nend_header\n"                            \
    "0 0 0 0 0 1 0 0 188\n1 0 0 1 0 0 255 0 188\n0 1 0 0 1 0 0 255 188\n3 0 1 2"

#define STL                                                                                 \
    "solid one\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n" \
    "endloop\nendfacet\nendsolid"

// The same triangle, moved 5 along z by its node.
#define GLTF                                                                                     \
    "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"          \
    "\"nodes\": [{\"mesh\": 0, \"translation\": [0, 0, 5]}],"                                    \
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"    \
    "\"materials\": [{\"pbrMetallicRoughness\": {\"baseColorFactor\": [0.5, 0.25, 1, 1]}}],"     \
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": "      \
    "\"VEC3\"}],"                                                                                \
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36," \
    "\"uri\": \"data:application/octet-stream;base64,"                                           \
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}"

static void check_color(const running *run, int row, double r, double g, double b) {
    const double color[] = {run_floats(run, "Cd.r")[row], run_floats(run, "Cd.g")[row],
                            run_floats(run, "Cd.b")[row]};
    check_vector(color, r, g, b, 1e-3);
    assert_near(run_floats(run, "Cd.a")[row], 1, 1e-6);
}

TEST(points_take_a_meshes_colours_and_normals) {
    running run;
    scratch_write(&folder, "painted.ply", PLY);
    open_emitter(&run, "mesh: {file: painted.ply, normal_speed: 1");
    for (int i = 0; i < run_count(&run); i++) {
        sample s = sample_at(&run, i);
        double rest = 1 - s.p[0] - s.p[1];
        double length = hypot(hypot(s.p[0], s.p[1]), rest);
        check_color(&run, i, s.p[0], s.p[1], 0.5029); // sRGB 188
        check_vector(s.v, s.p[0] / length, s.p[1] / length, rest / length, 1e-5);
    }
    run_close(&run);

    scratch_write(&folder, "tinted.gltf", GLTF);
    open_emitter(&run, "mesh: {file: tinted.gltf");
    check_color(&run, 0, 0.5, 0.25, 1);
    assert_near(sample_at(&run, 0).p[2], 5, 1e-5);
    run_close(&run);

    scratch_write(&folder, "plain.stl", STL);
    open_emitter(&run, "mesh: {file: plain.stl, normal_speed: 1, rotation: [90, 0, 0]");
    check_color(&run, 0, 1, 1, 1);
    check_vector(sample_at(&run, 0).v, 0, -1, 0, 1e-6);
    run_close(&run);
}

static void save_image(const char *name, int width, int height, const uint8_t *rgba) {
    scratch_write_image(&folder, name, (mote_image){width, height, MOTE_PIXEL_RGBA8, rgba});
}

// From the top left: red, nothing, faint green; and below them nothing, black, nothing.
static const uint8_t flag[] = {255, 0, 0, 255, 9, 9, 9, 0,   0, 255, 0, 51,
                               9,   9, 9, 0,   0, 0, 0, 255, 9, 9,   9, 0};

// Its pixels are 2 m wide.
static void unfold_flag(sample s, const double shares[3], double unit[3]) {
    double x = s.p[0] / 2 + 1.5;
    int column = MIN((int)x, 2);
    double passed = x - column;
    check_vector(s.v, 0, 0, 1, 0);
    require(shares[column] > 0);

    unit[0] = passed * shares[column];
    for (int i = 0; i < column; i++)
        unit[0] += shares[i];
    unit[0] /= shares[0] + shares[1] + shares[2];
    unit[1] = finer(unit[0]);
    unit[2] = s.p[1] / 2 + (column == 1);
}

static void unfold_by_alpha(sample s, double unit[3]) {
    unfold_flag(s, (const double[]){1, 1, 0.2}, unit);
}

static void unfold_by_brightness(sample s, double unit[3]) {
    unfold_flag(s, (const double[]){0.2126, 0, 0.2 * 0.7152}, unit);
}

TEST(an_image_emits_by_alpha_or_brightness_in_its_colours) {
    save_image("flag.png", 3, 2, flag);
    assert_even("image: {file: flag.png, size: 6, normal_speed: 1", &scratch_setup,
                unfold_by_alpha);
    assert_even("image: {file: flag.png, size: 6, normal_speed: 1, by: brightness", &scratch_setup,
                unfold_by_brightness);

    running run;
    open_emitter(&run, "image: {file: flag.png, size: 6, rotation: [0, 90, 0]");
    for (int i = 0; i < run_count(&run); i++)
        check_color(&run, i, sample_at(&run, i).p[2] > 1, sample_at(&run, i).p[2] < -1, 0);
    run_close(&run);
}

// The picture lies on a rectangle of 3 by 2. Only a texel's middle has its colour alone.
TEST(a_texture_colours_a_mesh) {
    save_image("flag.png", 3, 2, flag);
    scratch_write(&folder, "sheet.obj",
                  "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 0 2 0\n"
                  "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    running run;
    open_emitter(&run, "mesh: {file: sheet.obj, texture: flag.png");
    int in_corner = 0;
    for (int i = 0; i < run_count(&run); i++) {
        if (sample_at(&run, i).p[0] < 0.5 && sample_at(&run, i).p[1] > 1.5) {
            check_color(&run, i, 1, 0, 0);
            in_corner++;
        }
    }
    assert_between(in_corner, 20, 70);
    run_close(&run);

    scratch_write(&folder, "bare.obj", TETRAHEDRON);
    mote_error error =
        scene_error(ONE_SYSTEM "    emit: [mesh: {file: bare.obj, texture: flag.png, count: 1}]\n",
                    &scratch_setup);
    assert_contains(error.message, "no texture coordinates");
}

static void check_refused(const char *op, const char *name, const char *cause) {
    bool is_force = same_text(op, "field_file");
    mote_error error = scene_error(scene_text(ONE_SYSTEM "    %s: [%s: {file: %s}]\n%s",
                                              is_force ? "forces" : "emit", op, name,
                                              is_force ? "    emit: [point: {count: 1}]\n" : ""),
                                   &scratch_setup);
    expect_file_error(error, "scene.yaml:4", name);
    expect_file_error(error, "scene.yaml:4", cause);
}

static void check_every_cut(const char *op, const char *name, const void *bytes, size_t size,
                            size_t first) {
    check_refused(op, name, "cannot open");
    scratch_write(&folder, name, "");
    check_refused(op, name, "");
    for (size_t kept = first; kept < size; kept += 1 + size / 150) {
        scratch_write_bytes(&folder, name, bytes, kept);
        check_refused(op, name, "");
    }
}

TEST(a_missing_empty_or_cut_off_file_is_named_with_its_scene_line) {
    static const char obj[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    static const char two_faces[] = TETRAHEDRON "f 2 3 4";
    static const char with_uvs[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1";
    static const char fga[] = "1,1,2,\n0,0,0,\n1,1,1,\n1,2,3,\n4,5,6";
    static const char vf[10 + 12] = "VF_V\1\0\1\0\1";
    static const char binary_stl[84 + 2 * 50] = {'s', 'o', 'l', 'i', 'd', [80] = 2};
    size_t png_size;
    save_image("whole.png", 3, 2, flag);
    const char *png = scratch_read(&folder, "whole.png", &png_size);

    check_every_cut("mesh", "cut.obj", obj, strlen(obj), 1);
    check_every_cut("mesh", "later.obj", two_faces, strlen(two_faces), strlen(TETRAHEDRON) + 1);
    check_every_cut("mesh", "corner.obj", with_uvs, strlen(with_uvs), 1);
    check_every_cut("mesh", "cut.ply", PLY, strlen(PLY), 1);
    check_every_cut("mesh", "cut.stl", STL, strlen(STL), 1);
    check_every_cut("mesh", "binary.stl", binary_stl, sizeof binary_stl, 1);
    check_every_cut("mesh", "cut.gltf", GLTF, strlen(GLTF), strlen(GLTF) - 40);
    check_every_cut("image", "cut.png", png, png_size, 1);
    check_every_cut("points", "cloud.ply", PLY, strlen(PLY), 1);
    check_every_cut("field_file", "cut.fga", fga, strlen(fga), 1);
    check_every_cut("field_file", "cut.vf", vf, sizeof vf, 1);
}

TEST(a_file_with_nothing_to_emit_from_says_so) {
    scratch_write(&folder, "open.obj", TETRAHEDRON);
    scratch_write(&folder, "thin.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    scratch_write(&folder, "wire.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
    save_image("clear.png", 1, 1, flag + 4);
    check_refused("mesh", "thin.obj", "no triangle with any area");
    scratch_write(&folder, "cloud.obj", "v 0 0 0\nv 1 0 0\nv 2 1 0\n");
    check_refused("mesh", "cloud.obj", "no faces");
    check_refused("mesh", "wire.obj", "0 triangles");
    check_refused("image", "clear.png", "wholly transparent");

    mote_error error = scene_error(
        ONE_SYSTEM "    emit: [mesh: {file: open.obj, from: volume, count: 1}]\n", &scratch_setup);
    assert_contains(error.message, "\"open.obj\" is not closed");
    error = scene_error(ONE_SYSTEM "    emit: [mesh: {file: open.obj}]\n", &scratch_setup);
    assert_contains(error.message, "needs a");
}

static const char *family(const char *shape) {
    return scene_text(ONE_SYSTEM
                      "    emit: [point: {count: 1, color: [0.25, 0, 0], N: [0, 0, 0.5]}]\n"
                      "  - name: t\n"
                      "    emit: [%s, source: s, event: birth, count: 1, inherit: [color, N]}]\n",
                      shape);
}

TEST(what_a_child_inherits_is_not_lost_to_its_shape) {
    scratch_write(&folder, "shard.obj", TETRAHEDRON);
    running run;
    run_open(&run, family("mesh: {file: shard.obj"), &scratch_setup);
    run_steps(&run, 1);
    assert_int_equal(mote_sim_points(run.sim, "t")->count, 1);
    assert_near(*(const float *)mote_sim_column(run.sim, "t", "Cd.r"), 0.25, 0);
    assert_near(*(const float *)mote_sim_column(run.sim, "t", "N.z"), 0.5, 0);
    run_close(&run);

    scratch_write(&folder, "tinted.csv", "x,y,r,g,b\n0,0,1,1,1\n");
    mote_error error = scene_error(family("points: {file: tinted.csv"), &scratch_setup);
    assert_contains(error.message, "color cannot be inherited, as this emitter's file has it too");
    assert_int_equal(error.line, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_with_very_uneven_triangles_is_covered_evenly),
        cmocka_unit_test(a_closed_mesh_is_filled_evenly),
        cmocka_unit_test(a_mesh_is_placed_whatever_its_units),
        cmocka_unit_test(points_take_a_meshes_colours_and_normals),
        cmocka_unit_test(an_image_emits_by_alpha_or_brightness_in_its_colours),
        cmocka_unit_test(a_texture_colours_a_mesh),
        cmocka_unit_test(a_missing_empty_or_cut_off_file_is_named_with_its_scene_line),
        cmocka_unit_test(a_file_with_nothing_to_emit_from_says_so),
        cmocka_unit_test(what_a_child_inherits_is_not_lost_to_its_shape),
    };
    scratch_open(&folder);
    scratch_setup.path = scratch_path(&folder, "scene.yaml");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_close(&folder);
    return failures;
}
