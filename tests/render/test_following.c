// What is drawn as points and sims start and stop: the ends of ribbons, and headings at rest.
#include "support/scenes.h"

#include "mote/drawing.h"
#include "mote/snapshot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct view_of {
    running run;
    mote_drawing *drawing;
} view_of;

static void open_systems(view_of *view, const char *systems, bool interpolates) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = interpolates;
    run_open(&view->run,
             scene_text("mote: 1\ncamera: {position: [0, 0, 99], target: [0, 0, 0]}\n"
                        "render: {exposure: 1}\nsystems: [%s]",
                        systems),
             &(run_setup){.sim = &desc});
    view->drawing = mote_drawing_create(view->run.sim, NULL, NULL);
    require(view->drawing);
}

static void close_view(view_of *view) {
    mote_drawing_destroy(view->drawing);
    run_close(&view->run);
}

static const mote_geometry *draw(const view_of *view) {
    const mote_geometry *frame = mote_drawing_update(view->drawing, view->run.sim, NULL, 720, NULL);
    require(frame);
    return frame;
}

// Of all ribbons, which run along x.
typedef struct extent {
    double head;
    double longest_segment;
} extent;

static extent measure(const view_of *view) {
    const mote_geometry *frame = draw(view);
    extent found = {0};
    for (const mote_card *card = frame->cards; card < frame->cards + frame->card_count; card++) {
        found.head = fmax(found.head, card->ends[1].middle.x);
        found.longest_segment = fmax(
            found.longest_segment, mote_vec3_distance(card->ends[0].middle, card->ends[1].middle));
    }
    return found;
}

static void restore_itself(const view_of *view) {
    size_t size = mote_sim_snapshot_size(view->run.sim);
    void *bytes = malloc(size);
    require(mote_sim_save(view->run.sim, bytes, size, NULL));
    require(mote_sim_restore(view->run.sim, bytes, size, NULL));
    free(bytes);
}

#define RIBBONS "draw: [ribbons: {width: 0.1}]"

// The sim goes at 6 m/s. It pauses from 0.5 s to 1 s, and jumps 20 m at 1.5 s.
TEST(a_moved_sims_ribbon_reaches_it_stays_in_a_pause_and_breaks) {
    static const int frame_rates[] = {24, 60, 146};
    for (int i = 0; i < 4 * COUNT_OF(frame_rates); i++) {
        int rate = frame_rates[i / 4];
        view_of view;
        open_systems(
            &view,
            i % 4 < 2 ? "{name: s, emit: [point: {per_metre: 2, life: 9}], " RIBBONS "}"
                      : "{name: s, emit: [disc: {radius: 1e-6, rate: 12, life: 9}], " RIBBONS "}",
            i % 2);
        mote_sim *sim = view.run.sim;
        for (int frame = 0; frame < 2 * rate; frame++) {
            int quarter = frame / (rate / 2);
            float x = 6.0f * (float)(frame + 1) / (float)rate + (quarter == 3 ? 20.0f : 0.0f);
            if (frame == 3 * rate / 2)
                require(mote_sim_teleport(sim, (mote_vec3){29, 0, 0}, mote_quat_identity(), NULL));
            require(mote_sim_set_emitting(sim, quarter != 1, NULL));
            require(mote_sim_move(sim, (mote_vec3){x, 0, 0}, mote_quat_identity(), NULL));
            require(mote_sim_advance(sim, 1.0 / rate, NULL));
            restore_itself(&view);

            extent found = measure(&view);
            assert_between(found.longest_segment, 0, 0.61);
            if (quarter == 1)
                assert_near(found.head, 3, 1e-4);
            else if (frame % (rate / 2) > rate / 8)
                assert_near(found.head, x, 1e-4);
        }
        close_view(&view);
    }
}

#define PARENT(keys) "{name: p, emit: [point: {count: 1, velocity: [6, 0, 0]" keys "}], draw: []}, "
#define TRAIL(keys) "{name: s, emit: [point: {source: p, life: 9, " keys "}], " RIBBONS "}"
#define MOVER(keys) "{name: s, emit: [point: {life: 9, " keys "}], " RIBBONS "}"

