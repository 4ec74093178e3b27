// Colliders give the same bits on any threads and instruction set, fused or not.
#include "assets.h"

TEST(the_bits_depend_on_nothing_but_the_scene) {
    const char *text = collision_scene(
        "sphere: {count: 4200, rate: 600, radius: 2, position: [0, 1, 0], speed: 9, spread: 180}",
        "collide_plane: {position: [0, -1, 0], friction: 0.2}, "
        "collide_sphere: {radius: 3.5, container: true}, "
        "collide_box: {position: [1, 0, 1], rotation: [10, 90 * time, 0]}, "
        "collide_capsule: {position: [-1, time, 1], response: stick}, "
        "collide_height: {file: ramp.png, position: [0, -1.2, 0]}, "
        "collide_field: {file: cube.obj, resolution: 8, scale: 0.3, response: kill}, "
        "collide_mesh: {file: spike.obj, position: [0, 2, -1], point_radius: 0.02}",
        FALLING "    capacity: 5000\n");
    run_setup setup = assets_setup();
    uint64_t hash = hash_after(text, &setup, 4);
    setup.threads = 3;
    FOR_EACH_SIMD(simd) {
        setup.simd = simd;
        require(hash_after(text, &setup, 4) == hash);
    }
    setup.unfused = true;
    require(hash_after(text, &setup, 4) == hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bits_depend_on_nothing_but_the_scene),
    };
    return cmocka_run_group_tests(tests, assets_open, assets_close);
}
