// Ribbons: which points they join, and the light along them.
#include "scene_fixture.h"

#include <stdlib.h>

#define PARENTS 40

// Parent k runs along x at 2 m/s, at the height of k metres, and lives for a while of its own.
#define TRAILS                                                                                 \
    FRONT_UNEXPOSED                                                                            \
    "mote: 1\nsystems:\n"                                                                      \
    "  - name: parents\n"                                                                      \
    "    emit: [point: {count: 40, position: \"vec3(0.0, float(id), 0.0)\", velocity: [2, 0, " \
    "0],\n"                                                                                    \
    "                   life: {between: [0.2, 1.5]}}]\n"                                       \
    "    draw: []\n"                                                                           \
    "  - name: trails\n"                                                                       \
    "    emit: [point: {source: parents, rate: 150, life: {between: [0.05, 0.6]}}]\n"          \
    "    draw: [ribbons: {width: 0.3, blend: %s}]\n"

// The positions that one ribbon must pass through.
typedef struct ribbon_path {
    int count;
    float x[256];
    bool is_orphan; // its parent dies later in this step, so its end is interpolated
} ribbon_path;

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Its trail's points, as far as its parent has come, and then that parent.
static ribbon_path ribbon_path_of(const mote_sim *sim, uint32_t id, double time) {
    const mote_points *trails = mote_sim_points(sim, "trails");
    const mote_points *parents = mote_sim_points(sim, "parents");
    const uint32_t *parent = mote_sim_column(sim, "trails", "parent");

    ribbon_path found = {0};
    for (int row = 0; row < trails->count; row++) {
        if (parent[row] == id && trails->x[row] < 2 * time)
            found.x[found.count++] = trails->x[row];
        else if (parent[row] == id)
            found.is_orphan = true;
    }
    for (int row = 0; row < parents->count; row++) {
        if (parents->id[row] == id) {
            found.x[found.count++] = parents->x[row];
            found.is_orphan = false;
        }
    }
    if (found.is_orphan)
        found.x[found.count++] = (float)(2 * time);

    qsort(found.x, found.count, sizeof *found.x, compare_floats);
    return found;
}

static const mote_card *card_from(const mote_geometry *frame, float x, float y) {
    for (const mote_card *card = frame->cards; card < frame->cards + frame->card_count; card++)
        if (card->ends[0].middle.x == x && fabsf(card->ends[0].middle.y - y) < 1e-4f)
            return card;
    fail_test(__FILE__, __LINE__, "no segment starts at (%g, %g)", x, y);
}

// Returns the number of the ribbon's segments.
static int check_ribbon(const scene_fixture *fixture, uint32_t id, double time) {
    ribbon_path along = ribbon_path_of(fixture->run.sim, id, time);
    const mote_card *last = NULL;
    for (int i = 0; i + 1 < along.count; i++) {
        const mote_card *card = card_from(fixture->frame, along.x[i], (float)id);
        assert_near(card->ends[1].middle.x, along.x[i + 1],
                    along.is_orphan && i + 2 == along.count ? 1e-5 : 0);
        assert_near(card->ends[1].middle.y, id, 1e-4);
        if (last)
            assert_memory_equal(&last->ends[1], &card->ends[0], sizeof(mote_card_end));
        last = card;
    }
    return MAX(along.count - 1, 0);
}

TEST(under_random_lives_every_segment_joins_points_of_one_id_with_no_gaps) {
    for (int sorted = 0; sorted < 2; sorted++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture, scene_text(TRAILS, sorted ? "alpha" : "add"), NULL);

        // These times fall between steps, where a trail's newest points are ahead of their parent.
        int total = 0;
        for (int frame = 1; frame <= 22; frame++) {
            double time = 0.0931 * frame;
            scene_fixture_seek(&fixture, time);

            int segments = 0;
            for (uint32_t id = 0; id < PARENTS; id++)
                segments += check_ribbon(&fixture, id, time);
            assert_int_equal(fixture.frame->card_count, segments);
            total += segments;
        }
        assert_between(total, 10000, 30000);
        scene_fixture_close(&fixture);
    }
}

#define CURVE(count, position, keys)                                                        \
    FRONT_UNEXPOSED ONE_SYSTEM "    emit: [point: {count: " count ", position: \"" position \
                               "\"}]\n"                                                     \
                               "    draw: [ribbons: {color: \"#ffffff\", " keys "}]\n"

