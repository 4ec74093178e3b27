// Turns text files, as editors and spreadsheets save them, into plain UTF-8.
#pragma once

#include "io/os/file.h"

#define MAX_TEXT_SIZE (64 * MEBIBYTE)

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Some Windows programs end a text with this.
#define END_OF_FILE_MARK 0x1a

// Reads UTF-8 or UTF-16. The text lives in `memory`; it has no byte order mark and no 0 byte, and
// its lines end in "\n" alone. It fails as mote_read_asset does, or at the first byte that is not
// text.
bool mote_read_text(arena *memory, const char *path, source *text, mote_error *error);

// The same for a file that is already in memory, whose bytes it overwrites.
bool mote_decode_text(arena *memory, const file_contents *file, source *text, mote_error *error);

// For a format that may be binary, or have comments in any encoding: decodes `file` in place if
// an editor has given it a byte order mark or saved it as UTF-16, and else leaves it.
bool mote_decode_text_if_marked(arena *memory, file_contents *file, mote_error *error);

// Converts with iconv, and advances `*from` and `*to` past what it converted. Returns 0, EILSEQ at
// invalid text, E2BIG when `capacity` bytes are used up, or another errno value if iconv cannot
// start.
int mote_convert_text(const char *from_encoding, char **from, const char *from_end,
                      const char *to_encoding, char **to, size_t capacity);