// Each leader goes at 6 m/s, and lays its ribbon for 0.41 s.
TEST(a_ribbon_stays_where_its_leader_ended) {
    static const char *const scenes[] = {
        PARENT(", life: 0.41") TRAIL("per_metre: 2"),
        PARENT("") TRAIL("rate: 12, stop_time: 0.41"),
        PARENT(", life: 0.41, position: [-2, 0, 0]") TRAIL("rate: 12, position: [2, 0, 0]"),
        MOVER("count: 1, every: 0.07, position: [6.0 * time, 0, 0], stop_time: 0.41"),
        "{name: s, emit: [cone: {radius: 1e-6, height: 1e-6, per_metre: 2, life: 9, stop_time: "
        "0.41, "
        "position: [6.0 * time, 0, 0]}], " RIBBONS "}",
        MOVER("per_metre: 2, position: [6.0 * time, 0, 0], stop_time: 0.41"),
        MOVER("rate: 12, position: {keys: [[0, [0, 0, 0]], [0.41, [2.46, 0, 0]], [0.41, [-9, 0, "
              "0]]]}"),
    };
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        view_of view;
        open_systems(&view, scenes[i], true);
        for (int frame = 20; frame < 120; frame++) {
            run_seek(&view.run, frame / 199.0);
            extent found = measure(&view);
            assert_near(found.head, 6 * fmin(frame / 199.0, 0.41), 1e-4);
            assert_between(found.longest_segment, 0, 0.51);
        }
        assert_int_equal(mote_sim_points(view.run.sim, "s")->dropped, 0);
        close_view(&view);
    }
}

// The parent goes at 6 m/s, by its velocity or by the kernel alone, and wraps every 30.5 steps.
#define WRAPPED(keys, code)                                                              \
    "{name: p, emit: [point: {count: 1" keys "}], integrator: semi_implicit, draw: [], " \
    "update: [kernel: {code: 'void main() {" code "if (P.x > 3.05) P += vec3(-3.05, 9, 0);}'}]}"

TEST(a_ribbon_breaks_where_a_kernel_teleports_its_parent) {
    static const char *const scenes[] = {
        WRAPPED(", velocity: [6, 0, 0]", "") ", " TRAIL("per_metre: 2"),
        WRAPPED("", "P.x += 6.0 * dt;") ", " TRAIL("rate: 12"),
        TRAIL("rate: 12") ", " WRAPPED(", velocity: [6, 0, 0]", ""),
    };
    for (int i = 0; i < 2 * COUNT_OF(scenes); i++) {
        view_of view;
        open_systems(&view, scenes[i / 2], i % 2);
        for (int frame = 1; frame <= 170; frame++) {
            run_seek(&view.run, frame / 140.0);
            restore_itself(&view);
            assert_between(measure(&view).longest_segment, 0, 0.61);
        }

        // All the way but the two jumps is drawn, up to the parent.
        const mote_geometry *frame = draw(&view);
        double length = 0;
        for (const mote_card *card = frame->cards; card < frame->cards + frame->card_count; card++)
            length += mote_vec3_distance(card->ends[0].middle, card->ends[1].middle);
        const mote_points *parent = mote_sim_points(view.run.sim, "p");
        assert_near(length, 6.1 + *parent->x - 0.2, 0.11);
        assert_between(mote_sim_points(view.run.sim, "s")->count, 14, 20);
        close_view(&view);
    }
}

TEST(a_parent_is_not_interpolated_across_its_jump) {
    view_of view;
    open_systems(
        &view,
        "{substeps: 3, name: p, emit: [point: {count: 1, velocity: [6, 0, 0]}], draw: [], "
        "update: [kernel: {code: 'void main() {if (P.x > 1.01) P += vec3(-1, 9, 0);}'}]}, " TRAIL(
            "rate: 600"),
        true);
    for (int frame = 160; frame < 190; frame++) {
        run_seek(&view.run, frame / 1000.0);
        assert_between(measure(&view).longest_segment, 0, 0.11);
    }
    close_view(&view);
}

TEST(a_fast_path_that_a_kernel_gives_is_no_teleport) {
    view_of view;
    open_systems(&view,
                 "{name: p, emit: [point: {count: 1}], integrator: none, draw: [], update: "
                 "[kernel: {code: 'void main() {P.x = 9.0 - 9.0 * cos(7.0 * time);}'}]}, " TRAIL(
                     "per_metre: 2"),
                 false);
    run_steps(&view.run, 60);
    double metres = 36 + 9 - 9 * cos(7);
    assert_near(mote_sim_points(view.run.sim, "s")->count, 2 * metres + 1, 1);
    close_view(&view);
}

