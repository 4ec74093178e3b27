// The statistics panel: the frame rate, each system's particle count, and where the time goes.
#include "viewer.h"

#include "font.h"
#include "mote/profile.h"

#define PANEL_WIDTH 264

// Once the panel is full, its last line is overwritten.
static stats_line *add_line(stats_panel *stats, uint32_t color, const char *start,
                            const char *label) {
    stats->count += stats->count < MAX_STATS_LINES;
    stats_line *added = &stats->lines[stats->count - 1];
    *added = (stats_line){.color = color};
    snprintf(added->label, sizeof added->label, "%s%s", start, label);
    return added;
}

static void put_count(stats_line *to, uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%llu", (unsigned long long)count);
    char *at = to->value;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits[i];
    }
}

// Shows the mean of `count` timings. With none, the line keeps its previous value.
static void put_time(stats_line *to, const stats_line *before, double seconds, int count) {
    if (count > 0)
        snprintf(to->value, sizeof to->value, "%.2f ms", 1e3 * seconds / count);
    else if (strcmp(to->label, before->label) == 0)
        memcpy(to->value, before->value, sizeof to->value);
}

static void add_counts(stats_panel *stats, const viewer *v, int system) {
    const char *name = mote_effect_system(v->scene.run.effect, system)->name;
    stats_line *heading = add_line(stats, COLOR_TEXT, "", name);
    if (wants_gpu(v->options)) {
        int count = count_on_gpu(&v->scene.run, system, NULL);
        if (count >= 0)
            put_count(heading, (uint64_t)count);
        return;
    }

    const mote_points *points = mote_sim_points(v->scene.run.sim, name);
    put_count(heading, (uint64_t)points->count);
    if (points->dropped > 0)
        put_count(add_line(stats, COLOR_ACCENT, " ", "dropped"), points->dropped);
    if (points->non_finite > 0)
        put_count(add_line(stats, COLOR_ACCENT, " ", "not finite"), points->non_finite);
}

// Returns the total seconds spent in steps.
static double add_systems(stats_panel *stats, const viewer *v) {
    const session *run = &v->scene.run;
    double total = 0;
    for (int system = 0, next = 0; mote_effect_system(run->effect, system); system++) {
        const char *name = mote_effect_system(run->effect, system)->name;
        add_counts(stats, v, system);

        const mote_cost *cost;
        for (; (cost = mote_sim_cost(run->sim, next)) && strcmp(cost->system, name) == 0; next++) {
            stats_line *line = add_line(stats, COLOR_DIM, " ", cost->name);
            put_time(line, &v->stats.lines[stats->count - 1], cost->seconds, v->stats.steps);
            total += cost->seconds;
        }
    }
    return total;
}

// GL only queues its work, so the time that it takes here says nothing.
void update_stats(viewer *v) {
    const stats_panel *last = &v->stats;
    const picture *image = &v->scene.image;
    stats_panel stats = {.since = mote_os_seconds()};
    stats_line *title = add_line(&stats, COLOR_ACCENT, "", scene_name(v));
    bool is_emulated = wants_gpu(v->options) && is_software_gl(&v->scene.run);
    stats_line *step =
        add_line(&stats, COLOR_DIM, "step on ", is_emulated ? "software gpu" : v->options->backend);
    stats_line *draw = add_line(&stats, COLOR_DIM, "draw on ", image->backend->name);

    put_time(step, &last->lines[1], add_systems(&stats, v), last->steps);
    if (v->timeline.is_playing && last->pictures > 1)
        snprintf(title->value, sizeof title->value, "%.0f fps",
                 last->pictures / (stats.since - last->since));
    if (image->reads_back)
        snprintf(draw->value, sizeof draw->value, "reads back");
    else if (!v->screen.uses_gl)
        put_time(draw, &last->lines[2], last->drawing_seconds, last->pictures);

    mote_sim_profile(v->scene.run.sim, mote_os_seconds, NULL);
    v->stats = stats;
}

void paint_stats(const viewer *v) {
    int fitting = (timeline_box(v).y - 2 * MARGIN - PADDING) / LINE_HEIGHT;
    int count = SDL_min(v->stats.count, fitting);
    paint_round_box(&v->screen,
                    (SDL_Rect){MARGIN, MARGIN, PANEL_WIDTH, count * LINE_HEIGHT + PADDING + 4},
                    COLOR_PANEL);

    for (int i = 0; i < count; i++) {
        const stats_line *line = &v->stats.lines[i];
        int y = MARGIN + PADDING + i * LINE_HEIGHT;
        int max_width = PANEL_WIDTH - 2 * PADDING - text_width(line->value);
        paint_text(&v->screen, MARGIN + PADDING, y, max_width - GLYPH_WIDTH, line->color,
                   line->label);
        paint_text(&v->screen, MARGIN + PADDING + max_width, y, PANEL_WIDTH, line->color,
                   line->value);
    }
}
