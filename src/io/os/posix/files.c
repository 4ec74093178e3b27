// Files and shared libraries on Linux, macOS and the like.
#include "io/os/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

#define MAX_LINKS 40 // in one path, as on Linux

int mote_os_status(const char *path, file_status *status) {
    struct stat found;
    *status = (file_status){0};
    if (stat(path, &found) != 0)
        return errno;

    *status = (file_status){
        .kind = S_ISREG(found.st_mode)   ? FILE_REGULAR
                : S_ISDIR(found.st_mode) ? FILE_FOLDER
                                         : FILE_SPECIAL,
        .size = (uint64_t)found.st_size,
        .modified = (int64_t)((uint64_t)found.st_mtim.tv_sec * 1000000000 + found.st_mtim.tv_nsec),
        .device = (uint64_t)found.st_dev,
        .index = found.st_ino,
        .is_writable = access(path, W_OK) == 0,
        .is_private = found.st_uid == geteuid() && !(found.st_mode & (S_IWGRP | S_IWOTH)),
        .permissions = (int)((found.st_mode & DEFAULT_PERMISSIONS) | S_IRUSR | S_IWUSR)};
    return 0;
}

// realpath would do, but it fails on a file that is not there yet.
int mote_os_resolve(const char *path, char resolved[OS_PATH_SIZE]) {
    char pending[OS_PATH_SIZE];
    if (snprintf(pending, sizeof pending, "%s", path) >= OS_PATH_SIZE)
        return ENAMETOOLONG;
    if (path[0] != '/' && !getcwd(resolved, OS_PATH_SIZE))
        return errno;

    // While this runs, the root is the empty text.
    size_t length = path[0] == '/' || !resolved[1] ? 0 : strlen(resolved);
    int links = 0;
    for (char *rest = pending; *(rest += strspn(rest, "/"));) {
        const char *name = rest;
        size_t size = strcspn(name, "/");
        rest += size;
        if (size <= 2 && strspn(name, ".") == size) {
            while (size == 2 && length > 0 && resolved[--length] != '/')
                continue;
            continue;
        }

        if (length + 1 + size >= OS_PATH_SIZE)
            return ENAMETOOLONG;
        snprintf(resolved + length, OS_PATH_SIZE - length, "/%.*s", (int)size, name);

        char target[OS_PATH_SIZE];
        ssize_t target_size = readlink(resolved, target, sizeof target);
        if (target_size <= 0) {
            length += 1 + size;
            continue;
        }
        if (++links > MAX_LINKS)
            return ELOOP;
        if (target_size + strlen(rest) >= OS_PATH_SIZE)
            return ENAMETOOLONG;

        memmove(pending + target_size, rest, strlen(rest) + 1);
        rest = memcpy(pending, target, target_size);
        length = target[0] == '/' ? 0 : length;
    }

    resolved[0] = '/';
    resolved[MAX(length, 1)] = 0;
    return 0;
}

bool mote_os_is_remote(const char *path) {
    (void)path;
    return false;
}

static int open_stream(int descriptor, const char *mode, FILE **stream) {
    *stream = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (*stream)
        return 0;

    int fault = errno;
    if (descriptor >= 0)
        close(descriptor);
    return fault;
}

int mote_os_open(const char *path, FILE **stream) {
    return open_stream(open(path, O_RDONLY | O_CLOEXEC), "rb", stream);
}

int mote_os_create(const char *path, int permissions, FILE **stream) {
    return open_stream(open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions), "r+b",
                       stream);
}

int mote_os_seek(FILE *stream, int64_t offset) {
    return fseeko(stream, (off_t)offset, SEEK_SET) == 0 ? 0 : errno;
}

int mote_os_rename(const char *from, const char *to) {
    return rename(from, to) == 0 ? 0 : errno;
}

int mote_os_remove(const char *path) {
    return unlink(path) == 0 ? 0 : errno;
}

int mote_os_cache_folder(char path[OS_PATH_SIZE]) {
    const char *caches = getenv("XDG_CACHE_HOME");
    bool is_named = caches && caches[0] == '/';
    const char *start = is_named ? caches : getenv("HOME");
    if (!start || start[0] != '/')
        return ENOENT;

    int length = snprintf(path, OS_PATH_SIZE, "%s%s", start, is_named ? "" : "/.cache");
    return length < OS_PATH_SIZE ? 0 : ENAMETOOLONG;
}

int mote_os_make_private_folder(const char *path) {
    return mkdir(path, S_IRWXU) == 0 ? 0 : errno;
}

void mote_os_describe_error(int code, char *text, size_t size) {
    if (strerror_r(code, text, size) != 0)
        snprintf(text, size, "error %d", code);
}

void *mote_os_load_library(const char *path, char *fault, size_t size) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        snprintf(fault, size, "%s", dlerror());
    return library;
}

void *mote_os_find_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

void mote_os_unload_library(void *library) {
    dlclose(library);
}

void mote_os_describe_machine(char *text, size_t size) {
    struct utsname machine = {0};
    uname(&machine);
    snprintf(text, size, "%.60s %.60s", machine.sysname, machine.machine);
}
