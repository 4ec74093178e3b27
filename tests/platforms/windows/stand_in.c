// Stands in for ffmpeg under Wine. It writes the size of its input to the file that its last
// argument names. With STAND_IN_FAILS set, it fails instead.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

int wmain(int count, wchar_t **arguments);

int wmain(int count, wchar_t **arguments) {
    if (getenv("STAND_IN_FAILS")) {
        fputs("no such codec\n", stderr);
        return 3;
    }

    long size = 0;
    _setmode(_fileno(stdin), _O_BINARY);
    while (getchar() != EOF)
        size++;

    FILE *file = _wfopen(arguments[count - 1] + wcslen(L"file:"), L"wb");
    return !file || fprintf(file, "%ld", size) < 0 || fclose(file) != 0;
}
