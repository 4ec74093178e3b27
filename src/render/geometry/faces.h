// Turns what is translucent of a solid into faces: lit, triangular cards, which sort with all
// others.
#pragma once

#include "render/geometry/solids.h"
#include "render/lighting/lighting.h"

// Slots for faces. `count` goes on past `room`, to tell how many are needed.
typedef struct face_list {
    mote_card *cards;
    float *depths;
    uint32_t *ranks;
    int texture; // of one white texel
    int room;
    int64_t count;
} face_list;

// Follows mote_update_solid, and leaves the solid with only its opaque instances.
void mote_split_off_faces(face_list *faces, solids *set, int solid, const mote_sim *sim,
                          const frame_camera *lens, const lighting *lights);
