// Keeps discs out of walls, as solvers/crowd/motion/walls.h and mote_nav_grid_nearest_free do.
#include "crowd.glsl"

vec2 shorten(vec2 v, float most) {
    return v * min(ratio(most, length(v)), 1.0);
}

bool has_corner(uint word, bool east, bool south) {
    return (word & (south ? WALL_SOUTH_WEST : WALL_NORTH_WEST) << uint(east)) != 0u;
}

bool is_by_corner(uint word) {
    for (int i = 0; i < 4; i++) {
        bool east = i % 2 == 1, south = i >= 2;
        uint sides = (east ? WALL_EAST : WALL_WEST) | (south ? WALL_SOUTH : WALL_NORTH);
        if (has_corner(word, east, south) != ((word & sides) != 0u))
            return true;
    }
    return false;
}

// The shortest move that takes a disc of radius `skin` clear of walls, in cells.
vec2 clear_of_walls(vec2 within, uint word, float skin) {
    bool east = within.x > 0.5;
    bool south = within.y > 0.5;

    // Mirrored so that the nearest corner is the origin, and the cell lies on its positive side.
    precise vec2 gap = 0.5 - abs(within - 0.5);
    vec2 clear = gap;
    if ((word & (east ? WALL_EAST : WALL_WEST)) != 0u)
        clear.x = max(gap.x, skin);
    if ((word & (south ? WALL_SOUTH : WALL_NORTH)) != 0u)
        clear.y = max(gap.y, skin);

    vec2 away = max(clear, 1e-4);
    if (has_corner(word, east, south) && length(away) < skin)
        clear = mix(away * (skin / length(away)), clear, lessThan(clear, min(clear.yx, 0.0)));
    return (clear - gap) * vec2(east ? -1.0 : 1.0, south ? -1.0 : 1.0);
}

// Bends a heading that would take the agent into the wall diagonally ahead.
vec2 swerve(vec2 heading, vec2 within, uint word, float skin) {
    bool level = abs(heading.y) <= abs(heading.x);
    bool east = level ? heading.x > 0.0 : within.x > 0.5;
    bool south = level ? within.y > 0.5 : heading.y > 0.0;

    float aside = (level ? within.y : within.x) - 0.5;
    float overlap = abs(aside) - max(0.4 - skin, 0.0);
    if (!has_corner(word, east, south) || overlap <= 0.0)
        return heading;

    float pace = length(heading);
    float turn = overlap * -4.0 * pace * sign(aside);
    return shorten(heading + (level ? vec2(0.0, turn) : vec2(turn, 0.0)), pace);
}

// Searches square rings outward, until no further ring can hold a nearer cell.
vec2 nearest_free(int group, vec2 position) {
    float skin = group_param(group, PARAM_SKIN);
    vec2 start = clamp(position / cell_size, vec2(0.0), vec2(width, height));
    ivec2 home = ivec2(start);
    vec2 nearest = start;
    float least = float(width + height);

    int ring = 0;
    for (; float(ring - 1) < least; ring++) {
        for (int row = max(home.y - ring, 0); row <= min(home.y + ring, height - 1); row++) {
            int hop = abs(row - home.y) == ring ? 1 : 2 * ring;
            for (int column = home.x - ring; column <= home.x + ring; column += hop) {
                if (column < 0 || column >= width ||
                    (word_at(group, origin + row * stride + column) & WALL_HERE) != 0u)
                    continue;

                vec2 candidate =
                    vec2(column, row) + clamp(start - vec2(column, row), skin, 1.0 - skin);
                if (distance(candidate, start) < least) {
                    least = distance(candidate, start);
                    nearest = candidate;
                }
            }
        }
    }

    if (float(ring - 1) < least)
        atomic_or(cut_short, 0u, 1u);
    return nearest * cell_size;
}

// Moves an agent that is in a wall or off the map to the nearest free cell, and counts it.
vec2 relocate(int group, vec2 position) {
    uint grid = words + uint(group * grid_size + origin);
    if (is_free_in(grid, ivec2(width, height), stride, per_cell, position) ||
        group_param(group, PARAM_FREE_CELLS) == 0.0)
        return position;

    atomic_add_long(relocated, uvec2(1u, 0u));
    return nearest_free(group, position);
}
