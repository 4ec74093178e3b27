// Where a scene's files come from: the host's reader, and the folder that confines them.
#include "base/context.h"
#include "fixture.h"
#include "io/mesh/mesh.h"
#include "io/points/points.h"
#include "mote/draft.h"
#include "mote/map_io.h"
#include "support/scenes.h"

#include <stdio.h>
#include <unistd.h>

#define TRIANGLE_GLTF(uri)                                                                        \
    "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [1]}, "           \
    "{\"nodes\": [1]}],"                                                                          \
    "\"nodes\": [{\"mesh\": 0}, {\"children\": [0]}], "                                           \
    "\"meshes\": [{\"primitives\": [{\"attributes\": "                                            \
    "{\"POSITION\": 0}}]}], \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, "        \
    "\"count\": 3, \"type\": \"VEC3\"}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}]," \
    "\"buffers\": [{\"uri\": \"" uri "\", \"byteLength\": 36}]}"
#define TRIANGLE_OBJ(library) "mtllib " library "\nusemtl a\nv 0 0 3\nv 1 0 3\nv 0 1 3\nf 1 2 3\n"

// (0, 0, 2), (2, 0, 2) and (0, 2, 2).
#define ZERO "\0\0\0\0"
#define TWO "\0\0\0\x40"
#define TRIANGLE_BIN ZERO ZERO TWO TWO ZERO TWO ZERO TWO TWO

static const struct {
    const char *name;
    const char *bytes;
    size_t size;
} archive[] = {
    {"mod/fx/all.yaml", BYTES(ONE_SYSTEM "    emit:\n"
                                         "      - points: {file: ..\\data\\.\\seed.csv}\n"
                                         "      - mesh: {file: ../data/a.obj, count: 1}\n"
                                         "      - mesh: {name: b, file: ../data/a.gltf, count: 1}\n"
                                         "    forces:\n"
                                         "      - field_file: {file: ../data/wind.fga}\n"
                                         "    init:\n"
                                         "      - kernel: {file: lift.glsl}\n")},
    {"mod/fx/lift.glsl", BYTES("#include \"../lib/height.glsl\"\nvoid main() { P.y = HEIGHT; }")},
    {"mod/lib/height.glsl", BYTES("#include \"empty.glsl\"\n#include \"parts/rotation.glsl\"\n"
                                  "#define HEIGHT 7.0\n")},
    {"mod/lib/empty.glsl", BYTES("")},
    {"mod/data/seed.csv", BYTES("x,y,z\n0,0,5\n")},
    {"mod/data/a.obj", BYTES(TRIANGLE_OBJ("paint/red.mtl"))},
    {"mod/data/paint/red.mtl", BYTES("newmtl a\nKd 0.25 0 0\n")},
    {"mod/data/a.gltf", BYTES(TRIANGLE_GLTF("a.bin"))},
    {"mod/data/a.bin", BYTES(TRIANGLE_BIN)},
    {"mod/data/wind.fga", BYTES("1,1,1, 0,0,0, 1,1,1, 0,0,0")},
    {"mod/data/yard.map", BYTES("type octile\nheight 1\nwidth 2\nmap\n.@\n")},
};

static int64_t claimed_size; // in place of the true one, unless it is 0
static int files_reported;

static int64_t read_archive(void *user, const char *path, void *to, size_t room) {
    (void)user;
    for (int i = 0; i < COUNT_OF(archive); i++) {
        if (!same_text(archive[i].name, path))
            continue;
        if (room > 0)
            memcpy(to, archive[i].bytes, MIN(room, archive[i].size));
        return claimed_size && room == 0 ? claimed_size : (int64_t)archive[i].size;
    }
    return -1;
}

static void note_file(void *user, const char *path) {
    files_reported += read_archive(user, path, NULL, 0) >= 0;
}

static mote_context *archive_context(void) {
    mote_context_desc desc = mote_context_defaults();
    desc.threads = 1;
    desc.read_file = read_archive;
    desc.reading = note_file;
    claimed_size = 0;
    files_reported = 0;

    mote_context *context = mote_context_create(&desc, &error);
    require_ok(context, error);
    return context;
}

static void unpack_archive(void) {
    for (int i = 0; i < COUNT_OF(archive); i++)
        scratch_write_bytes(&folder, archive[i].name, archive[i].bytes, archive[i].size);
}

