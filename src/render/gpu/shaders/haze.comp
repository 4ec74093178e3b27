// Runs the haze's tasks over its own table, as render/lighting/haze_fill.c does.
#include "parts/light_uniforms.glsl"
#include "haze_task.glsl"
#include "parts/light_sources.glsl"
#include "haze_cells.glsl"

void main() {
    int index = int(thread_index());
    if (which == HAZE_TOTAL) {
        if (index >= group * MOMENT_WORDS && index < (1 + lamp_count) * MOMENT_WORDS)
            totalMoment(0, index);
    } else if (which == HAZE_FIT) {
        if (index == 0)
            fitHaze(0, group, lamp_count);
    } else if (index < int(hazeAt(0, HAZE_CELLS))) {
        ivec3 counts = ivec3(hazeVector(0, HAZE_COUNTS));
        runCellTask(0, 0, which, shading, lamp_count, lights_smoke != 0, index % counts.x, index / counts.x % counts.y,
                    index / (counts.x * counts.y));
    }
}
