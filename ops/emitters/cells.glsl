/// Emits from a grid's cells, in proportion to an attribute such as a density.
/// @lists emit
/// @tables cells
/// @key grid name The grid's system.
/// @key attribute name The grid's attribute, a float. It is `density` if left out.

/// A cell's share of the births goes by how far its value is above this.
uniform float threshold = 0.0;

#include "parts/emitter.glsl"

/// @result
uniform sampler3D weights;

// A grid changes in every step, so no table of it is kept. Each birth draws one of some cells by their
// weights instead (Talbot, "Importance Resampling for Global Illumination", 2005). It looks on until
// no single cell has much of the total. Steps of the golden ratio spread the cells evenly.
const int LEAST_CELLS = 256, MOST_CELLS = 8192;
const float ENOUGH = 12.0;

int chooseRow(int count) {
    int chosen = -1;
    float total = 0.0, highest = 0.0, limit = 0.0;
    uint place = uint(random() * 16777216.0) << 8;
    bool seesAll = count <= LEAST_CELLS;

    for (int i = 0; seesAll ? i < count : i < LEAST_CELLS || (i < MOST_CELLS && total <= ENOUGH * highest); i++) {
        place += 2654435769u;
        uint scaled, fraction;
        umulExtended(place, uint(count), scaled, fraction);
        int row = seesAll ? i : int(scaled);

        float weight = max(_texel(weights, row).x - threshold, 0.0);
        total += weight;
        highest = max(highest, weight);

        // A choice lasts until the total has grown by a random factor.
        if (total > limit) {
            chosen = row;
            limit = total / (1.0 - random());
        }
    }
    return chosen;
}

void main() {
    ivec3 cells = _size(weights);
    int row = chooseRow(cells.x * cells.y * cells.z);
    if (row < 0)
        kill();

    mat2x3 bounds = _bounds(weights);
    vec3 within = vec3(random(), random(), cells.z > 1 ? random() : 0.5);
    P = position + mix(bounds[0], bounds[1], (vec3(_cellOf(max(row, 0), cells)) + within) / vec3(cells));
    launch();
}
