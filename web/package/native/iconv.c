// iconv among UTF-8 and the two orders of UTF-16, which is all that mote converts. The C library's
// own would add 128 KB of other encodings to the download.
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

#define HIGH_SURROGATE 0xd800
#define LOW_SURROGATE 0xdc00
#define SUPPLEMENTARY 0x10000

// The one side is UTF-8, and the other UTF-16.
typedef struct converter {
    bool decodes_utf16;
    bool is_big_endian;
} converter;

iconv_t iconv_open(const char *to, const char *from) {
    static converter all[2][2] = {{{false, false}, {false, true}}, {{true, false}, {true, true}}};
    bool decodes_utf16 = strcmp(to, "UTF-8") == 0;
    setlocale(LC_CTYPE, "C.UTF-8");
    return &all[decodes_utf16][strcmp(decodes_utf16 ? from : to, "UTF-16BE") == 0];
}

int iconv_close(iconv_t handle) {
    (void)handle;
    return 0;
}

static wchar_t read_unit(const converter *way, const char *at) {
    return (unsigned char)at[!way->is_big_endian] << 8 | (unsigned char)at[way->is_big_endian];
}

static size_t write_unit(const converter *way, char *at, wchar_t unit) {
    at[!way->is_big_endian] = (char)(unit >> 8);
    at[way->is_big_endian] = (char)unit;
    return 2;
}

// Each converts one character into `to`, and returns the bytes that it read, or more than `left`.

static size_t decode(const converter *way, const char *from, size_t left, char *to, size_t *size) {
    wchar_t code = left >= 2 ? read_unit(way, from) : HIGH_SURROGATE;
    wchar_t next = left >= 4 ? read_unit(way, from + 2) : 0;
    bool is_pair = (code & ~0x3ff) == HIGH_SURROGATE && (next & ~0x3ff) == LOW_SURROGATE;
    if (is_pair)
        code = SUPPLEMENTARY + ((code & 0x3ff) << 10 | (next & 0x3ff));

    *size = wcrtomb(to, code, NULL);
    return *size > 4 ? left + 1 : is_pair ? 4 : 2;
}

static size_t encode(const converter *way, const char *from, size_t left, char *to, size_t *size) {
    wchar_t code = 0;
    size_t read = mbrtowc(&code, from, left, &(mbstate_t){0});
    *size = 0;
    if (code >= SUPPLEMENTARY) {
        *size = write_unit(way, to, HIGH_SURROGATE + ((code - SUPPLEMENTARY) >> 10));
        code = LOW_SURROGATE + (code & 0x3ff);
    }
    *size += write_unit(way, to + *size, code);
    return read == 0 ? 1 : read;
}

size_t iconv(iconv_t handle, char **from, size_t *left, char **to, size_t *room) {
    const converter *way = handle;
    while (*left > 0) {
        char bytes[4];
        size_t size;
        size_t read = (way->decodes_utf16 ? decode : encode)(way, *from, *left, bytes, &size);
        if (read > *left || size > *room) {
            errno = read > *left ? EILSEQ : E2BIG;
            return (size_t)-1;
        }

        memcpy(*to, bytes, size);
        *from += read, *left -= read;
        *to += size, *room -= size;
    }
    return 0;
}
