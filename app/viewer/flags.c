// Prints the flags that make `mote run` draw what the window shows.
#include "viewer.h"

#include <string.h>

void print_flag(const char *name, const char *value, int *count) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.=+-/";
    const char *quote = value[strspn(value, plain)] ? "'" : "";
    printf("%s%s %s", (*count)++ > 0 ? " " : "", name, quote);
    for (; *value; value++)
        printf(*value == '\'' ? "'\\%c'" : "%c", *value);
    printf("%s", quote);
}

static void print_options(const viewer *v, int *count) {
    const scene_options *options = v->options;
    char seed[32];
    snprintf(seed, sizeof seed, "%lld", options->seed);
    if (options->seed != MOTE_SCENE_SEED)
        print_flag("--seed", seed, count);
    if (options->folder)
        print_flag("--folder", options->folder, count);
    if (wants_gpu(options))
        print_flag("--backend", options->backend, count);

    for (int i = 0; i < v->systems.count; i++)
        print_flag("--system", v->systems.items[i], count);
    for (int i = 0; i < options->settings.count; i++)
        print_flag("--set", options->settings.items[i], count);
}

static void print_floats(const char *key, const float *values, int size, int *count) {
    char setting[SETTING_SIZE];
    snprintf(setting, sizeof setting, "camera.%s=%s", key, size > 1 ? "[" : "");
    for (int i = 0; i < size; i++) {
        append_float(setting, values[i]);
        SDL_strlcat(setting, i + 1 < size ? ", " : size > 1 ? "]" : "", sizeof setting);
    }
    print_flag("--set", setting, count);
}

static void print_number(const char *key, float value, int *count) {
    print_floats(key, &value, 1, count);
}

static void print_vector(const char *key, mote_vec3 value, int *count) {
    print_floats(key, (const float[]){value.x, value.y, value.z}, 3, count);
}

// The whole camera is replaced, as the scene's may be one that moves.
static void print_camera(const mote_camera *camera, int *count) {
    bool is_flat = camera->projection == MOTE_PROJECTION_ORTHOGRAPHIC;
    print_flag("--set", is_flat ? "camera={projection: orthographic}" : "camera={}", count);
    print_number(is_flat ? "height" : "fov", is_flat ? camera->height : camera->fov, count);
    print_vector("position", camera->position, count);
    print_vector("target", camera->target, count);
    print_vector("up", camera->up, count);
    if (camera->aperture > 0)
        print_number("aperture", camera->aperture, count);
    if (camera->aperture > 0 && camera->focus > 0)
        print_number("focus", camera->focus, count);
}

// A run would choose again, for its own camera, length and values.
static void print_choices(const viewer *v, int *count) {
    const picture *image = &v->scene.image;
    const char *choice;
    for (int i = 0; (choice = image->backend->choice(image, i)); i++)
        if (!v->has_user_camera || strncmp(choice, "camera.", strlen("camera.")) != 0)
            print_flag("--set", choice, count);
}

void print_flags(viewer *v) {
    int count = 0;
    print_options(v, &count);
    for (int i = 0; i < v->scene.controls.count; i++) {
        char setting[SETTING_SIZE];
        format_setting(&v->scene.controls.items[i], setting);
        if (is_modified(&v->scene.controls.items[i]))
            print_flag("--set", setting, &count);
    }
    print_choices(v, &count);
    if (v->has_user_camera)
        print_camera(&v->camera, &count);

    printf("\n");
    fflush(stdout);
    show_notice(v, count > 0 ? "Printed the flags" : "Nothing differs from the scene");
}
