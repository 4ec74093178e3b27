// Each render style, drawn on the GPU and by the CPU renderer: from a CPU sim, and from a GPU sim's
// buffers.
//
// Given a folder, it leaves all the pictures there. A second argument names the one style to draw.
#include "draw_pictures.h"

#include "mote/image_io.h"
#include "mote/live.h"
#include "sim/sim.h"
#include "support/scratch.h"

#include <stdio.h>

// A solid's edges have 8 samples on the CPU, and as few as 4 at other positions on a device.
#define SOFT 0.01
#define HARD 0.04

#define HEAD "mote: 1\nstep_rate: 10\n"
#define CAMERA "camera: {position: [1, 2, 7], target: [0, 0.5, 0]}\n"
#define LIGHT "render: {exposure: 1.5}\n"

// All but the motion and the styles have one shader, which a software device compiles only once.
#define SPRAY_OF(colors, draw)                                                                    \
    "systems:\n  - name: s\n    attributes: {turn: vec4}\n    emit:\n"                            \
    "      - sphere: {radius: 1.3, rate: 400, life: {between: [0.3, 1]}, speed: 2, spread: 90,\n" \
    "          pscale: {between: [0.3, 1.5]}, angle: {between: [0, 720]},\n"                      \
    "          turn: {between: [[-1, -1, -1, -1], [1, 1, 1, 1]]},\n"                              \
    "          color: {between: [" colors "]}}\n"                                                 \
    "    draw: [" draw "]\n"

#define SPRAY(draw) SPRAY_OF("'#ff4010f0', '#2080ff80'", draw)
#define OPAQUE_SPRAY(draw) SPRAY_OF("'#ff4010', '#2080ff'", draw)

#define TRAILS(draw)                                                                               \
    "systems:\n  - name: heads\n    emit: [sphere: {rate: 30, life: 0.5, speed: 6, spread: 99}]\n" \
    "    forces: [gravity]\n    draw: []\n  - name: trails\n    emit:\n"                           \
    "      - point: {source: heads, rate: 40, life: {between: [0.3, 0.4]},\n"                      \
    "          color: {between: [\"#ff4010\", \"#2080ff\"]}}\n    draw: [" draw "]\n"

#define CLOTH(draw)                                                                              \
    "systems:\n  - name: s\n    emit: [cloth: {columns: 9, rows: 7, position: [-2, 2, 0],\n"     \
    "      across: [4, 0, 0], down: [0, -3, 0], color: {between: [\"#ff4010\", \"#2080ff\"]},\n" \
    "      }]\n    init: [kernel: {code: 'void main() { P.z = sin(2.0 * P.x + P.y); }'}]\n    "  \
    "draw: [" draw "]\n"

#define CROWD(keys)                                                                               \
    "systems:\n  - name: s\n    emit: [box: {position: [5, 4, 0], size: [6, 6, 0], count: 99}]\n" \
    "    crowd:\n      map: {size: [16, 9], patches: [{cells: [10, 3, 2, 4]},\n"                  \
    "        {cells: [13, 6, 2, 2], cost: 4}]}\n" keys

#define GRID(draw)                                                                                 \
    "  - name: g\n    grid: {cells: [12, 9, 7], size: [5, 3, 3]}\n    attributes: {density: "      \
    "float, flow: vec3}\n"                                                                         \
    "    init: [kernel: {code: 'void main() { density = sin(2.0 * P.x + P.y) + P.z; flow = P; Cd " \
    "= vec4(fract(P), 1.0); }'}]\n"                                                                \
    "    draw: [" draw "]\n"