#define PAUSING "rate: {keys: [[0.3, 12], [0.3, 0], [0.6, 0], [0.6, 12]]}"

TEST(ribbons_do_not_bridge_a_pause_a_jump_or_two_emitters) {
    static const char *const scenes[] = {
        PARENT("") TRAIL(PAUSING),
        MOVER("position: [6.0 * time, 0, 0], " PAUSING),
        "{name: p, space: local, emit: [point: {count: 1, velocity: [6, 0, 0]}], draw: []}, " TRAIL(
            "rate: 12"),
        PARENT("") "{name: s, emit: [point: {source: p, rate: 12}, point: {name: other, rate: 12,\n"
                   "position: [0, 5, 0], speed: 1}], " RIBBONS "}",
    };
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        view_of view;
        open_systems(&view, scenes[i], false);
        for (int step = 0; step < 60; step++) {
            if (step == 20)
                require(mote_sim_teleport(view.run.sim, (mote_vec3){0, 9, 0}, mote_quat_identity(),
                                          NULL));
            run_steps(&view.run, 1);
            assert_between(measure(&view).longest_segment, 0, 0.51);
        }
        assert_near(measure(&view).head, 6, 1e-4);
        close_view(&view);
    }
}

static mote_vec3 heading_of(const view_of *view) {
    return mote_quat_rotate(draw(view)->solids[0].instances[0].rotation, (mote_vec3){0, 1, 0});
}

TEST(a_point_that_faces_its_velocity_keeps_its_heading_at_rest) {
    static const struct {
        const char *speed;
        const char *keys;
    } stops[] = {
        {"5", "forces: [drag: {rate: 60}]"},
        {"0.0005", "forces: [drag: {rate: 60}]"},
        {"5",
         "update: [collide_plane: {position: [1, 0, 0], normal: [-1, 0, 0], response: stick}]"},
        {"5", "update: [kernel: {code: 'void main() { vel = 0.001 * sin(vec3(1, 2, 3) / 0.01 * "
              "time); }'}]"},
    };
    for (int i = 0; i < COUNT_OF(stops); i++) {
        char system[512];
        snprintf(system, sizeof system,
                 "{name: s, emit: [point: {count: 1, velocity: [%s, 0, 0]}], %s,\n"
                 "draw: [meshes: {size: 1, facing: vel}]}",
                 stops[i].speed, stops[i].keys);
        view_of view;
        open_systems(&view, system, true);
        for (int frame = 0; frame < 70; frame++) {
            run_seek(&view.run, frame / 70.0);
            restore_itself(&view);
            assert_near(heading_of(&view).x, 1, 1e-5);
        }
        close_view(&view);
    }
}

TEST(a_slow_point_still_turns_with_its_velocity) {
    view_of view;
    open_systems(&view,
                 "{name: s, emit: [point: {count: 0}], forces: [lorentz: {magnetic: [0, 1, 0]}],\n"
                 "draw: [meshes: {size: 1, facing: vel}]}",
                 false);
    require(mote_sim_spawn(view.run.sim, NULL, 1, &(mote_spawn_column){"vel.x", &(float){1e-4f}, 0},
                           1, NULL));
    for (int step = 0; step < 90; step++, run_steps(&view.run, 1))
        assert_near(heading_of(&view).x, cos(step / 60.0), 1e-4);
    close_view(&view);
}

TEST(a_position_that_the_host_sets_breaks_a_ribbon_unless_it_does_so_all_the_time) {
    view_of view;
    open_systems(&view, MOVER("rate: 12, velocity: [0, 0.1, 0]"), false);
    for (int step = 0; step < 90; step++) {
        float position[3] = {step < 30 ? 0 : 20 + 0.1f * (float)(step - 30)};
        require(mote_sim_set(view.run.sim, "s.point.position", position, 3, NULL));
        assert_between(measure(&view).longest_segment, 0, 0.61);
        run_steps(&view.run, 1);
        if (step > 35)
            assert_near(measure(&view).head, position[0], 1e-5);
    }
    assert_int_equal(run_count(&view.run), 18 + 1);
    close_view(&view);
}

#define VERSION_1 PROJECT_ROOT "/tests/snapshot/v1_looks/"

