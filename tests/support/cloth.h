// Scenes in which cloth meets cloth, and a count of where it has passed through.
#pragma once

#include "mote/math/vec3.h"
#include "support/scenes.h"

#include <math.h>

#define SHEET_SIDE 16 // points

// Takes the parameters of `constraints`.
#define FALLING_CURTAIN                                                                          \
    ONE_SYSTEM "    emit: [cloth: {columns: 16, rows: 16, position: [0, 1.2, 0], across: [0.6, " \
               "0, 0.02], "                                                                      \
               "down: [0.1, -1, 0.1]}]\n"                                                        \
               "    forces: [gravity]\n"                                                         \
               "    update: [constraints: {%s}, collide_plane: {friction: 0.5}]\n"

// Takes the upper sheet's height. Once it has landed, the bouncing is damped.
#define SHEET_OVER_HAMMOCK                                                                  \
    ONE_SYSTEM "    emit:\n"                                                                \
               "      - cloth: {columns: 16, rows: 16, down: [0, 0, 1]}\n"                  \
               "      - cloth: {name: b, columns: 16, rows: 16, position: [0.2, %g, 0.2], " \
               "across: [0.6, 0, 0.1], down: [-0.1, 0, 0.6]}\n"                             \
               "    forces: [gravity, drag: {rate: 'time > 0.7 ? 10.0 : 0.0'}]\n"           \
               "    update: [constraints: {pin: 'id < 256u && uv.x * (1.0 - uv.x) == 0.0'}]\n"

// A square of 1 cm cloth, 0.1 m wide, falls from 5 cm on a hammock of 0.5 m triangles.
#define SCRAP_OVER_HAMMOCK                                                          \
    ONE_SYSTEM                                                                      \
    "    emit:\n"                                                                   \
    "      - cloth: {columns: 4, rows: 3, across: [1.5, 0, 0], down: [0, 0, 1]}\n"  \
    "      - cloth: {name: b, columns: 11, rows: 11, position: [0.55, 0.05, 0.3], " \
    "across: [0.1, 0, 0], down: [0, 0, 0.1], mass: 0.1}\n"                          \
    "    forces: [gravity, drag: {rate: 5}]\n"                                      \
    "    update: [constraints: {rate: 1500, pin: 'id < 12u && uv.x * (1.0 - uv.x) == 0.0'}]\n"

// Takes the speeds at which two level sheets, 5 cm apart, and a third high above them go down, and
// then what follows `constraints`. The rate is given, so that it cannot allow for the speeds.
#define THREE_SHEETS                                                                          \
    ONE_SYSTEM                                                                                \
    "    emit:\n"                                                                             \
    "      - cloth: {columns: 16, rows: 16, position: [0, 0.1, 0], across: [0.5, 0, 0], "     \
    "down: [0, 0, 0.5]}\n"                                                                    \
    "      - cloth: {name: b, columns: 16, rows: 16, position: [0.01, 0.15, 0.007], across: " \
    "[0.5, 0, 0], down: [0, 0, 0.5]}\n"                                                       \
    "      - cloth: {name: c, columns: 16, rows: 16, position: [0.02, 0.6, 0.014], across: "  \
    "[0.5, 0, 0], down: [0, 0, 0.5]}\n"                                                       \
    "    init: [kernel: {code: 'void main() { vel.y = -vec3(%g, %g, %g)[id / 256u]; }'}]\n"   \
    "    update: [constraints: {rate: 3000}%s]\n"

// Takes the points a side of a level sheet 1 m wide, its height, and a collider whose top is at 0.
#define SHEET_OVER_COLLIDER                                                               \
    ONE_SYSTEM "    emit: [cloth: {columns: %d, rows: %d, position: [-0.47, %g, -0.52], " \
               "down: [0, 0, 1]}]\n"                                                      \
               "    forces: [gravity]\n    update: [constraints: {drag: 3}, %s]\n"
#define THIN_POLE \
    "collide_capsule: {radius: 0.005, height: 2, position: [0, -1.005, 0], friction: 1}"

