// The scenes of examples/, which the build embeds for `mote new`.
#pragma once

#include <stddef.h>

typedef struct scene_template {
    const char *name; // "examples/NAME.yaml"
    const char *text;
    size_t length;
} scene_template;

// Ends with a zeroed entry.
extern const scene_template scene_templates[];
extern const scene_template scene_schema[]; // schema.json, alone
