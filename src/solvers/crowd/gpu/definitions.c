// Generates the GLSL #defines that give a crowd's shaders the C constants and struct offsets.
#include "device/shared_constants.h"
#include "solvers/crowd/gpu/crowd.h"

#define NOW(name, field) \
    { "NOW_" #name, WORD_OFFSET(crowd_progress, field) }

static const shared_integer uints[] = {
    NAMED(WALL_WEST),
    NAMED(WALL_EAST),
    NAMED(WALL_NORTH),
    NAMED(WALL_SOUTH),
    NAMED(WALL_NORTH_WEST),
    NAMED(WALL_SOUTH_WEST),
    NAMED(WALLS_AROUND),
    NAMED(WALL_HERE),
    NAMED(IN_GOAL),
    NAMED(BINS_PER_AGENT),
    NAMED(SPARE_BINS),
    NAMED(DISC_WORDS),
    NAMED(CENSUS_COUNTS),
    NAMED(CENSUS_SUBSTEPS),
    NAMED(ISLAND_DISTANCE),

    NOW(AGENTS, agents),
    NOW(NEXT_AGENTS, next_agents),
    NOW(NODES, nodes),
    NOW(BOTH_NODES, both_nodes),
    NOW(BINS, bins),
    NOW(BOUNDS, bounds),
    NOW(MASS_SUM, mass_sum),
    NOW(SPEED_SUM, speed_sum),
    NOW(WINDOW, window),
    NOW(BOTH_WINDOWS, both_windows),
    NOW(SUBSTEPS, substeps),
    NOW(CLOCK, clock),
    NOW(SECONDS, seconds),
    NOW(SPEED, speed),
    NOW(MASS, mass),
    NOW(STRIDE, tuning.stride),
    NOW(STIFFNESS, tuning.stiffness),
    NOW(COMPLIANCE, tuning.compliance),
    NOW(BRAKING, tuning.braking),
    NOW(MEAN_FILL_RATE, tuning.mean_fill_rate),
    NOW(CORNER, corner),
    NOW(PER_SIDE, per_side),
    NOW(BIN_COUNTS, bin_counts),
    NOW(INVALID_GROUP, invalid_group),

    {"PARAM_WORDS", sizeof(group_params) / 4},
    {"PARAM_SPEED", WORD_OFFSET(group_params, speed)},
    {"PARAM_RADIUS", WORD_OFFSET(group_params, radius)},
    {"PARAM_SKIN", WORD_OFFSET(group_params, skin)},
    {"PARAM_FREE_CELLS", WORD_OFFSET(group_params, free_cells)},

    {"TARGET_X", WORD_OFFSET(target, x)},
    {"TARGET_Y", WORD_OFFSET(target, y)},
    {"TARGET_HALF_WIDTH", WORD_OFFSET(target, half_width)},
    {"TARGET_HALF_HEIGHT", WORD_OFFSET(target, half_height)},
    {"TARGET_RADIUS", WORD_OFFSET(target, radius)},
    {"TARGET_GROUP", WORD_OFFSET(target, group)},
    {"TARGET_EXIT", WORD_OFFSET(target, exit)},
    {0},
};

static const shared_integer ints[] = {
    NAMED(HEADING_X_SHIFT),
    NAMED(HEADING_Y_SHIFT),
    NAMED(HEADING_BITS),
    NAMED(HEADING_UNIT),
    NAMED(FIELD_PUSH_X),
    NAMED(FIELD_PUSH_Y),
    NAMED(FIELD_PRESSURE),
    NAMED(FIELD_CRUSH),
    NAMED(FIELD_CHANNELS),
    NAMED(SPLAT_SCALE),
    NAMED(MAX_LANES),
    NAMED(MAX_STRIDE),
    NAMED(JITTER),
    NAMED(CELL_LENGTH),
    NAMED(SIGHT_BINS),
    NAMED(JITTER_SUBSTEPS),
    NAMED(TARGET_FLOATS),
    NAMED(MOTE_ALL_GROUPS),
    NAMED(MOTE_CROWD_MAX_GOALS),
    {0},
};

static const struct {
    const char *name;
    float value;
} floats[] = {
    NAMED(MAX_SUBSTEP_STRIDE), NAMED(MIN_TYPICAL_SPEED),
    NAMED(CONGESTION_SECONDS), NAMED(STIFFNESS),
    NAMED(MAX_STIFFNESS),      NAMED(COMPLIANCE),
    NAMED(BRAKING_DEPTH),      NAMED(RELAXATION),
    NAMED(SHARPNESS),          NAMED(MAX_BRAKE),
    NAMED(CRUSH_FILL),         NAMED(MAX_SPEED_FACTOR),
    NAMED(FRICTION),           NAMED(SLOWING_DEPTH),
    NAMED(LEAVING_GAP),        NAMED(SIDESTEP),
    NAMED(LOOK_AHEAD),         NAMED(OWN_SHARE),
    NAMED(MIN_PACE),           NAMED(WEIDMANN_GAMMA),
    NAMED(JAM_DENSITY),        NAMED(MOTE_PI),
    NAMED(GIVING_WAY),         NAMED(PEER_MASS_RATIO),
    NAMED(KNOCK_BRAKING),      NAMED(THROWN_FACTOR),
    NAMED(LONGEST_REEL),       NAMED(MAX_MASS),
    NAMED(BARRIER_MASS_RATIO), NAMED(PERSONAL_SPACE),
    NAMED(FIRM_CORE),          NAMED(PASSING_BIAS),
    NAMED(SOONEST_DODGE),      NAMED(QUEUEING_PACE),
    NAMED(GOAL_DEPTH),         NAMED(CALM_CRUSH),
    NAMED(PERSISTENCE),
};

const char *mote_gpu_crowd_definitions(arena *memory) {
    string_builder text = {.memory = memory};
    share_uints(&text, uints);
    share_ints(&text, ints);
    for (int i = 0; i < COUNT_OF(floats); i++)
        mote_string_line(&text, "#define %s uintBitsToFloat(0x%xu)", floats[i].name,
                         bits_of_float(floats[i].value));
    return text.failed ? NULL : text.bytes;
}

const char *mote_gpu_crowd_allows(arena *memory, const nav_grid *map, gpu_array words,
                                  const gpu_array *P, gpu_array groups) {
    string_builder text = {.memory = memory};
    mote_string_line(&text, "#define WALL_HERE %du", WALL_HERE);
    mote_string_line(&text, "#include \"crowd_cells.glsl\"");
    mote_string_line(&text, "bool allows(uint row) {");
    mote_string_line(&text, "uint grid = 0x%xu;", words + (uint32_t)cell_index(map, 0, 0));
    if (groups != GPU_NO_ARRAY)
        mote_string_line(&text, "grid += uint(clamp(int(load(0x%xu, row)), 0, %d) * %d);", groups,
                         map->group_count - 1, map->size);

    mote_string_line(&text, "vec2 position = vec2(load_float(0x%xu, row), load_float(0x%xu, row));",
                     P[0], P[1]);
    mote_string_line(
        &text, "return is_free_in(grid, ivec2(%d, %d), %d, uintBitsToFloat(0x%xu), position);",
        map->width, map->height, map->stride, bits_of_float(map->per_cell));
    mote_string_line(&text, "}");
    return text.failed ? NULL : text.bytes;
}
