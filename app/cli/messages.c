// All that goes to standard error: errors, warnings and the progress bar.
#include "cli.h"

#include <stdarg.h>

#define BAR_WIDTH 30
#define REDRAW_SECONDS 0.1

// When the bar on the terminal was drawn; negative if there is none.
static double bar_time = -1;

void clear_progress(void) {
    if (bar_time >= 0)
        fputs("\r\033[K", stderr);
    bar_time = -1;
}

void show_progress(long long done, long long total, double elapsed_seconds) {
    if ((bar_time >= 0 && elapsed_seconds < bar_time + REDRAW_SECONDS) ||
        !mote_os_is_terminal(stderr))
        return;

    char bar[BAR_WIDTH + 1] = "";
    double fraction = (double)done / (double)total;
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < fraction * BAR_WIDTH ? '#' : '.';

    long long left = (long long)(elapsed_seconds / fraction - elapsed_seconds + 0.5);
    fprintf(stderr, "\r[%s] %3d%%  frame %lld of %lld  %lld:%02lld left\033[K", bar,
            (int)(100 * fraction), done, total, left / 60, left % 60);
    bar_time = elapsed_seconds;
}

int report(const mote_error *error) {
    char text[MOTE_ERROR_TEXT_SIZE];
    clear_progress();
    fprintf(stderr, "%s%s\n",
            error->file[0] ? "" : "mote: ", mote_error_format(error, text, sizeof text));
    return EXIT_FAILED;
}

__attribute__((format(printf, 2, 0))) static void
print_message(const char *start, const char *format, va_list arguments) {
    clear_progress();
    fputs(start, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

int fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("mote: ", format, arguments);
    va_end(arguments);
    return EXIT_FAILED;
}

void print_cli_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("mote: warning: ", format, arguments);
    va_end(arguments);
}

int misuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("mote: ", format, arguments);
    va_end(arguments);
    fputs("See `mote --help`.\n", stderr);
    return EXIT_USAGE;
}