// A lumpy block, with spray above it, foam at one end, and sprites and cubes all through it.
#define LIQUID(others)                                                                         \
    "systems:\n  - name: s\n    attributes: {density: float, foam: float}\n"                   \
    "    emit: [lattice: {size: [4, 2, 2], spacing: 0.2, jitter: 0.2, velocity: [1, 0, 0]}]\n" \
    "    init: [kernel: {code: 'void main() { density = 1.2 - P.y; foam = P.x - 1.0;\n"        \
    "      P.y += 0.4 * sin(2.0 * P.x); Cd = vec4(fract(0.2 * P), 1.0); }'}]\n"                \
    "    draw: [liquid: {size: 0.2, clarity: 2}]\n"                                            \
    "  - name: others\n    emit: [box: {size: [4, 3, 5], count: 30}]\n    draw: [" others "]\n"

#define GOAL "{position: [14, 2], radius: 1}, "
#define SIX_GOALS GOAL GOAL GOAL GOAL GOAL "{position: [2, 7], size: [2, 1]}, "

typedef struct style_case {
    const char *name;
    const char *scene;
    double max_error;
    bool reads_back;
} style_case;

static const style_case styles[] = {
    {"dots",
     HEAD SPRAY("sprites: {size: 0.03}, sprites: {size: 0.4, color: '#20200a'}") CAMERA LIGHT, SOFT,
     false},
    {"dots_automatic", HEAD SPRAY("sprites") "render: {bloom: 0, background: '#203040'}\n", SOFT,
     false},
    {"dots_huge_and_blurred",
     HEAD SPRAY(
         "sprites: {size: 1.2, color: '#303030'}") "camera: {position: [0, 1, 2], target: [0, 0, "
                                                   "0], fov: 70, aperture: 0.3}\n" LIGHT,
     SOFT, false},
    {"sprites",
     HEAD SPRAY(
         "sprites: {size: 0.3, shape: star}, sprites: {size: 0.2, shape: ring, facing: random},"
         "sprites: {size: 0.2, shape: square, facing: turn}") CAMERA LIGHT,
     SOFT, false},
    {"sprites_sorted",
     HEAD SPRAY("sprites: {size: 0.5, shape: disc, blend: alpha}, sprites: {size: 0.1}")
         CAMERA LIGHT,
     SOFT, false},
    {"sprites_at_one_depth",
     HEAD "systems:\n  - name: s\n    emit: [box: {size: [5, 3, 0], rate: 400, life: {between: "
          "[0.1, 1]},\n"
          "      color: {between: ['#ff4010', '#2080ff']}}]\n"
          "    draw: [sprites: {size: 0.6, shape: square, blend: alpha}, sprites: {size: 0.1, "
          "blend: alpha, color: '#000000'}]\n"
          "camera: {projection: orthographic, height: 4, position: [0, 0, 5], target: [0, 0, "
          "0]}\n" LIGHT,
     SOFT, false},
    {"flipbook",
     HEAD SPRAY("sprites: {size: 0.5, texture: book.png, frames: [2, 2], blend: alpha},"
                "sprites: {size: 0.2, texture: book.png, frames: [2, 1], fps: 3, shuffle: true, "
                "facing: vel}") CAMERA LIGHT,
     SOFT, false},
    {"streaks",
     HEAD SPRAY("streaks: {width: 0.02, seconds: 0.3}, streaks: {width: 0.1, shape: flame}")
         CAMERA LIGHT,
     SOFT, false},
    {"volume", HEAD SPRAY("volume: {size: 0.9}, volume: {size: 0.3, shadow: 3}") CAMERA LIGHT, SOFT,
     false},
    {"motion_and_lens",
     HEAD SPRAY(
         "sprites: {size: 0.1}, sprites: {size: 0.3, shape: ring}") "camera: {position: [1, 2, 7], "
                                                                    "target: [0, 0.5, 0], orbit: "
                                                                    "60, aperture: 0.5}\nrender: "
                                                                    "{exposure: 2, motion_blur: "
                                                                    "0.1}\n",
     SOFT, false},
    {"transparent",
     HEAD SPRAY("sprites: {size: 0.4, blend: alpha, shape: smoke}, sprites: {size: 0.1}") CAMERA
     "render: {exposure: 1.5, background: transparent}\n",
     SOFT, false},
    {"transparent_meshes",
     HEAD OPAQUE_SPRAY("meshes: {size: 0.3}, sprites: {size: 0.6}") CAMERA
     "render: {exposure: 1.5, background: transparent}\n",
     HARD, false},
    {"dark_on_light",
     HEAD SPRAY("sprites, streaks: {width: 0.1}") "render: {background: '#f0f0e0'}\n", SOFT, false},
    {"tiles",
     HEAD SPRAY("sprites: {size: 0.06, shape: square}, sprites: {size: 0.12, shape: square, blend: "
                "alpha, facing: turn}") "camera: {position: [1, 2, 7], target: [0, 0.5, 0], "
                                        "aperture: 0.3}\n" LIGHT,
     SOFT, false},
    {"ribbons", HEAD TRAILS("ribbons: {width: 0.12}") CAMERA LIGHT, SOFT, false},
    {"ribbons_sorted",
     HEAD TRAILS("ribbons: {width: 0.2, blend: alpha, texture: book.png, taper: 0.5}") CAMERA LIGHT,
     SOFT, false},
    {"one_ribbon",
     HEAD "systems:\n  - name: s\n    emit: [point: {rate: 100, life: 0.6,\n"
          "      position: 'vec3(2.0 * cos(9.0 * time), 3.0 * time - 1.0, sin(9.0 * time))'}]\n"
          "    draw: [ribbons: {width: 0.3}]\n" CAMERA LIGHT,
     SOFT, false},
    {"broken_ribbons",
     HEAD "systems:\n  - name: s\n    emit:\n"
          "      - point: {rate: {keys: [[0.2, 30], [0.2, 0], [0.45, 0], [0.45, 30]]},\n"
          "          position: 'vec3(8.0 * time - 3.0, sin(9.0 * time), 0.0)'}\n"
          "      - point: {name: low, per_metre: 1, position: [7.0 * time - 3.0, -1, 0]}\n"
          "    draw: [ribbons: {width: 0.3}]\n" CAMERA LIGHT,
     SOFT, false},
    {"passing_ribbon",
     HEAD "systems:\n  - name: s\n"
          "    emit: [point: {count: 3, position: [id - 1.0, -1, 'id == 1u ? 40.0 : -4.0']}]\n"
          "    draw: [ribbons: {width: 0.3}]\n" CAMERA LIGHT,
     SOFT, false},
    {"teleported_ribbons",
     HEAD
     "systems:\n  - name: p\n    draw: []\n    emit: [point: {count: 1, velocity: [8, 1, 0]}]\n"
     "    update: [kernel: {code: 'void main() {if (P.x > 1.5) P -= vec3(3, 1, 0);}'}]\n"
     "  - name: s\n    emit: [point: {source: p, rate: 20}]\n"
     "    draw: [ribbons: {width: 0.3}]\n" CAMERA LIGHT,
     SOFT, false},
    {"offset_ribbons_and_streaks_at_rest",
     HEAD "systems:\n  - name: p\n    emit: [point: {count: 1, velocity: [-6, -4, 0]}]\n"
          "    update: [collide_plane: {position: [0, -1, 0], response: stick}]\n"
          "    draw: [streaks: {width: 1, texture: book.png}]\n"
          "  - name: s\n    emit: [point: {source: p, per_metre: 1, position: [2, 1, 0]}]\n"
          "    draw: [ribbons: {width: 0.3}]\n" CAMERA LIGHT,
     SOFT, false},
    {"multiplying_tiles",
     HEAD "systems:\n  - name: s\n    emit: [lattice: {size: [3, 3, 0], spacing: 0.2}]\n"
          "    draw: [sprites: {size: 0.2, shape: square, blend: multiply, color: [0.9, 0.5, "
          "0.1]}]\n" CAMERA "render: {exposure: 1, background: '#ffffff'}\n",
     SOFT, false},
    {"adjusted_sprites",
     HEAD SPRAY("sprites: {size: 0.2, scale: [0.5, 3], pivot: [0, -0.5], near_fade: 9}, "
                "sprites: {size: 0.3, shape: bird, facing: turn, scale: [-1, 2], blend: alpha}")
         CAMERA LIGHT,
     SOFT, false},
    {"bokeh",
     HEAD SPRAY(
         "sprites: {size: 0.04, gain: 9}") "camera: {position: [1, 2, 7], target: [0, 0.5, 0], "
                                           "aperture: 1, focus: 4, bokeh: hexagon}\n" LIGHT,
     SOFT, false},
    {"ink_on_an_image",
     HEAD SPRAY(
         "sprites: {size: 0.2, blend: alpha}, sprites: {size: 0.5, shape: disc, blend: multiply}")
         CAMERA "render: {exposure: 1.5, background: {image: book.png}}\n",
     SOFT, false},
    {"plexus", HEAD SPRAY("plexus: {radius: 0.7, width: 0.02}") CAMERA LIGHT, SOFT, true},
    {"flat_tiled_ribbons",
     HEAD TRAILS("ribbons: {width: 0.3, facing: [0, 1, 0.3], texture: book.png, tile: 0.4}")
         CAMERA LIGHT,
     SOFT, false},
    {"trails_of_a_kernel",
     HEAD SPRAY(
         "sprites: {size: 0.05}, sprites: {size: 0.1, shape: disc, blend: alpha}") "    update: "
                                                                                   "[kernel: "
                                                                                   "{code: 'void "
                                                                                   "main() { P.x "
                                                                                   "+= 5.0 * dt; "
                                                                                   "}'}]\n" CAMERA
                                                                                   "render: "
                                                                                   "{exposure: "
                                                                                   "1.5, trails: "
                                                                                   "1, "
                                                                                   "motion_blur: "
                                                                                   "0.05, "
                                                                                   "background: "
                                                                                   "transparent}\n",
     SOFT, false},
    {"meshes",
     HEAD OPAQUE_SPRAY(
         "meshes: {size: 0.3, facing: random}, meshes: {size: 0.4, shape: cone, facing: vel}")
         CAMERA LIGHT,
     HARD, false},
    {"textured_meshes",
     HEAD OPAQUE_SPRAY(
         "meshes: {size: 1.3, facing: random, texture: book.png}, meshes: {size: 1.5, shape: cone}")
         CAMERA LIGHT,
     HARD, false},
    {"meshes_blurred",
     HEAD OPAQUE_SPRAY(
         "meshes: {size: 0.3, facing: turn}") "camera: {position: [1, 2, 7], target: [0, "
                                              "0.5, 0], aperture: 0.5}\nrender: {exposure: "
                                              "2, motion_blur: 0.1}\n",
     HARD, false},
    {"meshes_hide",
     HEAD OPAQUE_SPRAY(
         "meshes: {size: 0.5}, sprites: {size: 0.1, color: [9, 9, 9]}, streaks: {width: "
         "0.04, seconds: 0.4}") "camera: {projection: orthographic, height: 5, position: "
                                "[1, 2, 7], target: [0, 0.5, 0]}\n" LIGHT,
     HARD, false},
    {"translucent_meshes",
     HEAD SPRAY("meshes: {size: 0.4, facing: random}, meshes: {size: 0.3, texture: book.png}, "
                "sprites: {size: 0.1}") CAMERA LIGHT,
     SOFT, true},
    {"translucent_cloth_past_the_camera",
     HEAD CLOTH(
         "surface: {color: '#ffffff80'}, lines: {width: 0.05, color: '#ffffffc0'}") "camera: "
                                                                                    "{position: "
                                                                                    "[1.2, 0.5, "
                                                                                    "1.2], target: "
                                                                                    "[-2, 0.5, 0], "
                                                                                    "fov: "
                                                                                    "100}\n" LIGHT,
     SOFT, true},
    {"liquid", HEAD LIQUID("sprites: {size: 0.3}, meshes: {size: 0.2}") CAMERA LIGHT, HARD, false},
    {"liquid_transparent",
     HEAD LIQUID("sprites: {size: 0.4, blend: alpha}") CAMERA "render: {background: transparent}\n",
     SOFT, false},
    {"lights_and_ground",
     HEAD OPAQUE_SPRAY("meshes: {size: 0.4, shape: sphere, metal: 0.7, roughness: 0.2},"
                       "volume: {size: 0.8}, sprites: {size: 0.1, gain: 4}") CAMERA
     "render: {exposure: 1, ground: {height: -1.5, reflection: 0.4}, environment: book.png,\n"
     "  lights: [directional, point: {position: [2, 1, 1], intensity: 4}]}\n",
     HARD, false},
    {"shadow_catcher",
     HEAD SPRAY("sprites: {size: 0.3, blend: alpha}") GRID("volume: {emission: density}") CAMERA
     "render: {exposure: 1, ground: {height: -1.5}, background: transparent}\n",
     SOFT, false},
    {"grid_images",
     HEAD "systems:\n" GRID("image, image: {attribute: flow, slice: {y: -1}}") CAMERA, HARD, false},
    {"grid_volume",
     HEAD SPRAY("sprites: {size: 0.3, blend: alpha}")
         GRID("volume: {emission: density}, image: {attribute: density, gradient: ['#0000ff00', "
              "'#00ff00']}") CAMERA LIGHT,
     SOFT, false},
    {"grid_image_from_the_side",
     HEAD SPRAY("sprites: {size: 0.3, blend: alpha}")
         GRID("image: {attribute: density, color: '#ffffffc0'}") "camera: {position: [5, 2, 4], "
                                                                 "target: [0, 0.5, 0]}\n" LIGHT,
     SOFT, false},
    {"colliders",
     HEAD SPRAY("sprites: {size: 0.1}") "    update: [collide_sphere: {position: [1, 0, 0], "
                                        "radius: 1}]\n" CAMERA
                                        "render: {exposure: 1.5, colliders: true}\n",
     HARD, false},
    {"surface", HEAD CLOTH("surface, sprites: {size: 0.1}") CAMERA LIGHT, HARD, true},
    {"torn_cloth",
     HEAD CLOTH("surface, lines: {width: 0.05}") "    update: [kernel: {name: tear, code: 'void "
                                                 "main() { if "
                                                 "(id == 31u) kill(); }'}]\n" CAMERA LIGHT,
     HARD, true},
    {"cloth_past_the_camera",
     HEAD CLOTH(
         "surface") "camera: {position: [1.2, 0.5, 1.2], target: [-2, 0.5, 0], fov: 100}\n" LIGHT,
     HARD, true},
    {"lines", HEAD CLOTH("lines: {width: 0.12}") CAMERA LIGHT, HARD, true},
    {"followed",
     HEAD SPRAY("sprites: {size: 0.1}") "camera: {position: [0, 1, 6], target: [0, 0, 0], follow: "
                                        "s}\n" LIGHT,
     SOFT, true},
    {"crowd", HEAD CROWD("      goals: [" GOAL "]\n"), SOFT, false},
    {"crowd_on_white", HEAD CROWD("      goals: [" GOAL "]\n") "render: {background: '#ffffff'}\n",
     SOFT, false},
    {"crowd_moved", HEAD CROWD("      goals: [" GOAL "]\n    space: local\n"), SOFT, false},
    {"crowd_overlays",
     HEAD CROWD(
         "      goals: [" SIX_GOALS SIX_GOALS SIX_GOALS
         "]\n      overlays: [density, pressure, flow]\n") "camera: {position: [8, 14, -16], "
                                                           "target: [8, 4, 0], up: [0, -1, 0]}\n",
     2 * SOFT, true},
};

