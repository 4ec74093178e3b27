// A scene and its files, saved as people save them and read in any locale, give the same sim.
#include "fixture.h"
#include "mote/baked.h"
#include "mote/map_io.h"
#include "support/scenes.h"
#include "support/turkish.h"

#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define DATA "불꽃 놀이/花火."

static const char *const files[][2] = {
    {"장면 1.YAML", "# 불꽃 花火\n"
                    "mote: 1\n"
                    "systems:\n"
                    "  - name: 불꽃　花火\n"
                    "    emit:\n"
                    "      - points: {file: 불꽃 놀이\\花火.CSV}\n"
                    "      - points: {name: b, file: '.\\" DATA "PLY'}\n"
                    "      - mesh: {file: " DATA "OBJ, count: 2}\n"
                    "      - mesh: {name: c, file: " DATA "STL, count: 2}\n"
                    "      - mesh: {name: d, file: " DATA "PLY, count: 2}\n"
                    "    forces:\n"
                    "      - field_file: {file: " DATA "FGA}\n"
                    "      - drag: {rate: 0.5 * 1.5}\n"
                    "    update:\n"
                    "      - kernel: {file: " DATA "GLSL}\n"
                    "  - name: crowd\n"
                    "    emit: [point: {count: 1, position: [0.5, 0.5, 0]}]\n"
                    "    crowd:\n"
                    "      map: {file: " DATA "MAP}\n"
                    "      goals: [{position: [2.5, 0.5], radius: 0.25}]\n"},
    {DATA "CSV", "X,Y,Z,LIFE\n0.5,0.25,0.75,9.5\n"},
    {DATA "PLY", "ply\nformat ascii 1.0\ncomment 花火\nelement vertex 3\nproperty float x\n"
                 "property float y\nproperty float z\nelement face 1\n"
                 "property list uchar int vertex_indices\nend_header\n"
                 "0 0 0.5\n1 0 0.25\n0 1.5 0\n3 0 1 2\n"},
    {DATA "OBJ", "v 0 0 0.5\nv 1 0 0.25\nv 0 1.5 0\nv 9 9 9\n# 花火\nf 1 2 3\n"},
    {DATA "STL", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0.5\nvertex 1 0 0.25\n"
                 "vertex 0 1.5 0\nendloop\nendfacet\nendsolid a\n"},
    {DATA "FGA", "2,1,1,\n-200,-200,-200,\n200,200,200,\n1.5,0,0,\n0,2.5,0\n"},
    {DATA "GLSL", "#include \"..\\불꽃 놀이\\花火.H\"\nvoid main() { P.z += RISE; } // 花火\n"},
    {DATA "H", "#define RISE \\\n0.125\n"},
    {DATA "MAP", "type octile\nHEIGHT 2\nWIDTH 3\nmap\n.@.\n...\n"},
};

typedef struct save_format {
    const char *encoding;
    const char *mark;
    const char *line_end;
    bool ends_last_line;
} save_format;

static const save_format clean = {"UTF-8", "", "\n", true};

static void save(const char *name, const char *text, save_format format) {
    char typed[2048];
    char *to = stpcpy(typed, format.mark);
    for (; *text; text++) {
        if (*text != '\n')
            *to++ = *text;
        else if (text[1] || format.ends_last_line)
            to = stpcpy(to, format.line_end);
    }

    char saved[2 * sizeof typed];
    char *in = typed, *out = saved;
    size_t left = to - typed, room = sizeof saved;
    iconv_t converter = iconv_open(format.encoding, "UTF-8");
    require(iconv(converter, &in, &left, &out, &room) == 0 && iconv_close(converter) == 0);
    scratch_write_bytes(&folder, name, saved, out - saved);
}

static void open_saved(running *run, save_format format) {
    for (int i = 0; i < COUNT_OF(files); i++)
        save(files[i][0], files[i][1], format);

    run_open(run, NULL, &(run_setup){.path = scratch_path(&folder, files[0][0])});
    run_steps(run, 2);
}

static uint64_t hash_of_saved(save_format format) {
    running run;
    open_saved(&run, format);
    uint64_t hash = mote_sim_hash(run.sim);
    run_close(&run);
    return hash;
}

TEST(encodings_and_line_ends_change_nothing) {
    static const save_format save_formats[] = {
        {"UTF-8", "\xef\xbb\xbf", "\r\n", true},
        {"UTF-8", "", "\r\n", false},
        {"UTF-8", "", "\n", false},
        {"UTF-16LE", "\xef\xbb\xbf", "\r\n", true},
        {"UTF-16BE", "\xef\xbb\xbf", "\n", false},
    };

    uint64_t expected = hash_of_saved(clean);
    for (int i = 0; i < COUNT_OF(save_formats); i++)
        assert_int_equal(hash_of_saved(save_formats[i]), expected);
}

static const char *const outputs[] = {"out.csv", "out.geo", "out.usda", "out.c"};

static void write_outputs(const char *texts[COUNT_OF(outputs)]) {
    running run;
    open_saved(&run, clean);
    mote_export_desc desc = mote_export_defaults();
    desc.system = "불꽃　花火";
    desc.fps = 29.97;

    mote_cache *cache = mote_cache_open(run.effect, &desc, scratch_path(&folder, "out.usda"), NULL);
    require(mote_cache_add(cache, run.sim, 1, NULL) && mote_cache_finish(cache, NULL));
    require(mote_sim_export(run.sim, &desc, scratch_path(&folder, "out.csv"), NULL));
    require(mote_sim_export(run.sim, &desc, scratch_path(&folder, "out.geo"), NULL));
    require(mote_effect_bake(run.effect, scratch_path(&folder, "out.c"), "baked", NULL));
    run_close(&run);

    for (int i = 0; i < COUNT_OF(outputs); i++)
        texts[i] = scratch_read(&folder, outputs[i], NULL);
}