// One square comes at THIN_POLE. Its corners are nearer to two other poles.
#define HEM_AMONG_POLES                                                                        \
    ONE_SYSTEM "    emit: [cloth: {columns: 2, rows: 2, position: [0.03, -1, -0.11], across: " \
               "[0.2, 0, 0], down: [0, 0, 0.2], vel: [-1, 0, 0]}]\n"                           \
               "    update: [constraints, " THIN_POLE                                          \
               ", collide_capsule: {name: a, radius: 0.005, position: [0, -1, 0.14]}, "        \
               "collide_capsule: {name: b, radius: 0.005, position: [0, -1, -0.16]}]\n"

// Takes the mass of each of a 6 by 6 hammock's points, and then of those of a fine sheet that falls
// on it from that height.
#define FINE_OVER_COARSE                                                                         \
    ONE_SYSTEM "    emit:\n      - cloth: {columns: 6, rows: 6, down: [0, 0, 1], mass: %g}\n"    \
               "      - cloth: {name: b, columns: 16, rows: 16, across: [0.3, 0, 0], down: [0, " \
               "0, 0.3], mass: %g, position: [0.33, %g, 0.34]}\n"                                \
               "    forces: [gravity]\n"                                                         \
               "    update: [constraints: {pin: 'id < 36u && uv.x * (1.0 - uv.x) == 0.0'}]\n"

// Takes the points a side of an upright sheet 1 m wide, and the speed at which it is thrown at a
// floor.
#define THROWN_CURTAIN                                                                        \
    ONE_SYSTEM                                                                                \
    "    emit: [cloth: {columns: %d, rows: %d, position: [0, 1.3, 0], across: [1, 0, 0.03], " \
    "down: [0.1, -1, 0.12], vel: [0, -%d, 0]}]\n"                                             \
    "    forces: [gravity]\n    update: [constraints, collide_plane: {friction: 0.5}]\n"

// An arch 0.2 m high, whose shape at rest is turned inside out after the first step.
#define INVERTED_ARCH                                                                          \
    ONE_SYSTEM                                                                                 \
    "    emit: [cloth: {columns: 7, rows: 3, down: [0, 0, 0.3]}]\n"                            \
    "    init: [kernel: {code: 'void main() { P.y = 0.8 * P.x * (1.0 - P.x); }'}]\n"           \
    "    forces: [drag: {rate: 8}]\n"                                                          \
    "    update:\n"                                                                            \
    "      - constraints: {bending: 10}\n"                                                     \
    "      - kernel: {name: knock, code: 'void main() { if (abs(time - 2.0 * dt) < 0.5 * dt) " \
    "P.y = -P.y; }'}\n"

static inline double height_of_arch(const running *run) {
    const float *y = run_floats(run, "P.y");
    return y[3] - (y[0] + y[6]) / 2;
}

static inline mote_vec3 position_in_row(const mote_points *points, int row) {
    return mote_vec3_make(points->x[row], points->y[row], points->z[row]);
}

// By Moller and Trumbore's test. An edge that lies in the triangle's plane does not cross it.
static inline bool line_crosses(const mote_points *points, mote_vec3 from, mote_vec3 to,
                                const int corners[3]) {
    mote_vec3 origin = position_in_row(points, corners[0]);
    mote_vec3 a = mote_vec3_sub(position_in_row(points, corners[1]), origin);
    mote_vec3 b = mote_vec3_sub(position_in_row(points, corners[2]), origin);
    mote_vec3 start = mote_vec3_sub(from, origin);
    mote_vec3 edge = mote_vec3_sub(to, from);

    float volume = mote_vec3_dot(a, mote_vec3_cross(edge, b));
    float u = mote_vec3_dot(start, mote_vec3_cross(edge, b)) / volume;
    float v = mote_vec3_dot(edge, mote_vec3_cross(start, a)) / volume;
    float along = mote_vec3_dot(b, mote_vec3_cross(start, a)) / volume;
    return fabsf(volume) > 1e-8f && u > 0 && v > 0 && u + v < 1 && along > 0 && along < 1;
}