TEST(a_ribbon_has_the_light_of_a_flat_band_however_thin) {
    moments wide = measure_scene(CURVE("9", "vec3(float(id) - 4.0, 0.0, 0.0)", "width: 1"), NULL);
    assert_near(wide.total / (80 * 10), 1, 1e-3);

    moments thin =
        measure_scene(CURVE("9", "vec3(0.6, 0.8, 0.0) * (float(id) - 4.0)", "width: 0.01"), NULL);
    assert_near(thin.total / (80 * 0.1), 1, 0.01);

    // A triangle's centre is a third of the way from its base.
    moments tapered = measure_scene(
        CURVE("81", "vec3(0.1 * float(id) - 4.0, 0.0, 0.0)", "width: 1, taper: 1"), NULL);
    assert_near(tapered.total / (80 * 10 / 2.0), 1, 0.01);
    assert_near(tapered.x, 40 - 80 / 3.0, 0.2);
}

// Joints fall on the centres of pixels, where a rule for ties must choose one segment.
TEST(no_pixel_is_missed_or_drawn_twice_at_a_joint) {
    static const char *const scenes[] = {
        CURVE("17", "vec3(0.5 * float(id) - 4.05, 0.0, 0.0)", "width: 1, shape: square"),
        CURVE("9", "vec3(clamp(float(id), 0.0, 4.0) - 4.0, max(float(id) - 4.0, 0.0), 0.0)",
              "width: 1, shape: square"),
        CURVE("200", "3.0 * vec3(cos(0.03 * float(id)), sin(0.03 * float(id)), 0.0)",
              "width: 1, shape: square"),
    };

    for (int i = 0; i < COUNT_OF(scenes); i++) {
        scene_fixture fixture;
        scene_fixture_open(&fixture, scenes[i], NULL);
        assert_near(sprite_fixture_measure(&fixture.base).peak, 1, 1e-4);

        int inside = 0;
        for (int x = -38; x < 38; x++) {
            for (int y = -38; y < 38; y++) {
                double across[] = {y + 0.5, fmax(x + 0.5, -y - 0.5), hypot(x + 0.5, y + 0.5) - 30};
                if (fabs(across[i]) < 3 && (i < 2 || x < 0 || y > 0 || y < -15)) {
                    assert_near(scene_fixture_light(&fixture, x, y, 0), 1, 1e-3);
                    inside++;
                }
            }
        }
        assert_between(inside, 400, 1500);
        scene_fixture_close(&fixture);
    }
}

TEST(a_kernel_can_set_parent_and_points_may_coincide) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        FRONT_UNEXPOSED ONE_SYSTEM
        "    attributes: {parent: uint}\n"
        "    emit: [point: {count: 30, position: \"vec3(float(id / 6u), float(id % 3u), 0.0)\"}]\n"
        "    init: [kernel: {code: \"void main() { parent = id % 3u * 2000000000u; }\"}]\n"
        "    draw: [ribbons: {width: 0.1}]\n",
        NULL);
    assert_int_equal(fixture.frame->card_count, 3 * 4);
    for (int i = 0; i < fixture.frame->card_count; i++) {
        const mote_card_end *ends = fixture.frame->cards[i].ends;
        assert_near(ends[1].middle.x - ends[0].middle.x, 1, 0);
        assert_near(ends[1].middle.y, ends[0].middle.y, 0);
    }
    scene_fixture_close(&fixture);
}

// It runs a metre below the camera, from 40 m ahead to behind it, and back.
TEST(a_segment_that_passes_the_camera_is_cut_there) {
    scene_fixture fixture;
    scene_fixture_open(
        &fixture,
        "camera: {position: [0, 0, 0], target: [0, 0, -1]}\nrender: {exposure: 1}\n" ONE_SYSTEM
        "    emit: [point: {count: 3, position: [id, -1, 'id == 1u ? 10.0 : -40.0']}]\n"
        "    draw: [ribbons: {width: 0.1}]\n",
        NULL);
    assert_int_equal(fixture.frame->card_count, 2);
    for (int i = 0; i < 2; i++) {
        const mote_card_end *ends = fixture.frame->cards[i].ends;
        assert_near(ends[i].middle.z, -40, 0);
        assert_near(ends[!i].middle.z, -0.2, 1e-4);
        assert_between(mote_vec3_length(ends[!i].side), 0.05, 0.1);
    }
    scene_fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_random_lives_every_segment_joins_points_of_one_id_with_no_gaps),
        cmocka_unit_test(a_ribbon_has_the_light_of_a_flat_band_however_thin),
        cmocka_unit_test(no_pixel_is_missed_or_drawn_twice_at_a_joint),
        cmocka_unit_test(a_kernel_can_set_parent_and_points_may_coincide),
        cmocka_unit_test(a_segment_that_passes_the_camera_is_cut_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
