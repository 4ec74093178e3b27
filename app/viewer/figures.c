// The panel of figures: the frame rate, each system's points, and where the time goes.
#include "viewer.h"

#include "font.h"
#include "mote/profile.h"

#define PANEL_WIDTH 264

// Once the sheet is full, its last line is written over.
static figure *add_line(figures *sheet, uint32_t color, const char *start, const char *label) {
    sheet->count += sheet->count < MAX_FIGURES;
    figure *added = &sheet->lines[sheet->count - 1];
    *added = (figure){.color = color};
    snprintf(added->label, sizeof added->label, "%s%s", start, label);
    return added;
}

static void put_count(figure *to, uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%llu", (unsigned long long)count);
    char *at = to->value;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits[i];
    }
}

// The mean of some times. With none to go by, the line keeps what it last showed.
static void put_time(figure *to, const figure *before, double seconds, int count) {
    if (count > 0)
        snprintf(to->value, sizeof to->value, "%.2f ms", 1e3 * seconds / count);
    else if (strcmp(to->label, before->label) == 0)
        memcpy(to->value, before->value, sizeof to->value);
}

static void add_counts(figures *sheet, const viewer *v, int system) {
    const char *name = mote_effect_system(v->now.run.effect, system)->name;
    figure *heading = add_line(sheet, COLOR_TEXT, "", name);
    if (wants_gpu(v->options)) {
        int count = count_on_gpu(&v->now.run, system, NULL);
        if (count >= 0)
            put_count(heading, (uint64_t)count);
        return;
    }

    const mote_points *points = mote_sim_points(v->now.run.sim, name);
    put_count(heading, (uint64_t)points->count);
    if (points->dropped > 0)
        put_count(add_line(sheet, COLOR_ACCENT, " ", "dropped"), points->dropped);
    if (points->non_finite > 0)
        put_count(add_line(sheet, COLOR_ACCENT, " ", "not finite"), points->non_finite);
}

// Gives the seconds of all steps.
static double add_systems(figures *sheet, const viewer *v) {
    const session *run = &v->now.run;
    double total = 0;
    for (int system = 0, next = 0; mote_effect_system(run->effect, system); system++) {
        const char *name = mote_effect_system(run->effect, system)->name;
        add_counts(sheet, v, system);

        const mote_cost *cost;
        for (; (cost = mote_sim_cost(run->sim, next)) && strcmp(cost->system, name) == 0; next++) {
            figure *line = add_line(sheet, COLOR_DIM, " ", cost->name);
            put_time(line, &v->sheet.lines[sheet->count - 1], cost->seconds, v->sheet.steps);
            total += cost->seconds;
        }
    }
    return total;
}

// GL only queues its work, so the time that it takes here says nothing.
void gather_figures(viewer *v) {
    const figures *last = &v->sheet;
    const picture *image = &v->now.image;
    figures sheet = {.since = clock_seconds()};
    figure *title = add_line(&sheet, COLOR_ACCENT, "", scene_name(v));
    bool is_emulated = wants_gpu(v->options) && is_software_gl(&v->now.run);
    figure *step =
        add_line(&sheet, COLOR_DIM, "step on ", is_emulated ? "software gl" : v->options->backend);
    figure *draw = add_line(&sheet, COLOR_DIM, "draw on ", image->by->name);

    put_time(step, &last->lines[1], add_systems(&sheet, v), last->steps);
    if (v->clock.is_playing && last->pictures > 1)
        snprintf(title->value, sizeof title->value, "%.0f fps",
                 last->pictures / (sheet.since - last->since));
    if (!v->screen.uses_gl)
        put_time(draw, &last->lines[2], last->drawing_seconds, last->pictures);
    else if (image->reads_back)
        snprintf(draw->value, sizeof draw->value, "reads back");

    mote_sim_profile(v->now.run.sim, clock_seconds, NULL);
    v->sheet = sheet;
}

void paint_figures(const viewer *v) {
    int fitting = (timeline_box(v).y - 2 * MARGIN - PADDING) / LINE_HEIGHT;
    int count = SDL_min(v->sheet.count, fitting);
    paint_round_box(&v->screen,
                    (SDL_Rect){MARGIN, MARGIN, PANEL_WIDTH, count * LINE_HEIGHT + PADDING + 4},
                    COLOR_PANEL);

    for (int i = 0; i < count; i++) {
        const figure *line = &v->sheet.lines[i];
        int y = MARGIN + PADDING + i * LINE_HEIGHT;
        int room = PANEL_WIDTH - 2 * PADDING - text_width(line->value);
        paint_text(&v->screen, MARGIN + PADDING, y, room - GLYPH_WIDTH, line->color, line->label);
        paint_text(&v->screen, MARGIN + PADDING + room, y, PANEL_WIDTH, line->color, line->value);
    }
}
