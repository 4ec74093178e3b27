// `mote new`: writes one of the example scenes, as a start.
#include "cli.h"
#include "templates.h"

#include "io/os/output.h"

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

static int write_text(const char *text, const char *path) {
    session s = {0};
    output file;
    mote_error error;
    int status = open_context(&s, 1, MOTE_SIMD_BEST);
    if (status != EXIT_OK)
        return status;

    bool is_open = mote_output_open(&file, s.context, path, &error);
    if (is_open)
        mote_output_text(&file, text);
    status = is_open && mote_output_commit(&file, &error) ? EXIT_OK : report(&error);
    close_session(&s);
    return status;
}

static int write_template(const scene_template *scene, const char *path) {
    if (strcmp(path, "-") == 0) {
        fputs(scene->text, stdout);
        return EXIT_OK;
    }

    file_status earlier;
    if (mote_os_status(path, &earlier) == 0)
        return fail("\"%s\" is already there; choose another name with -o", path);
    if (write_text(scene->text, path) != EXIT_OK)
        return EXIT_FAILED;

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
