// Has the browser draw text, with its own shaping and its installed fonts.
#include "io/image/lettering.h"
#include "host.h"

bool mote_draw_lettering(arena *memory, const lettering *wanted, const file_contents *font,
                         texels *image) {
    host_picture picture = {0};
    host_draw_text(wanted->text, wanted->font, font ? font->bytes : NULL, font ? font->size : 0,
                   wanted->em, wanted->line_height, wanted->align, &picture);
    if (!picture.pixels)
        return FAIL(memory->error, MOTE_ERROR_INPUT, "this text cannot be drawn: %s",
                    picture.fault);
    if (!allocate_lettering(memory, picture.width, picture.height, image))
        return false;

    const uint8_t *pixel = picture.pixels;
    for (int y = picture.height - 1; y >= 0; y--)
        for (int x = 0; x < picture.width; x++, pixel += 4)
            image->channels[0][y * picture.width + x] = (float)pixel[3] / 255;
    return true;
}
