// The steps that draw the `liquid` layers.
#include "render/liquid.h"

#include "render/canvas.h"
#include "render/point_set.h"

#define BODY_ROWS 240 // or more: the body is smooth, and its splats are wide

// The longest stride of smoothing is at most this share of the picture's height.
#define LONGEST_STRIDE 0.1f

#define LONGEST_RIPPLE 9.0f // spacings

// Each is the uniforms of the pass of its name.

typedef struct smooth_arguments {
    liquid_view eye;
    int32_t stride;
} smooth_arguments;

#define WAVES 6

typedef struct ripple_arguments {
    liquid_view eye;
    mote_vec3 vectors[WAVES];
    float phases[WAVES];
} ripple_arguments;

typedef struct shade_arguments {
    light_uniforms lights;
    ripple_arguments ripples;
    mote_vec3 background;
    float clarity, middle_depth, body_scale, gain, exposure;
    int32_t is_transparent, has_backdrop, has_curve, has_layers;
} shade_arguments;

static int body_divisor(int height) {
    return MAX(height / BODY_ROWS, 1);
}

liquid_shape mote_liquid_shape(const mote_drawing *drawing, liquid_image image, int width,
                               int height) {
    int divisor = body_divisor(height);
    if (image == LIQUID_BODY || image == LIQUID_FOAM)
        return (liquid_shape){DIVIDE_UP(width, divisor), DIVIDE_UP(height, divisor),
                              image == LIQUID_BODY ? 4 : 2, true};
    if (image == LIQUID_WHOLE_MATTER && !separates_matter(drawing))
        return (liquid_shape){1, 1, 1, false};

    int channels = image <= LIQUID_SMOOTH         ? 3
                   : image == LIQUID_SPRAY        ? 2
                   : image == LIQUID_FRONT_DEPTHS ? 1
                                                  : 4;
    return (liquid_shape){width, height, channels, image == LIQUID_SPRAY};
}

image_pass_desc mote_liquid_pass(const mote_drawing *drawing, liquid_pass which) {
    const image_pass_desc passes[] = {
        [LIQUID_PASS_SMOOTH] = {"parts/liquid_smooth.glsl", sizeof(smooth_arguments), NULL},
        [LIQUID_PASS_NORMALS] = {"parts/liquid_normals.glsl", sizeof(ripple_arguments), NULL},
        [LIQUID_PASS_FRONT_DEPTHS] = {"parts/liquid_layers.glsl", 0, "#define FRONT_DEPTHS"},
        [LIQUID_PASS_COPY] = {"parts/liquid_layers.glsl", 0, NULL},
        [LIQUID_PASS_BEHIND] = {"parts/liquid_layers.glsl", 0, "#define BEHIND"},
        [LIQUID_PASS_SHADE] = {"parts/liquid_shade.glsl", sizeof(shade_arguments),
                               drawing->lights.definitions}};
    return passes[which];
}

#define RUN(canvas, which, target, arguments, ...) \
    (canvas)->run(canvas, which, target, arguments, (liquid_image[LIQUID_MAX_INPUTS]){__VA_ARGS__})

// For an image with one pixel to every `divisor` of the picture's.
static liquid_view view_of_canvas(const liquid_canvas *canvas, int divisor, float spacing) {
    const frame_camera *lens = &canvas->drawing->lens;
    float share = 1 / (float)divisor;
    return (liquid_view){
        {((float)canvas->width * share - 1) / 2, ((float)canvas->height * share - 1) / 2},
        lens->pixels_per_metre * share,
        lens->eye.perspective,
        spacing * sim_scale(canvas->sim).y};
}

static void choose_columns(splat_job *job, const particle_system *system) {
    static const char *const names[LIQUID_SPLATS][5] = {
        {"pscale", "density", "vel.x", "vel.y", "vel.z"},
        {"pscale", "Cd.r", "Cd.g", "Cd.b"},
        {"foam", "density", "vel.x", "vel.y", "vel.z"},
        {"pscale", "density", "vel.x", "vel.y", "vel.z"}};
    for (int i = 0; i < 5; i++) {
        const char *name = names[job->kind][i];
        bool is_stored = name && find_column(system, name) != NO_COLUMN;
        job->columns[3 + i] = is_stored ? name : NULL;
        *(i > 0 ? &job->arguments.has_extras[i - 1] : &job->arguments.has_scale) = is_stored;
    }
}

int mote_splat_columns(const mote_sim *sim, const splat_job *job,
                       const float *columns[SPLAT_COLUMNS]) {
    const mote_points *points = mote_sim_points(sim, job->system);
    const float *positions[3] = {points->x, points->y, points->z};
    for (int i = 0; i < SPLAT_COLUMNS; i++)
        columns[i] =
            i < 3 ? positions[i] : mote_sim_display_column(sim, job->system, job->columns[i]);
    return points->count;
}

static void splat_layer(liquid_canvas *canvas, const render_layer *layer, bool is_first) {
    static const liquid_image targets[] = {LIQUID_ROUGH, LIQUID_BODY, LIQUID_FOAM, LIQUID_SPRAY};
    const view *eye = &canvas->drawing->lens.eye;
    const particle_system *system = &canvas->sim->effect->systems[layer->system];

    for (liquid_splat kind = 0; kind < LIQUID_SPLATS; kind++) {
        int divisor = kind == SPLAT_BODY || kind == SPLAT_FOAM ? body_divisor(canvas->height) : 1;
        splat_job job = {kind, targets[kind], is_first, system->info.name,
                         .arguments = {view_of_canvas(canvas, divisor, layer->size), eye->position,
                                       eye->right, eye->up, eye->forward, vec3_of(layer->tint),
                                       layer->style->clarity, layer->style->foam,
                                       layer->style->ripples, eye->focus, .has_scale = 0}};
        choose_columns(&job, system);
        canvas->splat(canvas, &job);
    }
}

