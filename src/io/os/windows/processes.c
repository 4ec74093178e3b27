// Processes and the console on Windows.
//
// A child's log is a temporary file, since a pipe cannot be polled while another is written.
#include "io/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdatomic.h>
#include <stdlib.h>

#define COMMAND_SIZE (4 * OS_PATH_SIZE)
#define PIPE_SIZE (1 << 20)

static HANDLE handle_of(intptr_t value) {
    return (HANDLE)value; // NOLINT(performance-no-int-to-ptr): it was a handle
}

// Quotes each argument so that the C runtime splits them as they were: a quote gets a backslash,
// and the backslashes before any quote are doubled.
static bool join_arguments(const char *const *arguments, char command[COMMAND_SIZE]) {
    char *to = command;
    for (; *arguments; arguments++) {
        if (2 * strlen(*arguments) + sizeof "\"\" " > (size_t)(command + COMMAND_SIZE - to))
            return false;

        *to++ = '"';
        for (const char *at = *arguments; *at; at++) {
            char after_run = at[strspn(at, "\\")];
            if (after_run == '"' || after_run == 0)
                *to++ = '\\';
            *to++ = *at;
        }
        *to++ = '"';
        *to++ = ' ';
    }
    *to = 0;
    return true;
}

// By itself Windows would look in the current folder first, which may be a downloaded scene's.
static bool find_program(const char *name, wchar_t program[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    const wchar_t *folders = _wgetenv(L"PATH");
    return widen(name, wide, OS_PATH_SIZE) &&
           SearchPathW(folders && *folders ? folders : L";", wide, L".exe", OS_PATH_SIZE, program,
                       NULL);
}

static HANDLE create_log(SECURITY_ATTRIBUTES *inherited) {
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH];
    if (!GetTempPathW(COUNT_OF(folder), folder) || !GetTempFileNameW(folder, L"log", 0, path))
        return INVALID_HANDLE_VALUE;
    return CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, inherited, CREATE_ALWAYS,
                       FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

int mote_os_start(os_process *child, const char *const *arguments) {
    char command[COMMAND_SIZE];
    wchar_t wide_command[COMMAND_SIZE];
    wchar_t program[OS_PATH_SIZE];
    *child = (os_process){0};
    if (!join_arguments(arguments, command))
        return E2BIG;
    if (!widen(command, wide_command, COMMAND_SIZE) || !find_program(arguments[0], program))
        return last_error();

    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION started = {0};
    HANDLE input = NULL;
    HANDLE log = start.hStdOutput = start.hStdError = create_log(&inherited);
    bool is_started = log != INVALID_HANDLE_VALUE &&
                      CreatePipe(&start.hStdInput, &input, &inherited, PIPE_SIZE) &&
                      SetHandleInformation(input, HANDLE_FLAG_INHERIT, 0) &&
                      CreateProcessW(program, wide_command, NULL, NULL, TRUE, CREATE_NO_WINDOW,
                                     NULL, NULL, &start, &started);
    int fault = is_started ? 0 : last_error();

    if (start.hStdInput)
        CloseHandle(start.hStdInput);
    if (!is_started) {
        if (input)
            CloseHandle(input);
        if (log != INVALID_HANDLE_VALUE)
            CloseHandle(log);
        return fault;
    }

    CloseHandle(started.hThread);
    SetHandleInformation(log, HANDLE_FLAG_INHERIT, 0);
    *child = (os_process){
        .id = (intptr_t)started.hProcess, .input = (intptr_t)input, .log = (intptr_t)log};
    return 0;
}

bool mote_os_feed(os_process *child, const void *bytes, size_t size) {
    const char *at = bytes;
    for (DWORD written; size > 0; at += written, size -= written)
        if (!WriteFile(handle_of(child->input), at, (DWORD)MIN(size, PIPE_SIZE), &written, NULL))
            return false;
    return true;
}

void mote_os_kill(const os_process *child) {
    TerminateProcess(handle_of(child->id), 1);
    WaitForSingleObject(handle_of(child->id), INFINITE);
}

static void close_input(os_process *child) {
    if (child->input)
        CloseHandle(handle_of(child->input));
    child->input = 0;
}

void mote_os_end_input(os_process *child) {
    close_input(child);
    WaitForSingleObject(handle_of(child->id), INFINITE);

    HANDLE log = handle_of(child->log);
    DWORD size = 0;
    if (SetFilePointer(log, -(LONG)sizeof child->log_tail, NULL, FILE_END) ==
        INVALID_SET_FILE_POINTER)
        SetFilePointer(log, 0, NULL, FILE_BEGIN);
    ReadFile(log, child->log_tail, sizeof child->log_tail, &size, NULL);
    child->log_tail_size = size;
}

process_end mote_os_wait(os_process *child) {
    DWORD status = 1;
    GetExitCodeProcess(handle_of(child->id), &status);

    close_input(child);
    CloseHandle(handle_of(child->log));
    CloseHandle(handle_of(child->id));
    child->id = 0;
    return (process_end){PROCESS_EXITED, (int)status};
}

int mote_os_isolate(os_work *work, const void *job, os_writer *receive, void *user) {
    work(job, receive, user);
    return 0;
}

long mote_os_process_id(void) {
    return (long)GetCurrentProcessId();
}

static SRWLOCK lock = SRWLOCK_INIT;

void mote_os_lock(void) {
    AcquireSRWLockExclusive(&lock);
}

void mote_os_unlock(void) {
    ReleaseSRWLockExclusive(&lock);
}

// The program

static UINT earlier_code_page;

static void restore_console(void) {
    SetConsoleOutputCP(earlier_code_page);
}

static void set_up_console(void) {
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);

    DWORD mode;
    HANDLE messages = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(messages, &mode))
        SetConsoleMode(messages, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);

    // Output that goes to a file or a pipe has the same bytes as on other systems.
    if (!mote_os_is_terminal(stdout))
        _setmode(_fileno(stdout), _O_BINARY);
}

// A command line has at most 32,767 characters, and each takes at most three bytes.
char **mote_os_begin_program(char **arguments) {
    static char texts[3 * 32768];
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **converted = wide ? calloc((size_t)count + 1, sizeof *converted) : NULL;

    char *to = texts;
    for (int i = 0; converted && i < count && narrow(wide[i], to, (int)(texts + sizeof texts - to));
         i++) {
        converted[i] = to;
        to += strlen(to) + 1;
    }
    LocalFree(wide);
    set_up_console();
    return converted ? converted : arguments;
}

static struct {
    atomic_bool has_come;
    atomic_bool is_in_grace;
    int grace;
    void (*stop)(void);
} interrupt;

// Windows gives each event a new thread, and after a closing console's it ends the process.
static BOOL WINAPI note_interrupt(DWORD event) {
    interrupt.has_come = true;
    if (atomic_exchange(&interrupt.is_in_grace, true))
        return TRUE;

    Sleep((DWORD)interrupt.grace);
    interrupt.is_in_grace = false;
    interrupt.stop();
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(4000); // of the five seconds that it allows
        interrupt.stop();
    }
    return TRUE;
}

void mote_os_catch_interrupts(int grace, void (*stop)(void)) {
    interrupt.grace = grace;
    interrupt.stop = stop;
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool mote_os_was_interrupted(void) {
    return interrupt.has_come;
}

bool mote_os_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(_get_osfhandle(_fileno(stream))), &mode);
}

double mote_os_seconds(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}