static scratch folder;
static const char *gallery;

// Four frames of different colours, each clear in another corner.
static void write_flipbook(void) {
    uint8_t pixels[16][24][4];
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 24; x++)
            memcpy(pixels[y][x],
                   (const uint8_t[]){x < 12 ? 255 : 60, y < 8 ? 255 : 60, (uint8_t)(10 * x),
                                     x % 12 < 5 && y % 8 < 3 ? 0 : 255},
                   4);

    mote_image image = {24, 16, MOTE_PIXEL_RGBA8, pixels};
    require(mote_image_save(gpu_host.context, &image, scratch_path(&folder, "book.png"), NULL));
}

static void save_to_gallery(const mote_image *image, const char *name, const char *sim,
                            const char *renderer) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.%s.%s.png", gallery, name, sim, renderer);
    require(!gallery || mote_image_save(gpu_host.context, image, path, NULL));
}

static void check_style(const style_case *style, bool is_on_gpu) {
    draw_fixture fixture;
    mote_error error;
    draw_fixture_open(&fixture, scratch_path(&folder, "scene.yaml"), style->scene, is_on_gpu);
    if (strstr(style->name, "moved"))
        require(mote_sim_teleport(fixture.sim, mote_vec3_make(2, -1, 0),
                                  mote_quat_make(0, 0, 0.28f, 0.96f), NULL));

    double now = mote_sim_time(fixture.sim);
    for (int i = 0; strstr(style->name, "trails") && i < 3; i++) {
        require_ok(mote_gl_render_image(fixture.on_gl, fixture.sim, NULL, &error), error);
        sync_particles(fixture.sim);
        require_ok(mote_render(fixture.on_cpu, fixture.sim, &error) &&
                       mote_sim_seek(fixture.sim, now + 0.04 * (i + 1), &error),
                   error);
    }

    // The second picture shows that nothing is left over from the first, but for trails.
    mote_camera aside = mote_camera_defaults();
    uint64_t downloads = gpu->downloads;
    require_ok(mote_gl_request_image(fixture.on_gl, fixture.sim,
                                     strstr(style->name, "trails") ? NULL : &aside, &error) &&
                   mote_gl_request_image(fixture.on_gl, fixture.sim, NULL, &error),
               error);

    bool reads_back = is_on_gpu && style->reads_back;
    assert_int_equal(mote_gl_renderer_describe(fixture.on_gl)->reads_back != NULL, reads_back);
    require(reads_back || gpu->downloads == downloads);

    const mote_image *found;
    for (int i = 0; i < 2; i++)
        require_ok(mote_gl_collect_image(fixture.on_gl, true, &found, &error), error);

    sync_particles(fixture.sim);
    const mote_image *expected = mote_render(fixture.on_cpu, fixture.sim, &error);
    image_difference difference = compare_pictures(expected, found);
    const char *sim = is_on_gpu ? "gpu" : "cpu";
    printf("%-24s %s sim: contrast %5.1f, error %.4f, outliers %.5f\n", style->name, sim,
           difference.contrast, difference.error, difference.outliers);
    save_to_gallery(expected, style->name, sim, "cpu");
    save_to_gallery(found, style->name, sim, "gl");
    draw_fixture_close(&fixture);

    assert_between(difference.contrast, 3, 255);
    assert_between(difference.error, 0, style->max_error);
    assert_between(difference.outliers, 0, style->max_error / 2);
}

