// A temporary folder for a test's files.
#include "support/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct scratch_block {
    struct scratch_block *previous;
    max_align_t bytes[];
};

static char *hold(scratch *folder, size_t size) {
    struct scratch_block *block = calloc(1, sizeof *block + size);
    require(block);
    block->previous = folder->blocks;
    folder->blocks = block;
    return (char *)block->bytes;
}

static char *join(scratch *folder, const char *parent, const char *name) {
    size_t size = strlen(parent) + strlen(name) + 2;
    char *path = hold(folder, size);
    snprintf(path, size, "%s/%s", parent, name);
    return path;
}

static const char *next_name(DIR *listing) {
    const struct dirent *entry = readdir(listing);
    while (entry && (same_text(entry->d_name, ".") || same_text(entry->d_name, "..")))
        entry = readdir(listing);
    return entry ? entry->d_name : NULL;
}

static void remove_tree(scratch *folder, const char *path) {
    struct stat status;
    require(lstat(path, &status) == 0);
    if (S_ISDIR(status.st_mode)) {
        DIR *listing = opendir(path);
        require(listing);
        for (const char *name = next_name(listing); name; name = next_name(listing))
            remove_tree(folder, join(folder, path, name));
        closedir(listing);
    }
    require(remove(path) == 0);
}

void scratch_open(scratch *folder) {
    const char *parent = getenv("TMPDIR");
    *folder = (scratch){0};
    folder->path = mkdtemp(join(folder, parent && parent[0] ? parent : "/tmp", "mote-XXXXXX"));
    require(folder->path);
}

void scratch_close(scratch *folder) {
    remove_tree(folder, folder->path);
    while (folder->blocks) {
        struct scratch_block *block = folder->blocks;
        folder->blocks = block->previous;
        free(block);
    }
}

const char *scratch_path(scratch *folder, const char *name) {
    return join(folder, folder->path, name);
}

const char *scratch_write(scratch *folder, const char *name, const char *text) {
    return scratch_write_bytes(folder, name, text, strlen(text));
}

const char *scratch_write_bytes(scratch *folder, const char *name, const void *bytes, size_t size) {
    char *path = join(folder, folder->path, name);
    for (char *at = strchr(path + strlen(folder->path) + 1, '/'); at; at = strchr(at + 1, '/')) {
        *at = 0;
        require(mkdir(path, 0777) == 0 || errno == EEXIST);
        *at = '/';
    }

    FILE *file = fopen(path, "wb");
    require(file);
    require(fwrite(bytes, 1, size, file) == size);
    require(fclose(file) == 0);
    return path;
}

const char *scratch_write_image(scratch *folder, const char *name, mote_image image) {
    const char *path = scratch_path(folder, name);
    host recorder;
    mote_error error;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    require_ok(mote_image_save(recorder.context, &image, path, &error), error);
    host_close(&recorder);
    return path;
}

const char *scratch_read(scratch *folder, const char *name, size_t *size) {
    FILE *file = fopen(scratch_path(folder, name), "rb");
    if (!file)
        return NULL;

    struct stat status;
    require(fstat(fileno(file), &status) == 0);
    size_t length = (size_t)status.st_size;
    char *bytes = hold(folder, length + 1);
    require(fread(bytes, 1, length, file) == length);
    fclose(file);

    if (size)
        *size = length;
    return bytes;
}

int scratch_count(const scratch *folder) {
    DIR *listing = opendir(folder->path);
    require(listing);

    int count = 0;
    while (next_name(listing))
        count++;
    closedir(listing);
    return count;
}
