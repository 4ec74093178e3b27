// Moves newly spawned agents out of walls, pushes their discs clear, and sizes them by their group.
#include "crowd_walls.glsl"

void main() {
    uint row;
    if (!thread_row(rows, row))
        return;

    int group = group_of(row);
    if (scales != NO_ARRAY) {
        float growth = group_param(group, PARAM_RADIUS) / group_param(0, PARAM_RADIUS);
        store_float(scales, row, load_float(scales, row) * growth);
    }

    vec2 position = load_vec2(P, row);
    if (!is_finite(position))
        return;

    position = relocate(group, position);
    cell_location at = locate(position);
    vec2 ease = clear_of_walls(at.within, word_at(group, at.cell), group_param(group, PARAM_SKIN));
    store_vec2(P, row, position + ease * cell_size);
}
