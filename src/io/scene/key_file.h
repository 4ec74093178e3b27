// Reads keys from a CSV file: a row for each key, with its time in seconds first.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "data/key_rows.h"

// The rows live in `memory`, to whose error it reports.
bool mote_read_key_file(arena *memory, const source *text, key_rows *rows);