static mote_effect *load(mote_context *context, const char *path, const char *within,
                         const char *text) {
    mote_scene_desc desc = mote_scene_defaults();
    desc.folder = within;
    desc.text = text;
    return mote_effect_load(context, path, &desc, &error);
}

static void expect_all_was_read(mote_effect *effect) {
    require_ok(effect, error);
    running run = {.effect = effect, .sim = mote_sim_create(effect, NULL, &error)};
    require_ok(run.sim, error);

    const float heights[] = {5, 3, 2};
    assert_int_equal(run_count(&run), COUNT_OF(heights));
    for (int i = 0; i < COUNT_OF(heights); i++) {
        assert_near(run_floats(&run, "P.y")[i], 7, 0);
        assert_near(run_floats(&run, "P.z")[i], heights[i], 1e-6);
    }
    mote_sim_destroy(run.sim);
    mote_effect_destroy(effect);
}

TEST(a_scene_and_all_that_it_names_come_from_the_host) {
    mote_context *context = archive_context();
    expect_all_was_read(load(context, "mod/fx/all.yaml", "mod", NULL));
    assert_int_equal(files_reported, COUNT_OF(archive) - 1);
    expect_all_was_read(load(context, ".\\mod\\fx//all.yaml", "mod/", NULL));

    mote_map *map = mote_map_load(context, "mod/data/yard.map", NULL, 0, &error);
    require_ok(map, error);
    assert_int_equal(map->width, 2);
    mote_map_destroy(map);
    mote_context_destroy(context);
}

TEST(the_hosts_reader_is_the_only_source_and_is_not_trusted) {
    mote_context *context = archive_context();
    unpack_archive();
    assert_null(load(context, scratch_path(&folder, "mod/fx/all.yaml"), NULL, NULL));
    assert_int_equal(error.status, MOTE_ERROR_SYSTEM);
    assert_contains(error.message, "the host has no such file");

    claimed_size = INT64_MAX;
    assert_null(load(context, "mod/fx/all.yaml", NULL, NULL));
    assert_int_equal(error.status, MOTE_ERROR_LIMIT);
    claimed_size = 3;
    assert_null(load(context, "mod/fx/all.yaml", NULL, NULL));
    assert_contains(error.message, "reader failed");

    claimed_size = 0;
    assert_null(load(context, "mod/fx/all.yaml", NULL, NULL));
    assert_contains(error.message, "outside the scene's folder");
    assert_int_equal(error.line, 5);
    mote_context_destroy(context);
}

// `use` is the fourth line of a scene, and takes the file's name.
static void expect_confined(const char *use, const char *name, const char *cause) {
    const char *path = scratch_path(&folder, "mod/scene.yaml");
    const char *gap = strchr(use, '@');
    const char *text =
        scene_text(ONE_SYSTEM "    %.*s%s%s\n%s", (int)(gap - use), use, name, gap + 1,
                   strstr(use, "emit") ? "" : "    emit: [point: {count: 1}]\n");

    for (int has_folder = 0; has_folder < 2; has_folder++) {
        assert_null(load(recorder.context, path,
                         has_folder ? scratch_path(&folder, "mod/data") : NULL, text));
        assert_contains(error.message, cause);
        assert_contains(error.message, "--folder");
        assert_int_equal(error.status, MOTE_ERROR_INPUT);
        assert_string_equal(error.file, path);
        assert_int_equal(error.line, 4);
    }

    // It was the folder alone that stood in the way.
    mote_effect *effect = load(recorder.context, path, folder.path, text);
    require_ok(effect, error);
    mote_effect_destroy(effect);
}

static void link_to(const char *target, const char *name) {
    require(symlink(target, scratch_path(&folder, name)) == 0);
}

