// Tests whether a position on the map is free, for a crowd's shaders and its emitters' passes.

bool is_finite(vec2 v) {
    return is_finite(v.x) && is_finite(v.y);
}

// `grid` is a group's words, from the map's first cell on.
bool is_free_in(uint grid, ivec2 sides, int row_words, float cells_per_metre, vec2 position) {
    precise vec2 point = position * cells_per_metre;
    if (!is_finite(point) || any(lessThan(point, vec2(0.0))) ||
        any(greaterThanEqual(point, vec2(sides))))
        return false;
    return (load(grid, uint(int(point.y) * row_words + int(point.x))) & WALL_HERE) == 0u;
}