static void both_renderers_agree(void **state) {
    check_style(*state, false);
    check_style(*state, true);

    heap_fixture fixture;
    heap_fixture_open(&fixture);
    heap_fixture_close(&fixture);
}

// Takes the cube's alpha, and the grid's. Bright dots are behind both.
#define VEILS                                                                                      \
    HEAD                                                                                           \
        "systems:\n  - {name: cube, emit: [point: {count: %d, color: [1, 0.2, 0, %g]}], draw: "    \
        "[meshes: {size: 2}]}\n"                                                                   \
        "  - {name: g, grid: {cells: [2, 2], size: [2, 2], position: [3, 0, 0]}, draw: [image],\n" \
        "     init: [kernel: {code: 'void main() { Cd = vec4(0.0, 0.2, 1.0, %g); }'}]}\n"          \
        "  - {name: dots, emit: [box: {count: 200, position: [1, 0, -2], size: [6, 2, 0]}], "      \
        "draw: [sprites: {size: 0.4, color: [0, 1, 0]}]}\n" CAMERA LIGHT

enum {
    BY_EDIT,
    BY_SPAWN,
    BY_PARAMETER,
    BY_GRID_EDIT,
    WAYS
};

static void lower_alpha(mote_sim *sim, int way) {
    const mote_spawn_column alpha = {"Cd.a", &(float){0.5f}, 0};
    if (way == BY_PARAMETER)
        require(mote_sim_set(sim, "cube.point.color", (float[]){1, 0.2f, 0, 0.5f}, 4, NULL));
    if (way == BY_SPAWN || way == BY_PARAMETER)
        require(mote_sim_spawn(sim, "cube", 1, &alpha, way == BY_SPAWN, NULL));
    if (way == BY_EDIT)
        *(float *)mote_sim_edit_column(sim, "cube", "Cd.a", NULL) = 0.5f;
    for (int i = 0; way == BY_GRID_EDIT && i < 4; i++)
        ((float *)mote_sim_edit_column(sim, "g", "Cd.a", NULL))[i] = 0.5f;
    require(mote_sim_step(sim, NULL));
}

