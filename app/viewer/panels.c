// Paints all that lies over the picture: the timeline, errors, notices and the help.
#include "viewer.h"

#include "font.h"

#include <string.h>

#define TIMELINE_HEIGHT 32
#define HELP_WIDTH 520
#define HELP_INDENT (16 * GLYPH_WIDTH)
#define WIDEST_MESSAGE 860

const char *scene_name(const viewer *v) {
    return mote_path_name(v->options->path);
}

SDL_Rect timeline_box(const viewer *v) {
    return (SDL_Rect){MARGIN, v->screen.height - MARGIN - TIMELINE_HEIGHT,
                      v->screen.width - 2 * MARGIN, TIMELINE_HEIGHT};
}

SDL_Rect timeline_track(const viewer *v) {
    SDL_Rect box = timeline_box(v);
    return (SDL_Rect){box.x + 112, box.y + box.h / 2 - 2, SDL_max(box.w - 112 - 72, 1), 4};
}

static void paint_button(const viewer *v, int x, int middle) {
    for (int i = 0; i < 11; i++) {
        int half = v->timeline.is_playing ? (i < 4 || i > 6) * 6 : (12 - i) / 2;
        paint_box(&v->screen, (SDL_Rect){x + i, middle - half, 1, 2 * half}, COLOR_TEXT);
    }
}

static int along_track(const viewer *v, double time) {
    return v->timeline.length > 0
               ? (int)(timeline_track(v).w * SDL_min(time / v->timeline.length, 1))
               : 0;
}

static void paint_timeline(const viewer *v) {
    const window *w = &v->screen;
    SDL_Rect box = timeline_box(v);
    SDL_Rect track = timeline_track(v);
    paint_round_box(w, box, COLOR_PANEL);
    paint_button(v, box.x + 14, box.y + box.h / 2);

    char time[32];
    snprintf(time, sizeof time, "%7.2f s", v->timeline.time);
    paint_text(w, box.x + 32, box.y + 10, 10 * GLYPH_WIDTH, COLOR_TEXT, time);
    paint_text(w, track.x + track.w + 18, box.y + 10, 6 * GLYPH_WIDTH, COLOR_DIM, "H help");

    SDL_Rect reached = {track.x, track.y, along_track(v, mote_sim_time(v->scene.run.sim)), track.h};
    paint_box(w, track, COLOR_FIELD + 0x10);
    paint_box(w, reached, COLOR_FILL | 0xc0);
    paint_round_box(w,
                    (SDL_Rect){track.x + along_track(v, v->timeline.time) - 4, track.y - 6, 8, 16},
                    COLOR_TEXT);
}

static int message_width(const viewer *v) {
    int beside = v->shows_panels && v->scene.controls.count > 0 ? sliders_box(v).w + MARGIN : 0;
    int max_width = v->screen.width - 2 * MARGIN - 3 * PADDING;
    return SDL_min(max_width - (max_width > 2 * beside ? beside : 0), WIDEST_MESSAGE);
}

// A line that wrapped would part from its caret, so only as much of it shows as fits.
static void format_error(const viewer *v, char *text, size_t size) {
    mote_error plain = v->error;
    plain.excerpt[0] = 0;
    size_t length = strlen(mote_error_format(&plain, text, size));

    const char *start = v->error.excerpt, *caret = start + v->error.caret;
    int cells = SDL_max(message_width(v) / GLYPH_WIDTH, 1);
    int column = (text_width(start) - text_width(caret)) / GLYPH_WIDTH;
    for (; column > cells * 2 / 3 && text_width(start) >= cells * GLYPH_WIDTH; column--)
        start = next_character(start);

    const char *end = start;
    for (int i = 0; i < cells && *end; i++)
        end = next_character(end);
    if (v->error.excerpt[0])
        snprintf(text + length, size - length, "\n%.*s\n%*s^", (int)(end - start), start, column,
                 "");
}

// Paints a message above `bottom`, with a stripe of its colour. Returns the bottom for the next
// one.
static int paint_message(const viewer *v, int bottom, uint32_t color, const char *text) {
    int max_width = SDL_min(message_width(v), text_width(text));
    int height = paint_paragraph(NULL, 0, 0, max_width, 0, text) + PADDING + 4;
    SDL_Rect box = {MARGIN, bottom - height, max_width + 3 * PADDING, height};
    paint_round_box(&v->screen, box, COLOR_PANEL | 0xf0);
    paint_box(&v->screen, (SDL_Rect){box.x + 7, box.y + 8, 2, box.h - 16}, color);
    paint_paragraph(&v->screen, box.x + 2 * PADDING, box.y + PADDING, max_width,
                    color == COLOR_ERROR ? color : COLOR_TEXT, text);
    return box.y - MARGIN / 2;
}

static void paint_messages(const viewer *v) {
    int bottom = v->shows_panels ? timeline_box(v).y - MARGIN : v->screen.height - MARGIN;
    char text[MOTE_ERROR_TEXT_SIZE];
    if (v->error.status != MOTE_OK) {
        format_error(v, text, sizeof text);
        bottom = paint_message(v, bottom, COLOR_ERROR, text);
    }
    if (v->notice[0])
        paint_message(v, bottom, COLOR_ACCENT, v->notice);
}

static void paint_help_line(const viewer *v, SDL_Point *pen, const char *label, const char *help) {
    paint_text(&v->screen, pen->x, pen->y, HELP_INDENT, COLOR_ACCENT, label);
    paint_text(&v->screen, pen->x + HELP_INDENT, pen->y, HELP_WIDTH, COLOR_TEXT, help);
    pen->y += LINE_HEIGHT + 2;
}

static void paint_help(const viewer *v) {
    const char *const gestures[][2] = {
        {"Drag", mouse_parameter(v) ? "Move the scene's `mouse`" : "Orbit"},
        {"Right drag", "Orbit"},
        {"Shift drag", "Pan; so does the middle button"},
        {"Wheel", "Zoom"},
        {"Drag a slider", "Change it; with Shift, finely"},
        {"Right click one", "Back to the scene's value"},
        {"Save a file", "Reload the scene"},
    };
    int lines = COUNT_OF(gestures) + 1;
    for (const key_binding *each = key_bindings; each->label; each++)
        lines++;

    int height = lines * (LINE_HEIGHT + 2) + 3 * PADDING;
    SDL_Rect box = {SDL_max(v->screen.width - HELP_WIDTH, 0) / 2,
                    SDL_max(v->screen.height - height, 0) / 2, HELP_WIDTH, height};
    SDL_Point pen = {box.x + 2 * PADDING, box.y + 2 * PADDING};
    paint_round_box(&v->screen, box, COLOR_PANEL | 0xf0);

    for (int i = 0; i < COUNT_OF(gestures); i++)
        paint_help_line(v, &pen, gestures[i][0], gestures[i][1]);
    paint_help_line(v, &pen, "", "");
    for (const key_binding *each = key_bindings; each->label; each++)
        paint_help_line(v, &pen, each->label, each->help);
}

void paint_panels(const viewer *v) {
    if (v->shows_panels) {
        paint_stats(v);
        paint_sliders(v);
        paint_timeline(v);
    }
    paint_messages(v);
    if (v->shows_help)
        paint_help(v);
}
