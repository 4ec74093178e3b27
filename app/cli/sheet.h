// Keeps a run's frames until they can be saved as one sheet.
#pragma once

#include "cli.h"

#include "mote/image.h"

// Start with it zeroed.
typedef struct sheet {
    mote_image *frames;
    int count;
} sheet;

// Copies a frame, and with the last saves the sheet. `layout` is the columns and the rows. Returns
// an exit status.
int add_to_sheet(sheet *self, const int layout[2], const mote_image *frame, mote_context *context,
                 const char *path);
void close_sheet(sheet *self);
