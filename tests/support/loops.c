// Scenes that loop, for the tests of each back end.
#include "support/loops.h"

#include "base/checksum.h"

#define HEAD "mote: 1\nstep_rate: 30\nloop: 0.5\nsystems:\n"

const char *const loop_scenes[] = {
    HEAD "  - name: s\n    emit: [point: {rate: 99, speed: 3, spread: 99, life: {between: [0.1, "
         "0.4]}}]\n"
         "  - name: stars\n    emit: [point: {source: s, event: death, count: 3, speed: 1, spread: "
         "180, life: 0.3}]\n",
    HEAD "  - name: s\n    substeps: 2\n    emit:\n"
         "      - sphere: {rate: 333, speed: 2, spread: 90, life: {between: [0.2, 1.2]}, pattern: "
         "even,\n"
         "          position: {keys: [[0, [0, 0, 0]], [0.2, [1, 0, 0]], [0.5, [0, 0, 0]]]}}\n"
         "      - disc: {count: 7, every: 0.2, start_time: 0.1, stop_time: 0.4, life: 0.7}\n"
         "      - box: {rate: {keys: [[0, 0], [0.3, 90], [0.5, 0]]}, life: 0.3}\n"
         "    forces: [curl: {drift: 2}, wind: {gusts: 1}, kernel: {code: 'void main() { accel.y "
         "+= random() + sin(float(id)); }'}]\n",
    HEAD "  - name: rockets\n    emit: [point: {rate: 90, speed: 3, spread: 99, life: {between: "
         "[0.1, 0.4]}}]\n"
         "    forces: [gravity]\n    update: [collide_plane: {position: [0, -0.1, 0]}]\n"
         "  - name: stars\n    substeps: 2\n    emit:\n"
         "      - sphere: {source: rockets, event: death, count: 5, pattern: even, speed: 1, "
         "spread: 180, life: 0.3}\n"
         "      - point: {source: rockets, event: collision, count: 2, speed: 1, spread: 60, life: "
         "0.1}\n"
         "  - name: trails\n    emit: [sphere: {source: stars, rate: 45, life: {between: [0.05, "
         "0.1]}}]\n",
    NULL};

// The rows' order is left out, and so are the ids, which count on.
static uint64_t hash_positions(const mote_sim *sim, const mote_effect *effect) {
    uint64_t sum = 0;
    for (int i = 0; mote_effect_system(effect, i); i++) {
        const mote_points *points = mote_sim_points(sim, mote_effect_system(effect, i)->name);
        require(points->count > 10 && points->dropped == 0);

        uint64_t last = 0;
        for (int row = 0; row < points->count; row++) {
            const float position[] = {points->x[row], points->y[row], points->z[row]};
            uint64_t own = mote_checksum(0, position, sizeof position);
            require(own != last);
            sum += last = own;
        }
    }
    return sum;
}

void expect_laps_alike(mote_sim *sim, const mote_effect *effect) {
    uint64_t hashes[2 * LOOP_STEPS + 1];
    for (int step = 0; step < COUNT_OF(hashes); step++) {
        hashes[step] = hash_positions(sim, effect);
        for (int earlier = 0; earlier < step; earlier++)
            assert_int_equal(hashes[earlier] == hashes[step], (step - earlier) % LOOP_STEPS == 0);
        require(mote_sim_step(sim, NULL));
    }
}
