// Keeps a run's frames until they can be saved as one sheet.
#include "sheet.h"

#include "picture_queue.h"

#include "mote/image_io.h"

#include <stdlib.h>

int add_to_sheet(sheet *self, const int layout[2], const mote_image *frame, mote_context *context,
                 const char *path) {
    int total = layout[0] * layout[1];
    if (!self->frames)
        self->frames = calloc(total, sizeof *self->frames);

    void *pixels = self->frames ? malloc(image_bytes(frame)) : NULL;
    if (!pixels)
        return fail("out of memory");

    self->frames[self->count] = *frame;
    self->frames[self->count++].pixels = memcpy(pixels, frame->pixels, image_bytes(frame));

    mote_error error;
    return self->count < total ||
                   mote_sheet_save(context, self->frames, layout[0], layout[1], path, &error)
               ? EXIT_OK
               : report(&error);
}

void close_sheet(sheet *self) {
    for (int i = 0; i < self->count; i++)
        free((void *)self->frames[i].pixels);
    free(self->frames);
}
