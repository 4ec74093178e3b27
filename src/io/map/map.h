// Reads a crowd's map from a file.
#pragma once

#include "data/map_rows.h"

// Each fills `draft`, which comes with its memory and a legend of valid costs.
bool mote_read_map(map_draft *draft, const char *path);
bool mote_read_moving_ai_map(map_draft *draft, const char *path);
bool mote_read_csv_map(map_draft *draft, const char *path);
bool mote_read_picture_map(map_draft *draft, const char *path);
bool mote_read_tiled_map(map_draft *draft, const char *path);
