// The camera that the renderers and mote/drawing.h take.
#ifndef MOTE_CAMERA_H
#define MOTE_CAMERA_H

#include "mote/math/vec3.h"

typedef enum mote_projection {
    MOTE_PROJECTION_PERSPECTIVE,
    MOTE_PROJECTION_ORTHOGRAPHIC,
} mote_projection;

// Both projections see only what is in front of `position`.
//
// Unlike other descriptors, this struct never grows, because mote_geometry and
// mote_gl_renderer_info embed it. New camera settings will go in a larger struct whose first field
// is a mote_camera, with `size` covering the whole; every function that takes a camera will accept
// either. A camera that the library returns is always a plain mote_camera, so copying it is safe,
// and the structs that embed one will get the new settings at their ends.
typedef struct mote_camera {
    size_t size;
    mote_vec3 position;
    mote_vec3 target; // the point at the centre of the picture
    mote_vec3 up;
    mote_projection projection;
    float fov;      // perspective: the full vertical field of view, in degrees
    float height;   // orthographic: the height of the view, in metres
    float aperture; // the lens diameter in metres; 0 for no depth of field
    float focus;    // the distance in focus, in metres; 0 focuses on `target`
} mote_camera;

MOTE_API void mote_camera_init(mote_camera *camera, size_t size);

static inline mote_camera mote_camera_defaults(void) {
    mote_camera camera;
    mote_camera_init(&camera, sizeof camera);
    return camera;
}

#endif
