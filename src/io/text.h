// Turns text files, as editors and spreadsheets save them, into plain UTF-8.
#pragma once

#include "io/file.h"

#define MAX_TEXT_SIZE (64 * MEBIBYTE)

// Reads UTF-8 or UTF-16. The text lives in `memory`; it has no byte order mark and no 0 byte, and
// its lines end in "\n" alone. It fails as mote_read_asset does, or at the first byte that is not
// text.
bool mote_read_text(arena *memory, const char *path, source *text, mote_error *error);

// The same for a file that is already in memory, whose bytes it overwrites.
bool mote_decode_text(arena *memory, const file_contents *file, source *text, mote_error *error);

// For a format that may be binary, or have comments in any encoding: decodes `file` in place if
// an editor has given it a byte order mark or saved it as UTF-16, and else leaves it.
bool mote_decode_marked_text(arena *memory, file_contents *file, mote_error *error);

// The character that two units of UTF-16 stand for together, or 0 if they are no such pair.
static inline uint32_t join_surrogates(uint32_t high, uint32_t low) {
    bool is_pair = (high & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00;
    return is_pair ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : 0;
}

// Returns the character's end.
char *mote_put_utf8(char *to, uint32_t code);
