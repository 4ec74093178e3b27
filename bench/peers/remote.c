// Starts a peer in another process, and talks to it through pipes.
#include "remote.h"

#include "support/race.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// A later peer that inherited an end would keep this one from seeing its input close.
static void open_pipe(int ends[2]) {
    race_demand(pipe(ends) == 0, "cannot make a pipe");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

void remote_open(remote *peer, const char *const *arguments) {
    int down[2];
    int up[2];
    open_pipe(down);
    open_pipe(up);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
    int fault = posix_spawnp(&peer->process, arguments[0], &actions, NULL, (char *const *)arguments,
                             environ);
    posix_spawn_file_actions_destroy(&actions);
    race_demand(!fault, "cannot start a peer; scripts/bench installs them");

    close(down[0]);
    close(up[1]);
    peer->questions = fdopen(down[1], "w");
    peer->answers = fdopen(up[0], "r");
    race_demand(peer->questions && peer->answers, "cannot open a peer's pipes");
}

void remote_close(remote *peer) {
    fclose(peer->questions);
    fclose(peer->answers);
    waitpid(peer->process, NULL, 0);
}

double remote_ask(remote *peer, const char *question) {
    fprintf(peer->questions, "%s\n", question);
    fflush(peer->questions);

    // A library may print a greeting of its own.
    for (;;) {
        char answer[1024];
        race_demand(fgets(answer, sizeof answer, peer->answers), "a peer has died");

        char *end;
        double number = strtod(answer, &end);
        if (end > answer && *end == '\n')
            return number;
    }
}

void remote_step(void *peer) {
    race_own_time(remote_ask(peer, "step"));
}
