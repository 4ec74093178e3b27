// The automatic camera, range, extinction and glow of grids' images and volumes.
#include "render/camera/grid_view.h"

#include "data/grid.h"
#include "render/geometry/grid_layers.h"
#include "sim/sim.h"

// An image's range leaves out values that are further than this from the mean.
#define DEVIATIONS 4

#define OPTICAL_DEPTH 9 // across a cube with a cloud's amount and typical value
#define EMITTED_LIGHT 6 // from the hottest parts, through their own smoke

// The top of the emission's range, over the value at which most is emitted.
#define HEADROOM 1.7

bool mote_needs_grid_meter(const render_layer *layer) {
    const grid_style *style = layer->grid;
    if (!style || !style->is_volume)
        return style && !style->has_range && !style->shows_colors;
    return (style->attribute && style->extinction < 0) ||
           (style->emission && (!style->has_range || style->glow < 0));
}

static void add_value(value_moments *moments, float value) {
    moments->low = moments->count > 0 ? MIN(moments->low, value) : value;
    moments->high = moments->count > 0 ? MAX(moments->high, value) : value;
    moments->count++;
    moments->sum += value;
    moments->squares += (double)value * value;
    moments->cubes += (double)value * value * value;
}

static void add_cells(value_moments *moments, const grid_style *style, const system_state *state,
                      const char *name, int components) {
    if (!name)
        return;

    const mote_grid_info *grid = state->system->info.grid;
    void *const *columns = state->columns + find_column(state->system, name);
    const int strides[3] = {1, grid->cells[0], grid->cells[0] * grid->cells[1]};
    for (int row = 0; row < cell_count(grid); row++) {
        float value = ((const float *)columns[0])[row];
        double squares = 0;
        for (int k = 0; components > 1 && k < components; k++)
            squares += (double)((const float *)columns[k])[row] * ((const float *)columns[k])[row];

        if (style->is_volume)
            add_value(moments, MAX(value, 0));
        else if (row / strides[style->axis] % grid->cells[style->axis] == style->slice)
            add_value(moments, components > 1 ? (float)MIN(sqrt(squares), 1e30) : value);
    }
}

void mote_meter_grid(grid_meter *meter, const render_layer *layer, const mote_sim *sim) {
    const grid_style *style = layer->grid;
    const system_state *state = &sim->systems[layer->system];
    if (!mote_needs_grid_meter(layer))
        return;

    add_cells(&meter->shown, style, state, style->attribute, style->components);
    add_cells(&meter->emitted, style, state, style->emission, 1);
}

// Of the cube that the cloud would fill, if it had its typical value throughout.
static double cloud_width(const value_moments *cloud, const mote_grid_info *grid) {
    float share =
        cloud->squares > 0 ? (float)(cloud->sum * cloud->sum / (cloud->squares * cloud->count)) : 1;
    double width = mote_pow(share, 1.0f / 3);
    for (int k = 0; k < 3; k++)
        width *= mote_pow(grid->size[k], 1.0f / 3);
    return width;
}

static float bounded(double value) {
    return (float)MAX(MIN(value, 1e12), 1e-12);
}

static void choose_image_range(const value_moments *values, float range[2]) {
    double mean = values->sum / values->count;
    double spread = DEVIATIONS * sqrt(MAX(values->squares / values->count - mean * mean, 0));
    float low = (float)MAX(values->low, mean - spread),
          high = (float)MIN(values->high, mean + spread);
    if (high - low > 1e-30f) {
        range[0] = low;
        range[1] = high;
    }
}

void mote_expose_grid(const grid_meter *meter, const mote_effect *effect, render_layer *layer) {
    const grid_style *style = layer->grid;
    const mote_grid_info *grid = effect->systems[layer->system].info.grid;
    const value_moments *density = &meter->shown, *heat = &meter->emitted;
    memcpy(layer->range, style->range, sizeof layer->range);
    if (!style->has_range && !style->is_volume && meter->shown.count > 0)
        choose_image_range(&meter->shown, layer->range);
    if (!style->has_range && heat->squares > 0)
        layer->range[1] = bounded(MIN(HEADROOM * heat->cubes / heat->squares, heat->high));

    double typical = density->squares > 0 ? density->squares / density->sum : 1;
    layer->extinction = style->extinction >= 0
                            ? style->extinction
                            : bounded(OPTICAL_DEPTH / (typical * cloud_width(density, grid)));

    double thick = density->squares > 0 ? layer->extinction * density->cubes / density->squares : 0;
    layer->glow = style->glow >= 0 ? style->glow
                                   : bounded(EMITTED_LIGHT * (2 / cloud_width(heat, grid) + thick));
}

// Faces the first image, from the side on which its axis is positive.
static void face_image(const mote_vec3 place[3], int axis, mote_camera *camera) {
    mote_vec3 normal = mote_vec3_normalize(mote_vec3_cross(place[1], place[2]));
    camera->target = place[0];
    camera->position = mote_vec3_add_scaled(place[0], normal, axis == 2 ? 1 : -1);
    if (fabsf(mote_vec3_dot(normal, mote_vec3_normalize(camera->up))) > 0.9f)
        camera->up = mote_vec3_scale(mote_vec3_normalize(place[2]), axis == 1 ? -1 : 1);
}

bool mote_frame_images(const mote_sim *sim, float aspect, render_settings *settings) {
    const camera_style *style = &sim->effect->style.camera;
    mote_camera camera = settings->camera;
    mote_vec3 low = {INFINITY, INFINITY, INFINITY}, high = mote_vec3_negate(low);
    view eye = {0};

    for (int i = 0; i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        if (layer->grid && layer->grid->is_volume)
            return false;
        if (!layer->grid)
            continue;

        mote_vec3 place[3];
        mote_place_image(layer, sim, place);
        if (eye.zoom == 0) {
            face_image(place, layer->grid->axis, &camera);
            eye = view_of(&camera);
            eye.position = camera.target;
        }
        for (int k = 0; k < 4; k++) {
            mote_vec3 corner = mote_vec3_add_scaled(place[0], place[1], k % 2 ? 1 : -1);
            corner = view_point(&eye, mote_vec3_add_scaled(corner, place[2], k / 2 ? 1 : -1));
            low = mote_vec3_min(low, corner);
            high = mote_vec3_max(high, corner);
        }
    }
    if (eye.zoom == 0)
        return false;

    mote_vec3 middle = mote_vec3_lerp(low, high, 0.5f);
    float height = MAX(high.y - low.y, (high.x - low.x) / aspect);
    camera.target = mote_vec3_add_scaled(mote_vec3_add_scaled(eye.position, eye.right, middle.x),
                                         eye.up, middle.y);
    if (style->height == 0)
        camera.height = height;
    if (style->fov == 0 && style->aperture == 0)
        camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;

    bool is_flat = camera.projection == MOTE_PROJECTION_ORTHOGRAPHIC;
    camera.position = mote_vec3_add_scaled(camera.target, eye.forward,
                                           low.z - height * (is_flat ? 10 : eye.zoom));
    settings->camera = camera;
    return true;
}
