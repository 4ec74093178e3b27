// Paints boxes and text over the picture.
#include "window.h"

#include "font.h"
#include "mote/math/scalar.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CORNER 4
#define DISC_X (GLYPH_COUNT * GLYPH_WIDTH)

static uint8_t atlas_coverage(int x, int y, int density) {
    int cell = GLYPH_WIDTH * density;
    if (x < DISC_X * density)
        return glyph_coverage(x / cell, x % cell, y, density);

    float radius = (float)(CORNER * density);
    float distance =
        hypotf((float)(x - DISC_X * density) + 0.5f - radius, (float)y + 0.5f - radius);
    return (uint8_t)(255 * mote_clamp(radius + 0.5f - distance, 0, 1));
}

bool make_atlas(window *w) {
    int width = (DISC_X + 2 * CORNER) * w->density;
    int height = GLYPH_HEIGHT * w->density;
    uint32_t *pixels = malloc((size_t)width * height * sizeof *pixels);
    if (w->atlas)
        SDL_DestroyTexture(w->atlas);
    w->atlas = pixels ? SDL_CreateTexture(w->renderer, SDL_PIXELFORMAT_ARGB8888,
                                          SDL_TEXTUREACCESS_STATIC, width, height)
                      : NULL;

    if (w->atlas) {
        for (int i = 0; i < width * height; i++)
            pixels[i] = (uint32_t)atlas_coverage(i % width, i / width, w->density) << 24 | 0xffffff;
        SDL_UpdateTexture(w->atlas, NULL, pixels, width * (int)sizeof *pixels);
        SDL_SetTextureBlendMode(w->atlas, SDL_BLENDMODE_BLEND);
    }
    free(pixels);
    return w->atlas != NULL;
}

static SDL_Rect in_pixels(const window *w, SDL_Rect box) {
    int scale = w->density;
    return (SDL_Rect){box.x * scale, box.y * scale, box.w * scale, box.h * scale};
}

static void blit(const window *w, SDL_Rect part, int x, int y, uint32_t color) {
    SDL_Rect from = in_pixels(w, part);
    SDL_Rect to = in_pixels(w, (SDL_Rect){x, y, part.w, part.h});
    SDL_SetTextureColorMod(w->atlas, (uint8_t)(color >> 24), (uint8_t)(color >> 16),
                           (uint8_t)(color >> 8));
    SDL_SetTextureAlphaMod(w->atlas, (uint8_t)color);
    SDL_RenderCopy(w->renderer, w->atlas, &from, &to);
}

void paint_box(const window *w, SDL_Rect box, uint32_t color) {
    SDL_Rect pixels = in_pixels(w, box);
    SDL_SetRenderDrawColor(w->renderer, (uint8_t)(color >> 24), (uint8_t)(color >> 16),
                           (uint8_t)(color >> 8), (uint8_t)color);
    if (box.w > 0 && box.h > 0)
        SDL_RenderFillRect(w->renderer, &pixels);
}

void paint_round_box(const window *w, SDL_Rect box, uint32_t color) {
    if (box.w < 2 * CORNER || box.h < 2 * CORNER) {
        paint_box(w, box, color);
        return;
    }

    paint_box(w, (SDL_Rect){box.x, box.y + CORNER, box.w, box.h - 2 * CORNER}, color);
    for (int low = 0; low < 2; low++) {
        int y = box.y + low * (box.h - CORNER);
        paint_box(w, (SDL_Rect){box.x + CORNER, y, box.w - 2 * CORNER, CORNER}, color);
        for (int right = 0; right < 2; right++)
            blit(w, (SDL_Rect){DISC_X + right * CORNER, low * CORNER, CORNER, CORNER},
                 box.x + right * (box.w - CORNER), y, color);
    }
}

const char *next_character(const char *at) {
    do
        at++;
    while ((*at & 0xc0) == 0x80);
    return at;
}

static void paint_character(const window *w, int x, int y, uint32_t color, char character) {
    int glyph = character - FIRST_GLYPH;
    if (glyph < 0 || glyph >= GLYPH_COUNT)
        glyph = character == '\t' ? 0 : '?' - FIRST_GLYPH;
    if (glyph > 0)
        blit(w, (SDL_Rect){glyph * GLYPH_WIDTH, 0, GLYPH_WIDTH, GLYPH_HEIGHT}, x, y, color);
}

int text_width(const char *text) {
    int width = 0;
    for (; *text; text = next_character(text))
        width += GLYPH_WIDTH;
    return width;
}

int paint_text(const window *w, int x, int y, int max_width, uint32_t color, const char *text) {
    int end = x + max_width - GLYPH_WIDTH;
    int dots = text_width(text) > max_width ? end - 2 * GLYPH_WIDTH : end;
    for (; *text && x <= end; text = next_character(text), x += GLYPH_WIDTH)
        paint_character(w, x, y, color, (char)(x > dots ? '.' : *text));
    return x;
}

static const char *end_of_line(const char *text, int max_width) {
    const char *space = NULL;
    const char *at = text;
    for (int width = 0; *at && *at != '\n'; at = next_character(at), width += GLYPH_WIDTH) {
        if (*at == ' ')
            space = at;
        if (width + GLYPH_WIDTH > max_width && at > text)
            return space ? space : at;
    }
    return at;
}

int paint_paragraph(const window *w, int x, int y, int max_width, uint32_t color,
                    const char *text) {
    int height = 0;
    for (; *text; text += *text == ' ' || *text == '\n', height += LINE_HEIGHT) {
        const char *end = end_of_line(text, max_width);
        for (int pen = x; text < end; text = next_character(text), pen += GLYPH_WIDTH)
            if (w)
                paint_character(w, pen, y + height, color, *text);
    }
    return height;
}
