// Files and shared libraries on Windows.
#include "io/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <wchar.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

// With these prefixes, a path may be longer than MAX_PATH.
#define LONG_PREFIX L"\\\\?\\"
#define LONG_NETWORK_PREFIX L"\\\\?\\UNC"
#define LONG_PATH_SIZE (OS_PATH_SIZE + COUNT_OF(LONG_NETWORK_PREFIX))

static bool starts_with_wide(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

static bool make_long_path(const char *path, wchar_t long_path[LONG_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    wchar_t full[OS_PATH_SIZE];
    DWORD length =
        widen(path, wide, OS_PATH_SIZE) ? GetFullPathNameW(wide, OS_PATH_SIZE, full, NULL) : 0;
    if (length >= OS_PATH_SIZE)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (length == 0 || length >= OS_PATH_SIZE)
        return false;

    bool has_prefix = starts_with_wide(full, LONG_PREFIX) || starts_with_wide(full, L"\\\\.\\");
    bool is_network = !has_prefix && starts_with_wide(full, L"\\\\");
    const wchar_t *prefix = has_prefix ? L"" : is_network ? LONG_NETWORK_PREFIX : LONG_PREFIX;
    wmemcpy(long_path, prefix, wcslen(prefix));
    wmemcpy(long_path + wcslen(prefix), full + is_network, length + 1 - is_network);
    return true;
}

// Folders open too.
static HANDLE open_wide(const wchar_t *path, DWORD access, DWORD disposition) {
    return CreateFileW(path, access, SHARE_ALL, NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

static HANDLE open_handle(const char *path, DWORD access, DWORD disposition) {
    wchar_t wide[LONG_PATH_SIZE];
    return make_long_path(path, wide) ? open_wide(wide, access, disposition) : INVALID_HANDLE_VALUE;
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

int mote_os_status(const char *path, file_status *status) {
    *status = (file_status){0};
    HANDLE file = open_handle(path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return last_error();

    BY_HANDLE_FILE_INFORMATION found = {0};
    bool is_on_disk =
        GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &found);
    bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    FILETIME time = found.ftLastWriteTime;
    CloseHandle(file);

    // The one folder that must be private is in the user's profile, which Windows keeps so.
    *status = (file_status){
        .kind = !is_on_disk ? FILE_SPECIAL
                : is_folder ? FILE_FOLDER
                            : FILE_REGULAR,
        .size = join_halves(found.nFileSizeHigh, found.nFileSizeLow),
        .modified = (int64_t)join_halves(time.dwHighDateTime, time.dwLowDateTime),
        .device = found.dwVolumeSerialNumber,
        .index = join_halves(found.nFileIndexHigh, found.nFileIndexLow),
        .is_writable = is_folder || !(found.dwFileAttributes & FILE_ATTRIBUTE_READONLY),
        .is_private = true};
    return 0;
}

// Replaces the longest start of the path that exists with what its links and junctions lead to.
static void follow_links(wchar_t path[LONG_PATH_SIZE]) {
    for (size_t end = wcslen(path); end > wcslen(LONG_PREFIX "C:"); end--) {
        wchar_t next = path[end];
        if (next && next != L'\\')
            continue;

        path[end] = 0;
        HANDLE file = open_wide(path, 0, OPEN_EXISTING);
        path[end] = next;
        if (file == INVALID_HANDLE_VALUE)
            continue;

        wchar_t target[LONG_PATH_SIZE];
        size_t length = GetFinalPathNameByHandleW(file, target, LONG_PATH_SIZE, 0);
        size_t rest = wcslen(path + end) + 1;
        CloseHandle(file);
        if (length > 0 && length + rest <= LONG_PATH_SIZE) {
            wmemmove(path + length, path + end, rest);
            wmemcpy(path, target, length);
        }
        return;
    }
}

int mote_os_resolve(const char *path, char resolved[OS_PATH_SIZE]) {
    wchar_t wide[LONG_PATH_SIZE];
    if (!make_long_path(path, wide))
        return last_error();
    follow_links(wide);

    wchar_t *plain = wide;
    if (starts_with_wide(wide, LONG_NETWORK_PREFIX)) {
        plain += wcslen(LONG_NETWORK_PREFIX) - 1;
        *plain = L'\\';
    } else if (starts_with_wide(wide, LONG_PREFIX) && wide[wcslen(LONG_PREFIX "C")] == L':') {
        plain += wcslen(LONG_PREFIX);
    }

    if (!narrow(plain, resolved, OS_PATH_SIZE))
        return last_error();
    for (char *at = resolved; (at = strchr(at, '\\'));)
        *at = '/';
    return 0;
}

// "/??/UNC/host" is the kernel's spelling of "//host".
bool mote_os_is_remote(const char *path) {
    return strspn(path, "/\\") >= 2 || (strspn(path, "/\\") == 1 && path[1] == '?');
}

static int open_stream(HANDLE file, const char *mode, FILE **stream) {
    *stream = NULL;
    if (file == INVALID_HANDLE_VALUE)
        return last_error();

    int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(file);
    else if (!(*stream = _fdopen(descriptor, mode)))
        _close(descriptor);
    return *stream ? 0 : EMFILE;
}

int mote_os_open(const char *path, FILE **stream) {
    return open_stream(open_handle(path, GENERIC_READ, OPEN_EXISTING), "rb", stream);
}

int mote_os_create(const char *path, int permissions, FILE **stream) {
    (void)permissions;
    return open_stream(open_handle(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW), "r+b", stream);
}

int mote_os_seek(FILE *stream, int64_t offset) {
    return _fseeki64(stream, offset, SEEK_SET) == 0 ? 0 : errno;
}

int mote_os_rename(const char *from, const char *to) {
    wchar_t wide_from[LONG_PATH_SIZE];
    wchar_t wide_to[LONG_PATH_SIZE];
    bool is_moved = make_long_path(from, wide_from) && make_long_path(to, wide_to) &&
                    MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING);
    return is_moved ? 0 : last_error();
}

int mote_os_remove(const char *path) {
    wchar_t wide[LONG_PATH_SIZE];
    return make_long_path(path, wide) && DeleteFileW(wide) ? 0 : last_error();
}

int mote_os_cache_folder(char path[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    DWORD length = GetEnvironmentVariableW(L"LOCALAPPDATA", wide, OS_PATH_SIZE);
    if (length == 0 || length >= OS_PATH_SIZE)
        return ENOENT;
    return narrow(wide, path, OS_PATH_SIZE) ? 0 : last_error();
}

int mote_os_make_private_folder(const char *path) {
    wchar_t wide[LONG_PATH_SIZE];
    return make_long_path(path, wide) && CreateDirectoryW(wide, NULL) ? 0 : last_error();
}

void mote_os_describe_error(int code, char *text, size_t size) {
    snprintf(text, size, "%s", code == EBUSY ? "Another program has it open" : strerror(code));
}

// Windows promises no more than it has.
uint64_t mote_os_memory_left(void) {
    return UINT64_MAX;
}

void *mote_os_load_library(const char *path, char *fault, size_t size) {
    wchar_t wide[LONG_PATH_SIZE];
    HMODULE library = make_long_path(path, wide) ? LoadLibraryW(wide) : NULL;
    if (!library)
        snprintf(fault, size, "Windows gave error %lu", GetLastError());
    return library;
}

void *mote_os_find_symbol(void *library, const char *name) {
    FARPROC found = GetProcAddress(library, name);
    void *symbol;
    memcpy(&symbol, &found, sizeof symbol);
    return symbol;
}

void mote_os_unload_library(void *library) {
    FreeLibrary(library);
}

void mote_os_describe_machine(char *text, size_t size) {
    SYSTEM_INFO machine;
    GetSystemInfo(&machine);
    snprintf(text, size, "Windows, architecture %d", machine.wProcessorArchitecture);
}
