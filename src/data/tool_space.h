// The axes and units of the tools that points, meshes and fields come from and go to.
#pragma once

#include "mote/export.h"
#include "mote/math/axes.h"

typedef struct tool_space {
    mote_axes axes;
    float scale; // its units in a metre
    bool mirror_y;
} tool_space;

// In the order of mote_tool.
static const char *const tool_names[] = {"none", "blender", "houdini", "unity", "unreal", NULL};

static inline tool_space tool_space_of(mote_tool tool) {
    static const tool_space spaces[] = {
        [MOTE_TOOL_NONE] = {MOTE_AXES_OPENGL, 1, false},
        [MOTE_TOOL_BLENDER] = {MOTE_AXES_BLENDER, 1, false},
        [MOTE_TOOL_HOUDINI] = {MOTE_AXES_OPENGL, 1, false},
        [MOTE_TOOL_UNITY] = {MOTE_AXES_UNITY, 1, false},
        [MOTE_TOOL_UNREAL] = {MOTE_AXES_UNREAL, 100, false},
    };
    return spaces[tool];
}
