// Decodes a mesh that Draco has compressed. The library is C++, and this is its face to C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_attribute {
    uint32_t id; // as the glTF names it
    int width;
    bool are_floats; // or else int32_t
    void *values;
} draco_attribute;

typedef struct draco_mesh {
    // Set these. The first returns NULL if memory runs out.
    void *(*allocate)(void *user, size_t count, size_t size);
    void *user;

    uint32_t point_count, index_count, attribute_count;
    uint32_t *indices;
    draco_attribute *attributes;
    char fault[128]; // after a failure; empty if it was `allocate` that failed
} draco_mesh;

bool mote_decode_draco(const char *bytes, size_t size, draco_mesh *mesh);

#ifdef __cplusplus
}
#endif