static inline bool edge_crosses(const mote_points *points, int from, int to, const int corners[3]) {
    for (int k = 0; k < 3; k++)
        if (corners[k] == from || corners[k] == to)
            return false;
    return line_crosses(points, position_in_row(points, from), position_in_row(points, to),
                        corners);
}

static inline void check_three_sheets_in_order(const running *run) {
    const float *y = run_floats(run, "P.y");
    double means[3] = {0};
    for (int row = 0; row < 3 * 256; row++)
        means[row / 256] += y[row] / 256.0;
    assert_between(means[1] - means[0], 0.015, 1);
    assert_between(means[2] - means[1], 0.015, 1);
}

// One of the two triangles of the square that starts at a point. The squares' diagonals alternate.
// Returns false on a square sheet's last row or column.
static inline bool half_of_square(int at, int side, int half, int corners[3]) {
    bool is_odd = (at % side + at / side % side) % 2;
    const int halves[2][3] = {{at, at + 1, at + side + !is_odd},
                              {at + is_odd, at + side, at + side + 1}};
    memcpy(corners, halves[half], sizeof halves[half]);
    return at % side < side - 1 && at / side % side < side - 1;
}

// Of square sheets, whose points are still in the order of their birth.
static inline int count_crossings(const mote_points *points, int side) {
    int crossings = 0;
    for (int i = 0; i < 2 * points->count; i++) {
        int corners[3];
        if (!half_of_square(i / 2, side, i % 2, corners))
            continue;

        for (int from = 0; from < points->count; from++) {
            crossings += from % side > 0 && edge_crosses(points, from, from - 1, corners);
            crossings += from / side % side > 0 && edge_crosses(points, from, from - side, corners);
        }
    }
    return crossings;
}

// Of upright poles in a square, `rows` by `rows` and `gap` apart, about the origin.
static inline mote_vec3 top_of_pole(int number, int rows, double gap) {
    int column = number % rows;
    int row = number / rows;
    return mote_vec3_make((float)(gap * (column - 0.5 * (rows - 1))), 0,
                          (float)(gap * (row - 0.5 * (rows - 1))));
}

// In how many of that many steps any of them goes through a sheet 1 m wide, below its very top.
static inline int count_steps_impaled(running *run, int side, int steps, int rows, double gap) {
    int count = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(run, 1);
        bool is_impaled = false;
        for (int pole = 0; pole < rows * rows; pole++) {
            mote_vec3 top = top_of_pole(pole, rows, gap);
            mote_vec3 foot = {top.x, -2, top.z};
            top.y = rows > 1 ? -0.25f / (float)(side - 1) : -0.01f;
            for (int i = 0, corners[3]; i < 2 * side * side; i++)
                is_impaled |= half_of_square(i / 2, side, i % 2, corners) &&
                              line_crosses(run_points(run), top, foot, corners);
        }
        count += is_impaled;
    }
    return count;
}

// How far the top of the first square sheet is above a place, or -INFINITY if it does not cover it.
static inline double height_above(const mote_points *points, int side, mote_vec3 place) {
    double highest = -INFINITY;
    for (int i = 0; i < 2 * side * side; i++) {
        int corners[3];
        if (!half_of_square(i / 2, side, i % 2, corners))
            continue;

        mote_vec3 origin = position_in_row(points, corners[0]);
        mote_vec3 a = mote_vec3_sub(position_in_row(points, corners[1]), origin);
        mote_vec3 b = mote_vec3_sub(position_in_row(points, corners[2]), origin);
        mote_vec3 at = mote_vec3_sub(place, origin);
        double area = a.x * b.z - a.z * b.x;
        double u = (at.x * b.z - at.z * b.x) / area;
        double v = (a.x * at.z - a.z * at.x) / area;
        if (u >= -1e-4 && v >= -1e-4 && u + v <= 1 + 1e-4)
            highest = fmax(highest, u * a.y + v * b.y - at.y);
    }
    return highest;
}