TEST(the_locale_changes_nothing) {
    const char *expected[COUNT_OF(outputs)], *actual[COUNT_OF(outputs)];
    write_outputs(expected);
    enter_turkish_locale();

    assert_string_equal(scene_text("%g", 1.5), "1,5");
    write_outputs(actual);
    setlocale(LC_ALL, "C");
    for (int i = 0; i < COUNT_OF(outputs); i++)
        assert_true(same_text(actual[i], expected[i]));
}

TEST(json_and_blank_lines_may_have_tabs) {
    uint64_t expected = hash_after(
        "mote: 1\nsystems:\n  - name: 한😀/\\ud83d\\ude00\n    emit: [box: {count: 2}]\n", NULL, 1);
    const char *json = "\t{\n\t\"mote\":1,\"$schema\":\"s.json\",\n\t\"systems\":[{\"emit\":[{"
                       "\"box\":{\"count\":2}}],\n"
                       "\t\t\"name\":\"\\ud55c\\ud83d\\uDE00\\/\\\\ud83d\\\\ude00\"}]\n}\n\t\n";
    assert_int_equal(hash_after(json, NULL, 1), expected);

    const char *yaml = "mote: 1\n\t\nsystems:\n  - name: 한😀/\\ud83d\\ude00\n \t \n"
                       "    emit:\t[box: {count: 2}]\t# two\n\t";
    assert_int_equal(hash_after(yaml, NULL, 1), expected);
}

TEST(a_typo_in_a_scene_is_explained) {
    static const char *const typos[][2] = {
        {"    emit: [points: {file: \"data\\seed.csv\"}]", "write a path with /"},
        {"    emit: [points: {file: \"data\\new.csv\"}]", "write a path with /"},
        {"    emit: [points: {file: \"data\\Points.csv\"}]", "write a path with /"},
        {"    emit: [points: {file: \"C:\\Users\\a.csv\"}]", "write a path with /"},
        {"　　emit: [point: {count: 1}]", "full-width space"},
        {"    emit:　[point: {count: 1}]", "full-width space"},
        {"    emit: [mesh: {file: a.dae, count: 1}]",
         "unknown type for a mesh, which must be .obj, .stl, .ply, .gltf, .glb or .fbx"},
        {"    emit: [points: {file: a.las}]", "which must be .csv, .ply, .xyz, .pts or .obj"},
        {"    update: [kernel: {uniforms: {map: art/photo.tga}, code: 'void main() { map; }'}]\n   "
         " "
         "emit: [point: "
         "{count: 1}]",
         "unknown type for an image"},
        {"    update: [kernel: {uniforms: {map: photo.xyz}, code: 'void main() { map; }'}]\n    "
         "emit: "
         "[point: {count: "
         "1}]",
         "no variable \"photo\""},
    };
    for (int i = 0; i < COUNT_OF(typos); i++) {
        error = scene_error(scene_text(ONE_SYSTEM "%s\n", typos[i][0]), NULL);
        assert_contains(error.message, typos[i][1]);
        assert_int_equal(error.line, 4);
    }

    error = scene_error("{\n\t\"mote\": 1 \"systems\": []\n}", NULL);
    assert_null(strstr(error.message, "tabs"));

    error = scene_error("{\n\"a\\\"//\": 1,\n  // the format\n\"mote\": 1\n}", NULL);
    assert_contains(error.message, "comments start with #");
    assert_int_equal(error.line, 3);
}

TEST(maps_may_have_titles_and_trailing_blanks) {
    static const struct {
        const char *name, *text;
        int warnings;
    } maps[] = {
        {"a.map", "height 2\nwidth 3\nmap\n.@.  \n..@\t\n", 0},
        {"a.csv", "Yard, level 1\n\n0;1;0\n\"0\";0;1\n\n", 1},
        {"a.csv", "sep=;\nc0;c1;c2\n0;1;0\n0;0;1", 2},
        {"a.csv", "0\t1\t0\n\t\t\n0\t0\t1\n", 0},
    };
    const float costs[] = {1, 0, 1, 1, 1, 0};

    for (int i = 0; i < COUNT_OF(maps); i++) {
        const char *path = scratch_write(&folder, maps[i].name, maps[i].text);
        recorder.warnings = 0;
        mote_map *map = mote_map_load(recorder.context, path, NULL, 0, &error);
        require_ok(map, error);
        assert_true(map->width == 3 && map->height == 2);
        assert_memory_equal(map->costs, costs, sizeof costs);
        assert_int_equal(recorder.warnings, maps[i].warnings);
        mote_map_destroy(map);
    }

    const char *path = scratch_write(&folder, "a.csv", "x,1,0\n0,,1\n");
    assert_null(mote_map_load(recorder.context, path, NULL, 0, &error));
    assert_contains(error.message, "not \"x\"");
    path = scratch_write(&folder, "a.csv", "0,1,0\n0,,1\n");
    assert_null(mote_map_load(recorder.context, path, NULL, 0, &error));
    assert_contains(error.message, "an empty cell");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(encodings_and_line_ends_change_nothing),
        FILE_TEST(the_locale_changes_nothing),
        FILE_TEST(json_and_blank_lines_may_have_tabs),
        FILE_TEST(a_typo_in_a_scene_is_explained),
        FILE_TEST(maps_may_have_titles_and_trailing_blanks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
