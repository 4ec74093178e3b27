// `mote check`: compiles a scene, and says what each system needs.
#include "cli.h"

static void print_system(const mote_system_info *system) {
    if (system->grows)
        printf("%s: grows as needed, by %d bytes a point", system->name, system->bytes_per_point);
    else
        printf("%s: up to %d points of %d bytes (%.1f MB)", system->name, system->capacity,
               system->bytes_per_point, 1e-6 * system->capacity * system->bytes_per_point);
    printf("; %d %s of %d instructions in a substep\n ", system->passes,
           system->passes == 1 ? "pass" : "passes", system->instructions);
    for (int i = 0; i < system->column_count; i++)
        printf(" %s", system->columns[i]);
    printf("\n");
}

int check_command(const command *self, char **arguments) {
    scene_options scene = SCENE_OPTIONS_DEFAULT;
    const option options[] = {SCENE_OPTIONS(scene), {0}};
    int status;
    if (!read_options(self, arguments, options, &scene.path, &status))
        return status;

    session s = {0};
    status = open_scene(&s, &scene);
    for (int i = 0; mote_effect_system(s.effect, i); i++) {
        print_system(mote_effect_system(s.effect, i));
        print_gpu_plan(s.effect, i);
    }

    close_session(&s);
    return status;
}
