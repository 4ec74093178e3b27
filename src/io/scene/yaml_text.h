// Prepares a scene's text for libyaml, and explains common mistakes that YAML would misread.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#define ESCAPE_HINT "in double quotes \\ starts an escape, so write a path with /"

// A copy that libyaml accepts in two more cases: tabs on a line that is blank, and what JSON has
// beyond YAML 1.1. Its lines are the same. NULL after reporting to the arena's error.
const source *mote_prepare_yaml(arena *memory, const source *text, size_t start);

// Each fails if it finds, between two offsets, a typing mistake that YAML takes for something else.
bool mote_check_for_bare_color(const source *text, size_t from, size_t to, mote_error *error);
bool mote_check_for_unicode_space(const source *text, size_t from, size_t to, mote_error *error);
bool mote_check_for_json_comment(const source *text, size_t from, size_t to, mote_error *error);
