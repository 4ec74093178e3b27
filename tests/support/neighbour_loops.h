// A scene that loops over neighbours in every way, and whose results do not depend on their order.
#pragma once

#include "support/scenes.h"

// Each defines EACH(other, input, radius).
#define BY_SEARCH "for (uint other : neighbours(input, radius))"
#define BY_BRUTE_FORCE                                                 \
    "for (uint other = 0u; other < TDInputNumPoints(input); other++) " \
    "if ((input > 0 || other != TDIndex()) && "                        \
    "dot(TDIn_P(input, other) - TDIn_P(), TDIn_P(input, other) - TDIn_P()) < (radius) * (radius))"

// Positions come from whole numbers, so that they have the same bits on a GPU.
#define SCATTERED                                                                    \
    "    init: [kernel: {name: scatter, code: 'void main() { uvec3 h = (id + 1u) * " \
    "uvec3(2654435761u, "                                                            \
    "2246822519u, 3266489917u); h *= h >> 15 | 1u; P = vec3(h >> 24) * 0.03125 - 4.0; }'}]\n"

// With births, deaths, a changing radius, jumps, a call, and reads of rows that are no neighbours.
static inline const char *loops_over_neighbours(const char *each, int count) {
    return scene_text(
        "mote: 1\nsystems:\n"
        "  - name: posts\n"
        "    emit: [point: {count: 90}]\n" SCATTERED "  - name: s\n"
        "    attributes: {sum: uint, nearest: uint, few: int, posts: uint, step: float}\n"
        "    capacity: 30000\n"
        "    emit: [point: {count: %d, rate: 3840}]\n" SCATTERED "    update:\n"
        "      - kernel:\n"
        "          passes: 2\n"
        "          code: |\n"
        "            #define EACH(other, input, radius) %s\n"
        "            bool has_three(float reach) {\n"
        "                int found = 0;\n"
        "                EACH(other, 0, reach) { if (++found == 3) return true; }\n"
        "                return false;\n"
        "            }\n"
        "            void main() {\n"
        "                float reach = time < 0.02 ? 0.75 : 1.0;\n"
        "                uint lowest = TDIndex();\n"
        "                EACH(other, 0, reach) {\n"
        "                    if (TDIn_id(0, other) %% 3u == 0u) continue;\n"
        "                    sum += TDIn_sum(0, other) + TDIn_id(0, other / 2u);\n"
        "                    lowest = min(lowest, other);\n"
        "                    for (uint k = 0u; k < other %% 4u; k++) sum += k;\n"
        "                }\n"
        "                nearest = TDIn_id(0, lowest);\n"
        "                few += int(has_three(0.5));\n"
        "                step = dt;\n"
        "                if (sum %% 61u == 7u) kill();\n"
        "            }\n"
        "      - kernel:\n"
        "          name: other\n"
        "          inputs: [posts]\n"
        "          code: |\n"
        "            #define EACH(other, input, radius) %s\n"
        "            void main() {\n"
        "                for (uint round = 0u; round < id %% 3u; round++) {\n"
        "                    int seen = 0;\n"
        "                    EACH(other, 1, 2.0) { if (++seen == 4) break; }\n"
        "                    few += 16 * seen;\n"
        "                }\n"
        "                EACH(other, 1, 1.5)\n"
        "                    if (perlinNoise(TDIn_P(1, other), 1u) < 9.0) posts += TDIn_id(1, "
        "other);\n"
        "            }\n",
        count, each, each);
}
