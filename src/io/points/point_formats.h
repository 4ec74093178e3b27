// The reader of each format of point file.
#pragma once

#include "io/os/file.h"
#include "io/points/columns.h"

// A reader fills the cloud's columns and its count of rows.
bool mote_read_csv(parsed_cloud *cloud, const file_contents *file);
bool mote_read_xyz(parsed_cloud *cloud, const file_contents *file);
bool mote_read_ply(parsed_cloud *cloud, const file_contents *file);
bool mote_read_obj(parsed_cloud *cloud, const file_contents *file);

// Sets the cloud's text, for a format that may be binary or have comments in any encoding.
bool mote_find_text(parsed_cloud *cloud, file_contents file);

// Labels the columns of an XYZ or PTS file that has no header, by what their values look like.
bool mote_label_scan_columns(parsed_cloud *cloud);
