// The mote program: finds the command, and runs it.
#include "cli.h"

#include <errno.h>
#include <string.h>

#ifndef MOTE_HAS_VIEWER
int view_command(const command *self, char **arguments) {
    (void)self, (void)arguments;
    return fail("this build has no viewer; install SDL2, and build again");
}
#endif

static const command commands[] = {
    {"run", "SCENE", "Simulate a scene, and render or export it", run_command},
    {"view", "SCENE", "Play a scene in a window, and follow the edits to it", view_command},
    {"new", "[TEMPLATE]", "Write a scene to start from", new_command},
    {"check", "SCENE", "Compile a scene, and say what it needs", check_command},
    {"ops", "[NAME]", "List the operators, or one's parameters", ops_command},
    {"schema", "", "Print the JSON Schema of scenes, for an editor", schema_command},
    {"bench", "SCENE", "Time a scene's steps", bench_command},
    {"bake", "SCENE", "Write a scene as C, for a game to compile in", bake_command},
    {"noise", "[KIND]",
     "Write value, perlin, simplex, cellular, cell-edge, cell-value or curl noise", noise_command},
    {0},
};

static void print_help(FILE *stream) {
    fprintf(
        stream,
        "mote simulates and draws millions of particles.\n\nUsage: mote COMMAND [OPTION]...\n\n");
    for (const command *each = commands; each->name; each++)
        fprintf(stream, "  %-6s %-11s %s\n", each->name, each->operand, each->help);

    fprintf(stream, "\n`mote COMMAND --help` lists a command's options, and `mote --version` gives "
                    "the version.\n"
                    "\nTo begin:\n  mote new fountain\n  mote run fountain.yaml -o fountain.mp4\n");
}

static int dispatch(char **arguments) {
    const char *name = arguments[0];
    if (!name) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return EXIT_OK;
    }
    if (strcmp(name, "--version") == 0) {
        printf("mote %s\n", mote_version());
        return EXIT_OK;
    }

    for (const command *each = commands; each->name; each++)
        if (strcmp(name, each->name) == 0)
            return each->run(each, arguments + 1);
    return misuse("no command \"%s\"%s", name, suggest_name(name, commands, sizeof *commands));
}

int main(int count, char **arguments) {
    arguments = mote_os_begin_program(arguments);
    catch_interrupts();

    int status = count > 0 ? dispatch(arguments + 1) : EXIT_USAGE;
    if (fflush(stdout) != 0 || ferror(stdout))
        return errno == EPIPE ? EXIT_FAILED : fail("cannot write to standard output");
    return status;
}
