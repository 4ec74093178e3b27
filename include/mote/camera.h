// Where a picture is taken from.
#ifndef MOTE_CAMERA_H
#define MOTE_CAMERA_H

#include "mote/math/vec3.h"

typedef enum mote_projection {
    MOTE_PROJECTION_PERSPECTIVE,
    MOTE_PROJECTION_ORTHOGRAPHIC,
} mote_projection;

// Either projection sees only what is in front of `position`.
typedef struct mote_camera {
    size_t size;
    mote_vec3 position;
    mote_vec3 target; // at the centre of the picture
    mote_vec3 up;
    mote_projection projection;
    float fov;      // perspective: the whole vertical angle, in degrees
    float height;   // orthographic: from the bottom of the picture to its top, in metres
    float aperture; // the lens's diameter in metres; 0 keeps all depths sharp
    float focus;    // the depth that is sharp; 0 for the target's
} mote_camera;

static inline mote_camera mote_camera_defaults(void) {
    mote_camera camera = {
        sizeof camera, {0, 0, 10}, {0, 0, 0}, {0, 1, 0}, MOTE_PROJECTION_PERSPECTIVE, 35, 10, 0, 0};
    return camera;
}

#endif