TEST(no_name_leads_out_of_the_folder) {
    static const struct {
        const char *use, *name, *text;
    } kinds[] = {
        {"emit: [points: {file: '@'}]", "p.csv", "x,y\n1,2\n"},
        {"emit: [mesh: {file: '@', count: 1}]", "m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
        {"forces: [field_file: {file: '@'}]", "f.fga", "1,1,1, 0,0,0, 1,1,1, 0,0,0"},
        {"update: [kernel: {file: '@'}]", "k.glsl", "void main() {}"},
        {"update: [kernel: {code: '#include \"@\"'}]", "i.glsl", "void main() {}"},
        {"crowd: {map: {file: '@'}, goals: [{position: [0.5, 0.5]}]}", "y.map",
         "height 1\nwidth 2\nmap\n..\n"},
    };
    static const char *const ways_out[] = {"../mod2/", "..\\mod2\\", "data/../../mod2/"};

    unpack_archive();
    link_to("../mod2", "mod/door");
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        char name[64];
        snprintf(name, sizeof name, "mod2/%s", kinds[i].name);
        const char *absolute = scratch_write(&folder, name, kinds[i].text);
        expect_confined(kinds[i].use, absolute, "outside the scene's folder");

        for (int way = 0; way < COUNT_OF(ways_out); way++) {
            snprintf(name, sizeof name, "%s%s", ways_out[way], kinds[i].name);
            expect_confined(kinds[i].use, name, "outside the scene's folder");
        }

        snprintf(name, sizeof name, "door/%s", kinds[i].name);
        expect_confined(kinds[i].use, name, "outside the scene's folder");
        snprintf(name, sizeof name, "mod/%s", kinds[i].name);
        link_to(absolute, name);
        expect_confined(kinds[i].use, kinds[i].name, "outside the scene's folder");
    }
}

TEST(no_name_inside_a_mesh_leads_out_of_the_folder) {
    const char *use = "emit: [mesh: {file: '@', count: 1}]";
    scratch_write(&folder, "red.mtl", "newmtl a\nKd 1 0 0\n");
    scratch_write_bytes(&folder, "a.bin", BYTES(TRIANGLE_BIN));
    scratch_write(&folder, "mod/a.obj", TRIANGLE_OBJ("../red.mtl"));
    scratch_write(&folder, "mod/a.gltf", TRIANGLE_GLTF("../a.bin"));
    scratch_write(&folder, "a.tsj", "{\"tileproperties\": {\"0\": {\"collides\": true}}}");
    scratch_write(&folder, "mod/a.tmx",
                  "<map width='1' height='1'><tileset source='../a.tsj'/><layer/></map>");
    expect_confined("crowd: {map: {file: '@'}, goals: [{position: [0.5, 0.5]}]}", "a.tmx",
                    "a.tsj\" is outside");
    expect_confined(use, "a.obj", "red.mtl\" is outside the scene's folder");
    expect_confined(use, "a.gltf", "a.bin\" is outside the scene's folder");
    assert_int_equal(recorder.warnings, 0);

    scratch_write(&folder, "mod/lost.obj", TRIANGLE_OBJ("lost paint.mtl"));
    mote_effect *effect = load(recorder.context, scratch_path(&folder, "mod/scene.yaml"), NULL,
                               ONE_SYSTEM "    emit: [mesh: {file: lost.obj, count: 1}]\n");
    require_ok(effect, error);
    assert_contains(recorder.last_warning.message, "lost paint.mtl");
    mote_effect_destroy(effect);
}

static bool read_confined_mesh(void) {
    mesh_geometry read;
    recorder.context->scene = scratch_path(&folder, "scene.yaml");
    mote_arena_release(&memory);
    return mote_read_mesh(&memory, scratch_path(&folder, "mod/data/a.obj"), NO_ORIGIN, &read,
                          &error);
}

TEST(what_is_inside_the_folder_loads) {
    unpack_archive();
    link_to("mod", "shortcut");
    expect_all_was_read(load(recorder.context, scratch_path(&folder, "shortcut/fx/all.yaml"),
                             scratch_path(&folder, "shortcut"), NULL));

    // However the two are spelled.
    static const char *const spellings[] = {"mod", "./mod/", "shortcut", "mod/fx/..", ".", "/"};
    require(chdir(folder.path) == 0);
    for (int i = 0; i < COUNT_OF(spellings); i++) {
        expect_all_was_read(
            load(recorder.context, scratch_path(&folder, "mod/fx/all.yaml"), spellings[i], NULL));
        expect_all_was_read(load(recorder.context, "shortcut/fx/all.yaml", spellings[i], NULL));
    }
    require(chdir("/") == 0);

    link_to("data/seed.csv", "mod/alias.csv");
    mote_effect *effect = load(recorder.context, scratch_path(&folder, "mod/s.yaml"), NULL,
                               ONE_SYSTEM "    emit: [points: {file: alias.csv}]\n");
    require_ok(effect, error);
    mote_effect_destroy(effect);
    refuse_each_allocation(read_confined_mesh);
}