// Strides of ... 12, 8, 6, 4, 3, 2, 1 and 1 pixels.
static int stride_of(int round) {
    return round < 2 ? 1 : (2 + round % 2) << (round / 2 - 1);
}

// Each wave moves as one of its length does on deep water, at half the speed.
static ripple_arguments make_ripples(const liquid_canvas *canvas, liquid_view picture) {
    static const mote_vec3 directions[WAVES] = {{0.85f, 0.35f, 0.39f},   {-0.33f, 0.45f, 0.83f},
                                                {0.48f, -0.62f, -0.62f}, {-0.91f, -0.3f, 0.29f},
                                                {0.1f, 0.55f, -0.83f},   {0.6f, -0.5f, 0.62f}};
    const view *eye = &canvas->drawing->lens.eye;
    ripple_arguments ripples = {.eye = picture};
    float frequency = 2 * MOTE_PI / MAX(LONGEST_RIPPLE * picture.spacing, 1e-12f);
    for (int i = 0; i < WAVES; i++, frequency *= 1.27f) {
        mote_vec3 vector = mote_vec3_scale(directions[i], frequency);
        double phase = mote_vec3_dot(vector, eye->position) +
                       0.5 * sqrtf(9.8f * frequency) * shown_time(canvas->sim);
        ripples.vectors[i] = view_vector(eye, vector);
        ripples.phases[i] = (float)fmod(phase, 2 * MOTE_PI);
    }
    return ripples;
}

static void make_surface(liquid_canvas *canvas, const ripple_arguments *ripples) {
    int rounds = 2;
    while ((float)stride_of(rounds) <= LONGEST_STRIDE * (float)canvas->height)
        rounds++;

    liquid_image from = LIQUID_ROUGH;
    for (int round = rounds - 1; round >= 0; round--) {
        liquid_image to = from == LIQUID_ROUGH ? LIQUID_SMOOTH : LIQUID_ROUGH;
        RUN(canvas, LIQUID_PASS_SMOOTH, to, (&(smooth_arguments){ripples->eye, stride_of(round)}),
            from);
        from = to;
    }
    RUN(canvas, LIQUID_PASS_NORMALS, LIQUID_SURFACE, ripples, from);
}

// Sprites may lie on either side of the surface. Those in front are drawn a second time, alone, and
// their difference from the whole picture is what lies behind.
static void compose(liquid_canvas *canvas, shade_arguments arguments) {
    bool has_matter = separates_matter(canvas->drawing);
    for (int i = 0; i <= has_matter; i++)
        RUN(canvas, LIQUID_PASS_COPY, LIQUID_WHOLE_LIGHT + i, NULL, LIQUID_LIGHT + i);
    RUN(canvas, LIQUID_PASS_FRONT_DEPTHS, LIQUID_FRONT_DEPTHS, NULL, LIQUID_SURFACE,
        LIQUID_SOLID_DEPTHS);
    canvas->draw_front(canvas);

    for (int i = has_matter; i >= 0; i--) {
        arguments.gain = i == has_matter ? canvas->gain : 0;
        RUN(canvas, LIQUID_PASS_BEHIND, LIQUID_BEHIND, NULL, LIQUID_WHOLE_LIGHT + i,
            LIQUID_LIGHT + i);
        RUN(canvas, LIQUID_PASS_SHADE, LIQUID_LIGHT + i, &arguments, LIQUID_HAZE,
            LIQUID_ENVIRONMENT, LIQUID_SURFACE, LIQUID_SMOOTH, LIQUID_BODY, LIQUID_FOAM,
            LIQUID_SPRAY, LIQUID_SOLID_DEPTHS, LIQUID_NEAR_COLORS, LIQUID_NEAR_NORMALS,
            LIQUID_BACKDROP, LIQUID_BEHIND);
    }
}

// Returns the layers' mean clarity.
static float find_surface(liquid_canvas *canvas, ripple_arguments *ripples) {
    const render_settings *settings = &canvas->drawing->settings;
    float spacing = 0, clarities = 0;
    int count = 0;
    for (int i = 0; i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        if (!is_liquid(layer))
            continue;

        splat_layer(canvas, layer, count++ == 0);
        spacing = MAX(spacing, layer->size);
        clarities += layer->style->clarity;
    }

    *ripples = make_ripples(canvas, view_of_canvas(canvas, 1, spacing));
    make_surface(canvas, ripples);
    return clarities / (float)count;
}

void mote_find_liquid_surface(liquid_canvas *canvas) {
    find_surface(canvas, &(ripple_arguments){0});
}

void mote_draw_liquid(liquid_canvas *canvas) {
    ripple_arguments ripples;
    float clarity = find_surface(canvas, &ripples);

    const mote_drawing *drawing = canvas->drawing;
    const view *eye = &drawing->lens.eye;
    const tone_settings *tone = &drawing->settings.tone;
    compose(canvas, (shade_arguments){mote_lights_in_view(&drawing->lights, eye, (mote_vec2){0},
                                                          canvas->width, canvas->height),
                                      ripples, vec3_of(tone->background), clarity, eye->focus,
                                      1 / (float)body_divisor(canvas->height),
                                      .exposure = MAX(tone->exposure, 1e-12f),
                                      .is_transparent = tone->is_transparent,
                                      .has_backdrop = has_backdrop(drawing),
                                      .has_curve = drawing->draw_list->grids.is_tone_mapped,
                                      .has_layers = drawing->frame.solid_count > 0});
}