// The furthest that any of some places comes up through a sheet, in that many steps.
static inline double worst_poke(running *run, int side, int steps, const mote_vec3 *places,
                                int count) {
    double worst = -INFINITY;
    for (int step = 0; step < steps; step++) {
        run_steps(run, 1);
        for (int i = 0; i < count; i++)
            worst = fmax(worst, -height_above(mote_sim_points(run->sim, NULL), side, places[i]));
    }
    return worst;
}

// Of FINE_OVER_COARSE: the furthest that any fine point sinks through the hammock.
static inline double worst_sinking(running *run, int steps) {
    double worst = -INFINITY;
    for (int step = 0; step < steps; step++) {
        run_steps(run, 1);
        const mote_points *points = mote_sim_points(run->sim, NULL);
        for (int row = 36; row < points->count; row++)
            worst = fmax(worst, height_above(points, 6, position_in_row(points, row)));
    }
    return worst;
}

// Each is 1 m long, and hangs from y = 0. Weights end the first rope, and a kernel makes the second
// from one that is so long that its default rate would do. The cloths are likewise.
#define HANGING(emitter, init)                                                          \
    ONE_SYSTEM "    emit: [" emitter "]\n    init: [" init "]\n    forces: [gravity]\n" \
               "    update: [constraints: {pin: 'P.y == 0.0'}]\n"
#define KERNEL(code) "kernel: {code: 'void main() { " code " }'}"

static const char *const unforeseen_links[] = {
    HANGING("rope: {count: 21, to: [0, -1, 0], mass: 'uv.x == 1.0 ? 1e4 : 1.0'}", ""),
    HANGING("cloth: {columns: 4, rows: 30, across: [0.1, 0, 0], mass: 'uv.y > 0.3 ? 300.0 : 1.0'}",
            ""),
    HANGING("rope: {count: 601, to: [0, -100, 0]}", KERNEL("P *= 0.01;")),
    HANGING("cloth: {columns: 2, rows: 400, across: [0.25, 0, 0], down: [0, -100, 0]}",
            KERNEL("P *= 0.01;")),
    HANGING("cloth: {columns: 2, rows: 400, across: [0.0025, 0, 0], down: [0, 'time - 1.0', 0]}",
            ""),
    HANGING("cloth: {columns: 4, rows: 30, across: [0.1, 0, 0]}",
            KERNEL("mass = pow(1e4, uv.y);"))};

static inline void check_hanging_length(running *run, int steps) {
    for (int step = 0; step < steps; step++) {
        run_steps(run, 1);
        double length = -run_floats(run, "P.y")[run_count(run) - 1];
        assert_between(length, 0.995, 1.02);
    }
}

// Takes the `down` of an upright sheet of 24 points a side, and a collider.
#define STRUCK_CURTAIN                                                                             \
    ONE_SYSTEM "    emit: [cloth: {columns: 24, rows: 24, position: [-0.5, 2, 0], across: [1, 0, " \
               "0], down: [0, %s, 0]}]\n"                                                          \
               "    forces: [gravity]\n    update: [constraints: {drag: 3}, %s]\n"

// It strikes at about 17 m/s in the second step.
#define SWINGING_BAT                                                                              \
    "collide_capsule: {radius: 0.08, height: 2, position: [0.03, 2.4, -0.3], rotation: ['10.0 - " \
    "974.0 * time', 0, 0]}"

// The most that a column of a square sheet 1 m high is stretched anywhere, as a share of its
// spacing.
static inline double stretch_of_sheet(const mote_points *points, int side) {
    double longest = 0;
    for (int row = side; row < points->count; row++)
        longest = fmax(longest, mote_vec3_distance(position_in_row(points, row),
                                                   position_in_row(points, row - side)));
    return longest * (side - 1) - 1;
}

static inline double worst_stretch(running *run, int side, int steps) {
    double worst = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(run, 1);
        worst = fmax(worst, stretch_of_sheet(run_points(run), side));
    }
    return worst;
}
