// How much memory is left. Linux promises more than it has, and kills a process that uses it.
#include "io/os/system.h"

#include <stdlib.h>

#define UNKNOWN UINT64_MAX

// The number after `key` at the start of a line.
static uint64_t read_number(const char *folder, const char *name, const char *key) {
    char text[OS_PATH_SIZE];
    FILE *file;
    if (snprintf(text, sizeof text, "%s/%s", folder, name) >= (int)sizeof text ||
        mote_os_open(text, &file) != 0)
        return UNKNOWN;

    uint64_t found = UNKNOWN;
    size_t length = strlen(key);
    while (found == UNKNOWN && fgets(text, sizeof text, file)) {
        char *end = text + length;
        uint64_t number = strncmp(text, key, length) == 0 ? strtoull(end, &end, 10) : 0;
        found = end > text + length ? number : UNKNOWN;
    }
    fclose(file);
    return found;
}

// The two versions of control groups. Cached files do not count as used, as they can be dropped.
static const struct hierarchy {
    const char *marker; // what precedes the group's path in /proc/self/cgroup
    const char *mount, *limit, *used;
} hierarchies[] = {{"0::", "/sys/fs/cgroup", "memory.max", "anon "},
                   {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "}};

// Each group above the process's own limits it too. A container may see only the topmost.
static uint64_t left_in_group(const char *root, const struct hierarchy *kind, const char *group) {
    char folder[OS_PATH_SIZE];
    uint64_t left = UNKNOWN;
    snprintf(folder, sizeof folder, "%s%s%.*s/", root, kind->mount, (int)strcspn(group, "\n"),
             group);

    const char *top = folder + strlen(root) + strlen(kind->mount);
    for (char *end; (end = strrchr(folder, '/')) && end >= top;) {
        *end = '\0';
        uint64_t limit = read_number(folder, kind->limit, "");
        uint64_t used = read_number(folder, "memory.stat", kind->used);
        if (limit != UNKNOWN)
            left = MIN(left, used == UNKNOWN ? limit : limit - MIN(used, limit));
    }
    return left;
}

static uint64_t left_in_machine(const char *root) {
    uint64_t available = read_number(root, "proc/meminfo", "MemAvailable:");
    uint64_t swap = read_number(root, "proc/meminfo", "SwapFree:");
    return available == UNKNOWN ? UNKNOWN : 1024 * (available + (swap == UNKNOWN ? 0 : swap));
}

uint64_t mote_os_memory_left_under(const char *root) {
    char line[OS_PATH_SIZE];
    uint64_t left = left_in_machine(root);
    FILE *groups;
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    if (mote_os_open(line, &groups) != 0)
        return left;

    while (fgets(line, sizeof line, groups)) {
        for (int i = 0; i < COUNT_OF(hierarchies); i++) {
            const char *at = strstr(line, hierarchies[i].marker);
            uint64_t allowed =
                at ? left_in_group(root, &hierarchies[i], at + strlen(hierarchies[i].marker))
                   : left;
            left = MIN(left, allowed);
        }
    }
    fclose(groups);
    return left;
}

uint64_t mote_os_memory_left(void) {
    return mote_os_memory_left_under("");
}