TEST(a_snapshot_of_version_1_gets_headings_and_whole_ribbons) {
    view_of view;
    mote_error error;
    run_open(&view.run, NULL, &(run_setup){.path = VERSION_1 "scene.yaml"});
    require_ok(mote_sim_restore_file(view.run.sim, VERSION_1 "state.snap", &error), error);
    require_ok(view.drawing = mote_drawing_create(view.run.sim, NULL, &error), error);

    for (int step = 18; step <= 28; step += 10, run_steps(&view.run, 10)) {
        assert_near(heading_of(&view).x, 1, 1e-6);
        assert_near(draw(&view)->solids[0].instances[0].scale, 2, 1e-6);
        assert_near(measure(&view).head, 0.1 * step, 1e-5);
        assert_int_equal(draw(&view)->card_count, step / 5 + 1);
    }
    close_view(&view);
}

// With the first emitter's 4 points, the second goes at 4 m/s. For 1 it would stand still.
TEST(an_emitters_tracked_position_counts_the_points) {
    view_of view;
    open_systems(&view,
                 "{name: s, emit: [point: {count: 4}, point: {name: b, per_metre: 10, "
                 "inherit_velocity: 1, position: ['TDNumElements() > 3u ? 4.0 * time : 0.0', 0, "
                 "0]}], " RIBBONS "}",
                 false);
    run_steps(&view.run, 61);
    assert_near(run_count(&view.run), 44, 1);
    assert_near(run_floats(&view.run, "vel.x")[20], 4, 1e-3);
    close_view(&view);

    open_systems(&view,
                 "{name: s, emit: [point: {count: 4}, point: {name: b, rate: 1.5, position: "
                 "['TDNumElements() > 3u ? 4.0 * time : 0.0', 0, 0]}], " RIBBONS "}",
                 false);
    run_steps(&view.run, 60);
    assert_near(measure(&view).head, 4, 1e-3);
    restore_itself(&view);
    assert_near(measure(&view).head, 4, 1e-3);
    close_view(&view);
}

#define STUCK_STREAK(keys)                                                  \
    "{name: s, emit: [point: {count: 1, velocity: [-3, -4, 0]}],\n"         \
    "update: [collide_plane: {position: [0, -0.1, 0], response: stick}],\n" \
    "draw: [streaks: {width: 1, shape: star" keys "}]}"

// A `near_fade` takes the cards off their fast path.
TEST(a_streak_with_an_image_keeps_its_heading_at_rest) {
    static const char *const scenes[] = {STUCK_STREAK(""), STUCK_STREAK(", near_fade: 1")};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        view_of view;
        open_systems(&view, scenes[i], false);
        run_steps(&view.run, 5);
        const mote_card_end *ends = draw(&view)->cards->ends;
        mote_vec3 way = mote_vec3_normalize(mote_vec3_sub(ends[1].middle, ends[0].middle));
        assert_near(way.x, -0.6, 1e-3);
        assert_near(way.y, -0.8, 1e-3);
        close_view(&view);
    }
}

TEST(a_ribbon_that_is_listed_before_its_parent_stays_whole_as_that_dies) {
    view_of view;
    open_systems(&view, TRAIL("per_metre: 1") ", " PARENT(", life: 0.41"), false);
    for (int step = 1; step < 30; step++) {
        run_steps(&view.run, 1);
        assert_near(measure(&view).head, 6 * fmin(step / 60.0, 0.41), 1e-4);
    }
    close_view(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_sims_ribbon_reaches_it_stays_in_a_pause_and_breaks),
        cmocka_unit_test(a_ribbon_stays_where_its_leader_ended),
        cmocka_unit_test(a_ribbon_breaks_where_a_kernel_teleports_its_parent),
        cmocka_unit_test(a_parent_is_not_interpolated_across_its_jump),
        cmocka_unit_test(a_fast_path_that_a_kernel_gives_is_no_teleport),
        cmocka_unit_test(ribbons_do_not_bridge_a_pause_a_jump_or_two_emitters),
        cmocka_unit_test(a_point_that_faces_its_velocity_keeps_its_heading_at_rest),
        cmocka_unit_test(a_slow_point_still_turns_with_its_velocity),
        cmocka_unit_test(
            a_position_that_the_host_sets_breaks_a_ribbon_unless_it_does_so_all_the_time),
        cmocka_unit_test(a_snapshot_of_version_1_gets_headings_and_whole_ribbons),
        cmocka_unit_test(an_emitters_tracked_position_counts_the_points),
        cmocka_unit_test(a_streak_with_an_image_keeps_its_heading_at_rest),
        cmocka_unit_test(a_ribbon_that_is_listed_before_its_parent_stays_whole_as_that_dies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
