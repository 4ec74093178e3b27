// `mote new`: writes one of the example scenes, as a start.
#include "cli.h"
#include "templates.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "examples/"
#define EXTENSION ".yaml"

static const char *file_name(const scene_template *scene) {
    return scene->name + strlen(FOLDER);
}

static int name_length(const scene_template *scene) {
    return (int)(strlen(file_name(scene)) - strlen(EXTENSION));
}

// A template's first line is a comment that says what it shows.
static void list_templates(FILE *stream) {
    for (const scene_template *scene = scene_templates; scene->name; scene++) {
        const char *about = scene->text + strspn(scene->text, "# ");
        fprintf(stream, "  %-14.*s %.*s\n", name_length(scene), file_name(scene),
                (int)strcspn(about, "\n"), about);
    }
}

// Writes to a temporary file and renames it, as the library does. Returns 0, or an errno value.
static int write_atomically(const char *text, const char *path) {
    char temporary[MAX_PATH_LENGTH];
    if (snprintf(temporary, sizeof temporary, "%.*s.mote-%ld.part", (int)(name_in(path) - path),
                 path, (long)getpid()) >= MAX_PATH_LENGTH)
        return ENAMETOOLONG;

    FILE *file = fopen(temporary, "wx");
    if (!file)
        return errno;

    bool is_written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && is_written && rename(temporary, path) == 0)
        return 0;

    int fault = errno;
    remove(temporary);
    return fault;
}

static int write_template(const scene_template *scene, const char *path) {
    if (strcmp(path, "-") == 0) {
        fputs(scene->text, stdout);
        return EXIT_OK;
    }

    struct stat earlier;
    if (lstat(path, &earlier) == 0)
        return fail("\"%s\" is already there; choose another name with -o", path);

    int fault = write_atomically(scene->text, path);
    if (fault)
        return fail("cannot write \"%s\": %s", path, strerror(fault));

    fprintf(stderr, "Wrote %s. To see it: mote run %s -o %.*s.mp4\n", path, path,
            name_length(scene), file_name(scene));
    return EXIT_OK;
}

int new_command(const command *self, char **arguments) {
    const char *name = "fountain";
    const char *path = NULL;
    bool list = false;
    const option options[] = {
        {"-o", "FILE", "default: TEMPLATE.yaml; - is standard output", OPTION_TEXT, &path, 0, 0},
        {"--list", "", "list the templates; the default is fountain", OPTION_FLAG, &list, 0, 0},
        {0},
    };
    int status;
    if (!read_options(self, arguments, options, &name, &status))
        return status;
    if (list) {
        list_templates(stdout);
        return EXIT_OK;
    }

    for (const scene_template *scene = scene_templates; scene->name; scene++)
        if (strlen(name) == (size_t)name_length(scene) &&
            strncmp(name, file_name(scene), strlen(name)) == 0)
            return write_template(scene, path ? path : file_name(scene));

    fail("no template \"%s\"; these are the choices:", name);
    list_templates(stderr);
    return EXIT_USAGE;
}
