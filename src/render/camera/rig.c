// Animates the camera: keyframes, orbiting its target, and following a system.
#include "render/camera/rig.h"

#include "render/point_set.h"
#include "render/style_values.h"

void mote_move_camera(const mote_sim *sim, double time, float before, mote_camera *camera) {
    camera_style style = sim->effect->style.camera;
    mote_apply_style_values(&style.values, sim, time, before, &style);

    // Framing may have replaced the scene's own `up`.
    bool has_new_up =
        mote_vec3_distance(vec3_of(style.up), vec3_of(sim->effect->style.camera.up)) > 0;
    camera->position = style.has_position ? vec3_of(style.position) : camera->position;
    camera->target = style.has_target ? vec3_of(style.target) : camera->target;
    camera->up = has_new_up || is_animated(&style.values, offsetof(camera_style, up))
                     ? vec3_of(style.up)
                     : camera->up;
    camera->fov = style.fov > 0 ? style.fov : camera->fov;
    camera->height = style.height > 0 ? style.height : camera->height;
    camera->focus = style.focus > 0 ? style.focus : camera->focus;
    camera->aperture = style.aperture;
}

static float mean_of(const float *column, int count) {
    double sum = 0;
    for (int row = 0; row < count; row++)
        sum += column[row];
    return count > 0 ? (float)(sum / count) : 0;
}

static mote_vec3 mean_vector(const float *const columns[3], int count) {
    return mote_vec3_make(mean_of(columns[0], count), mean_of(columns[1], count),
                          mean_of(columns[2], count));
}

anchor mote_find_anchor(const mote_sim *sim) {
    int system = sim->effect->style.camera.followed;
    if (system < 0)
        return (anchor){0};

    point_set points = mote_layer_points(&(render_layer){.system = system}, sim);
    return (anchor){mean_vector(points.sprites.position, points.sprites.count),
                    to_world(&points, mean_vector(points.velocity, points.sprites.count))};
}

double mote_orbit_angle(const mote_effect *effect, double time) {
    double speed = effect->style.camera.orbit, period = loop_seconds(effect);
    if (period == 0)
        return speed * time;

    double turns = round(speed * period / 360);
    float phase = (float)(scene_time(effect, time) / period);
    return turns != 0 ? 360 * turns * time / period
                      : speed * period / (2 * MOTE_PI) * (1 - mote_cos(2 * MOTE_PI * phase));
}

mote_camera mote_rig_camera(const render_settings *settings, const mote_sim *sim, anchor from,
                            float before) {
    const camera_style *style = &sim->effect->style.camera;
    double time = shown_time(sim) - before;
    mote_camera camera = settings->camera;
    mote_move_camera(sim, shown_time(sim), before, &camera);

    if (style->orbit != 0) {
        float angle = mote_radians((float)fmod(mote_orbit_angle(sim->effect, time), 360));
        mote_vec3 arm = mote_quat_rotate(mote_quat_from_axis_angle(camera.up, angle),
                                         mote_vec3_sub(camera.position, camera.target));
        camera.position = mote_vec3_add(camera.target, arm);
    }

    mote_vec3 origin = mote_vec3_add_scaled(from.position, from.velocity, -before);
    camera.position = mote_vec3_add(camera.position, origin);
    camera.target = mote_vec3_add(camera.target, origin);
    return camera;
}

static bool is_finite(mote_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool is_zero(mote_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// What is wrong with the camera, or NULL.
static const char *camera_error(const mote_camera *camera) {
    if (!is_finite(camera->position) || !is_finite(camera->target) || !is_finite(camera->up))
        return "position, target and up must be finite";
    if (is_zero(mote_vec3_sub(camera->target, camera->position)))
        return "target is its own position";
    if (is_zero(camera->up))
        return "up gives no direction";
    if (!(camera->aperture >= 0 && camera->focus >= 0 &&
          isfinite(camera->aperture + camera->focus)))
        return "aperture and focus must be finite and not negative";

    if (camera->projection == MOTE_PROJECTION_PERSPECTIVE)
        return camera->fov > 0 && camera->fov < 180 ? NULL
                                                    : "fov must be between 0 and 180 degrees";
    if (camera->projection == MOTE_PROJECTION_ORTHOGRAPHIC)
        return camera->height > 0 && isfinite(camera->height) ? NULL
                                                              : "height must be finite and above 0";
    return "projection is neither perspective nor orthographic";
}

static const mote_camera default_camera = {
    .size = sizeof(mote_camera),
    .position = {0, 0, 10},
    .up = {0, 1, 0},
    .projection = MOTE_PROJECTION_PERSPECTIVE,
    .fov = 35,
    .height = 10,
};

void mote_camera_init(mote_camera *camera, size_t size) {
    write_desc(camera, size, &default_camera);
}

bool mote_read_camera(mote_camera *ours, const mote_camera *theirs, mote_error *error) {
    mote_camera resolved = default_camera;
    if (!mote_read_desc(&resolved, theirs, error))
        return false;

    const char *fault = camera_error(&resolved);
    if (fault)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the camera's %s", fault);

    *ours = resolved;
    return true;
}
