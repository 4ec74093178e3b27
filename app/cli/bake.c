// `mote bake`: writes a scene as a C file for a game to compile in.
#include "cli.h"

#include "mote/baked.h"

#include <ctype.h>
#include <string.h>

// "fx/big-bang.c" gives "baked_big_bang".
static void name_from_path(const char *path, char *name, size_t size) {
    const char *stem = mote_path_name(path);
    snprintf(name, size, "baked_%.*s", (int)strlen(stem) - 2, stem);
    for (; *name; name++)
        if (!isalnum((unsigned char)*name))
            *name = '_';
}

int bake_command(const command *self, char **arguments) {
    scene_options scene = SCENE_OPTIONS_DEFAULT;
    const char *path = "";
    const char *name = NULL;
    const option options[] = {
        {"-o", "FILE", "the C file to write", OPTION_TEXT, &path, 0, 0},
        {"--name", "NAME", "of the mote_baked that it defines; for sparks.c, baked_sparks",
         OPTION_TEXT, &name, 0, 0},
        LOAD_OPTIONS(scene),
        {0},
    };
    int status;
    if (!read_options(self, arguments, options, &scene.path, &status))
        return status;
    if (!mote_path_has_extension(path, ".c"))
        return misuse("bake needs a C file to write, as in -o effect.c");

    char default_name[256];
    name_from_path(path, default_name, sizeof default_name);

    mote_error error;
    session s = {0};
    status = open_scene(&s, &scene);
    if (status == EXIT_OK && !mote_effect_bake(s.effect, path, name ? name : default_name, &error))
        status = report(&error);

    close_session(&s);
    return status;
}