// The message is the same whether or not the file is there.
TEST(a_refusal_reveals_nothing) {
    static const char *const names[] = {"../secret.glsl", "dangling.glsl",
                                        "../secret.glsl/../lost.glsl"};
    const char *path = scratch_write(&folder, "mod/s.yaml", "");
    link_to("../secret.glsl", "mod/dangling.glsl");

    mote_error before[COUNT_OF(names)];
    for (int turn = 0; turn < 2; turn++) {
        for (int i = 0; i < COUNT_OF(names); i++) {
            assert_null(
                load(recorder.context, path, NULL,
                     scene_text(ONE_SYSTEM
                                "    emit: [point: {count: 1}]\n    update: [kernel: {file: %s}]\n",
                                names[i])));
            assert_contains(error.message, "outside");
            before[i] = turn == 0 ? error : before[i];
            assert_string_equal(error.message, before[i].message);
        }
        scratch_write(&folder, "secret.glsl", "password");
    }
}

TEST(a_setting_may_name_any_file_but_opens_no_folder_to_the_scene) {
    unpack_archive();
    const char *path = scratch_write(
        &folder, "other/s.yaml",
        ONE_SYSTEM "    emit: [mesh: {file: none.obj, count: 1}, points: {file: seed.csv}]\n");
    char settings[2][512];
    snprintf(settings[0], sizeof settings[0], "s.mesh.file=%s",
             scratch_path(&folder, "mod/data/a.obj"));
    snprintf(settings[1], sizeof settings[1], "s.points.file=%s",
             scratch_path(&folder, "mod/data/seed.csv"));

    running run;
    run_open(&run, NULL, &(run_setup){.path = path, .settings = {settings[0], settings[1]}});
    assert_near(run_floats(&run, "Cd.r")[0], 0.25, 0); // from the material beside the OBJ
    run_close(&run);

    error = scene_error(ONE_SYSTEM
                        "    emit: [mesh: {count: 1}, points: {file: ../mod/data/seed.csv}]\n",
                        &(run_setup){.path = path, .settings = {settings[0]}});
    assert_contains(error.message, "outside");
}

TEST(a_draft_finds_its_files_beside_the_path) {
    unpack_archive();
    mote_draft *scene = mote_draft_create(recorder.context, &error);
    mote_draft *system = mote_draft_map(mote_draft_list(scene, "systems"), NULL);
    mote_draft_text(system, "name", "s");
    mote_draft_text(mote_draft_operator(system, "emit", "points"), "file", "data/seed.csv");

    const char *path = scratch_path(&folder, "mod/absent");
    mote_scene_desc desc = mote_scene_defaults();
    desc.draft = scene;
    desc.settings = (const char *[]){"step_rate=25"};
    desc.setting_count = 1;
    running run = {.effect = mote_effect_load(recorder.context, path, &desc, &error)};
    require_ok(run.effect && (run.sim = mote_sim_create(run.effect, NULL, &error)), error);
    assert_near(run_floats(&run, "P.z")[0], 5, 0);
    assert_near(mote_effect_describe(run.effect)->step_rate, 25, 0);
    mote_sim_destroy(run.sim);
    mote_effect_destroy(run.effect);

    desc.text = "mote: 1";
    assert_null(mote_effect_load(recorder.context, path, &desc, &error));
    assert_int_equal(error.status, MOTE_ERROR_ARGUMENT);
    mote_draft_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_scene_and_all_that_it_names_come_from_the_host),
        FILE_TEST(the_hosts_reader_is_the_only_source_and_is_not_trusted),
        FILE_TEST(no_name_leads_out_of_the_folder),
        FILE_TEST(no_name_inside_a_mesh_leads_out_of_the_folder),
        FILE_TEST(what_is_inside_the_folder_loads),
        FILE_TEST(a_refusal_reveals_nothing),
        FILE_TEST(a_setting_may_name_any_file_but_opens_no_folder_to_the_scene),
        FILE_TEST(a_draft_finds_its_files_beside_the_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
