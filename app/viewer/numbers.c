// The panel of figures: the frame rate, each system's points, and where the time goes.
#include "viewer.h"

#include "font.h"

#define PANEL_WIDTH 236
#define MAX_LINES 40

typedef struct line {
    char label[64];
    char figure[32];
    uint32_t color;
} line;

typedef struct sheet {
    line lines[MAX_LINES];
    int count;
} sheet;

// Once the sheet is full, its last line is written over.
static line *add_line(sheet *page, uint32_t color, const char *indent, const char *label) {
    page->count += page->count < MAX_LINES;
    line *added = &page->lines[page->count - 1];
    *added = (line){.color = color};
    snprintf(added->label, sizeof added->label, "%s%s", indent, label);
    return added;
}

static void put_count(line *to, uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%llu", (unsigned long long)count);
    char *at = to->figure;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits[i];
    }
}

static void put_time(line *to, double seconds) {
    snprintf(to->figure, sizeof to->figure, "%.2f ms", 1e3 * seconds);
}

static void add_system(sheet *page, const viewer *v, const char *name) {
    const mote_points *points = mote_sim_points(v->now.run.sim, name);
    put_count(add_line(page, COLOR_TEXT, "", name), (uint64_t)points->count);
    if (points->dropped > 0)
        put_count(add_line(page, COLOR_ACCENT, "  ", "dropped"), points->dropped);
    if (points->non_finite > 0)
        put_count(add_line(page, COLOR_ACCENT, "  ", "not finite"), points->non_finite);
}

void paint_numbers(const viewer *v) {
    sheet page = {0};
    line *title = add_line(&page, COLOR_ACCENT, "", scene_name(v));
    if (v->clock.is_playing && v->spent.frame > 0)
        snprintf(title->figure, sizeof title->figure, "%.0f fps", 1 / v->spent.frame);
    put_time(add_line(&page, COLOR_DIM, "step on ", v->options->backend), v->spent.step);
    put_time(add_line(&page, COLOR_DIM, "draw on ", "cpu"), v->spent.draw);

    for (int i = 0; mote_effect_system(v->now.run.effect, i); i++)
        add_system(&page, v, mote_effect_system(v->now.run.effect, i)->name);

    int count = SDL_min(page.count, (timeline_box(v).y - 2 * MARGIN - PADDING) / LINE_HEIGHT);
    paint_round_box(&v->screen,
                    (SDL_Rect){MARGIN, MARGIN, PANEL_WIDTH, count * LINE_HEIGHT + PADDING + 4},
                    COLOR_PANEL);
    for (int i = 0; i < count; i++) {
        const line *each = &page.lines[i];
        int y = MARGIN + PADDING + i * LINE_HEIGHT;
        int room = PANEL_WIDTH - 2 * PADDING - text_width(each->figure);
        paint_text(&v->screen, MARGIN + PADDING, y, room - GLYPH_WIDTH, each->color, each->label);
        paint_text(&v->screen, MARGIN + PADDING + room, y, PANEL_WIDTH, each->color, each->figure);
    }
}
