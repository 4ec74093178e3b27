// Replays tests/fuzz/inputs: the seeds, and each input that once found a fault.
#include "targets.h"

#include "support/check.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static void replay(const fuzz_target *target, const char *path, bool is_valid) {
    size_t size;
    mote_error refusal;
    char *bytes = read_project_file(path, &size);
    print_message("%s\n", path);
    bool is_accepted = run_target(target, bytes, size, &refusal);
    free(bytes);

    if (is_accepted != is_valid)
        fail_test(path, refusal.line, "%s", is_accepted ? "this was accepted" : refusal.message);
}

// An input must be accepted, unless its name starts with "bad_".
TEST(each_input_is_accepted_or_refused_as_its_name_says) {
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        char pattern[4096];
        glob_t found;
        snprintf(pattern, sizeof pattern, "%s/tests/fuzz/inputs/%s/*", PROJECT_ROOT, target->name);
        require(glob(pattern, 0, NULL, &found) == 0);

        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *path = found.gl_pathv[i] + strlen(PROJECT_ROOT "/");
            replay(target, path, !strstr(path, "/bad_"));
        }
        globfree(&found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_input_is_accepted_or_refused_as_its_name_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