static void an_alpha_that_the_host_lowers_looks_as_the_scenes_own(void **state) {
    (void)state;
    for (int way = 0; way < WAYS; way++) {
        draw_fixture stated, lowered;
        bool is_grid = way == BY_GRID_EDIT;
        const char *path = scratch_path(&folder, "scene.yaml");
        char text[1024];
        snprintf(text, sizeof text, VEILS, 1, is_grid ? 1 : 0.5, is_grid ? 0.5 : 1);
        draw_fixture_open_on_cpu(&stated, path, text, false);
        snprintf(text, sizeof text, VEILS, way == BY_EDIT || is_grid, 1.0, 1.0);
        draw_fixture_open(&lowered, path, text, true);
        const mote_image *expected = mote_render(stated.on_cpu, stated.sim, NULL);
        assert_between(
            compare_pictures(expected, mote_gl_render_image(lowered.on_gl, lowered.sim, NULL, NULL))
                .error,
            3 * SOFT, 9);
        assert_null(mote_gl_renderer_describe(lowered.on_gl)->reads_back);

        lower_alpha(lowered.sim, way);
        assert_between(
            compare_pictures(expected, mote_gl_render_image(lowered.on_gl, lowered.sim, NULL, NULL))
                .error,
            0, is_grid ? HARD : SOFT);
        assert_near(
            compare_pictures(expected, mote_render(lowered.on_cpu, lowered.sim, NULL)).error, 0,
            1e-4);
        draw_fixture_close(&lowered);
        draw_fixture_close(&stated);
    }
}

int main(int count, char **arguments) {
    gallery = count > 1 ? arguments[1] : NULL;
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    gpu_open();
    scratch_open(&folder);
    write_flipbook();

    struct CMUnitTest tests[COUNT_OF(styles) + 1] = {
        [COUNT_OF(styles)] =
            cmocka_unit_test(an_alpha_that_the_host_lowers_looks_as_the_scenes_own)};
    for (int i = 0; i < COUNT_OF(styles); i++)
        tests[i] = (struct CMUnitTest){styles[i].name, both_renderers_agree,
                                       .initial_state = (void *)&styles[i]};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_close(&folder);
    return gpu_close(failures);
}
