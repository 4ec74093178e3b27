// The colours of an OBJ's materials, from the MTL files that it names.
#pragma once

#include "io/mesh/builder.h"

typedef struct obj_material {
    const char *name;
    int order; // in which they were defined
    float color[3];
} obj_material;

typedef struct material_library {
    mesh_reader *reader;
    LIST(const char *) files; // that have been looked for
    LIST(obj_material) materials;
    mote_error first_missing;
    bool has_warned;
} material_library;

// Reads the files of a `mtllib` statement. One that is missing is no error.
bool mote_read_materials(material_library *library, span names);

// Call this after the last of them. It warns if any was missing.
void mote_finish_materials(material_library *library);

// NULL if there is none, with a warning the first time. It may cut a comment off `name`.
const obj_material *mote_find_material(material_library *library, char *name);
