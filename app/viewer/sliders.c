// The panel of sliders: where each lies, and how it looks.
#include "viewer.h"

#include "font.h"
#include "mote/math/scalar.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PANEL_WIDTH 312
#define FIELDS_WIDTH 180
#define ROW_HEIGHT 22
#define GAP 3
#define TIP_WIDTH 300

// An iterator over the panel's rows. A heading's row refers to the control that follows it.
typedef struct row {
    const viewer *v;
    control *control;
    bool is_heading;
    int y;
} row;

static bool same_owner(const control *a, const control *b) {
    return owner_length(a) == owner_length(b) &&
           strncmp(a->parameter->name, b->parameter->name, owner_length(a)) == 0;
}

static row first_row(const viewer *v) {
    const control_set *controls = &v->scene.controls;
    return (row){v, controls->count > 0 ? controls->items : NULL, true,
                 MARGIN + PADDING / 2 - v->scroll};
}

static void next_row(row *at) {
    const control *end = at->v->scene.controls.items + at->v->scene.controls.count;
    const control *last = at->control;
    at->y += ROW_HEIGHT;
    if (at->is_heading && !last->is_folded) {
        at->is_heading = false;
        return;
    }

    do
        at->control++;
    while (at->is_heading && at->control < end && same_owner(at->control, last));
    at->control = at->control < end ? at->control : NULL;
    at->is_heading = at->control && !same_owner(at->control, last);
}

static int content_height(const viewer *v) {
    row at = first_row(v);
    while (at.control)
        next_row(&at);
    return v->scene.controls.count > 0 ? at.y - first_row(v).y + PADDING : 0;
}

SDL_Rect sliders_box(const viewer *v) {
    int max_height = timeline_box(v).y - 2 * MARGIN;
    return (SDL_Rect){v->screen.width - MARGIN - PANEL_WIDTH, MARGIN, PANEL_WIDTH,
                      SDL_min(content_height(v), max_height)};
}

void scroll_sliders(viewer *v, int points) {
    int most = content_height(v) - sliders_box(v).h;
    v->scroll = SDL_max(SDL_min(v->scroll + points, most), 0);
}

int field_width(const control *c) {
    return (FIELDS_WIDTH + GAP) / c->parameter->count - GAP;
}

static SDL_Rect field_box(const row *at, int component) {
    int left = at->v->screen.width - MARGIN - PADDING - FIELDS_WIDTH;
    return (SDL_Rect){left + component * (field_width(at->control) + GAP), at->y + 2,
                      field_width(at->control), ROW_HEIGHT - 4};
}

control_hit control_at(const viewer *v, SDL_Point position) {
    SDL_Rect panel = sliders_box(v);
    row at = first_row(v);
    while (at.control && position.y >= at.y + ROW_HEIGHT)
        next_row(&at);
    if (!at.control || !SDL_PointInRect(&position, &panel))
        return (control_hit){NULL, 0};

    int component = at.control->parameter->count - 1;
    while (component > CONTROL_LABEL && position.x < field_box(&at, component).x)
        component--;
    return (control_hit){at.control, at.is_heading ? CONTROL_HEADING : component};
}

// With as many digits as fit.
static void format_value(const control *c, double value, int max_width, char *text, size_t size) {
    snprintf(text, size, "%s", value != 0 ? "on" : "off");
    for (int digits = is_integer(c) ? 10 : 7; digits > 0 && !is_toggle(c); digits--) {
        snprintf(text, size, "%.*g", digits, value);
        if (text_width(text) <= max_width)
            return;
    }
}

static void paint_field(const row *at, int component, bool is_hot) {
    const window *w = &at->v->screen;
    const control *c = at->control;
    SDL_Rect box = field_box(at, component);
    double value = c->values[component];
    paint_round_box(w, box, COLOR_FIELD + (is_hot ? 0x14 : 0));

    // The bar runs from zero, or from the end that is nearest to it.
    int ends[2];
    for (int i = 0; i < 2; i++) {
        float along = mote_unlerp((float)c->low, (float)c->high, i ? (float)value : 0);
        ends[i] = (int)((float)box.w * mote_clamp(along, 0, 1));
    }
    SDL_Rect bar = {box.x + SDL_min(ends[0], ends[1]), box.y, abs(ends[1] - ends[0]), box.h};
    bool has_moved = value != c->defaults[component];
    paint_round_box(w, bar, has_moved ? COLOR_CHANGED : COLOR_FILL);

    char text[64];
    format_value(c, value, box.w - 2, text, sizeof text);
    bool has_unit = c->parameter->count == 1 && c->parameter->unit[0];
    int width = text_width(text) + (has_unit ? GLYPH_WIDTH + text_width(c->parameter->unit) : 0);
    int x = paint_text(w, box.x + SDL_max(box.w - width, 0) / 2, box.y + 3, box.w,
                       has_moved ? COLOR_ACCENT : COLOR_TEXT, text);
    if (has_unit)
        paint_text(w, x + GLYPH_WIDTH, box.y + 3, box.x + box.w - x - GLYPH_WIDTH, COLOR_DIM,
                   c->parameter->unit);
}

static uint32_t swatch_color(const control *c) {
    uint32_t color = 0;
    for (int i = 0; i < 3; i++)
        color = (color | (uint32_t)(255 * powf(mote_clamp((float)c->values[i], 0, 1), 1 / 2.2f)))
                << 8;
    return color | 0xff;
}

static void paint_row(const row *at, control_hit hot) {
    const window *w = &at->v->screen;
    const mote_live_parameter *parameter = at->control->parameter;
    int x = w->width - MARGIN - PANEL_WIDTH + PADDING;
    int owner = owner_length(at->control);

    if (at->is_heading) {
        char name[128];
        snprintf(name, sizeof name, "%s %.*s", at->control->is_folded ? "+" : "-",
                 owner ? owner : 10, owner ? parameter->name : "parameters");
        paint_text(w, x, at->y + 6, PANEL_WIDTH - 2 * PADDING, COLOR_TEXT, name);
        return;
    }

    bool is_color = strcmp(parameter->type, "color") == 0;
    int max_width = field_box(at, 0).x - x - GAP - (is_color ? 16 : 0);
    paint_text(w, x, at->y + 5, max_width, COLOR_DIM, parameter->name + owner + (owner > 0));
    if (is_color)
        paint_round_box(w, (SDL_Rect){x + max_width, at->y + 5, 12, 12}, swatch_color(at->control));
    for (int i = 0; i < parameter->count; i++)
        paint_field(at, i, hot.control == at->control && hot.component == i);
}

static void paint_tip(const viewer *v, const mote_live_parameter *parameter) {
    char text[NOTICE_SIZE];
    snprintf(text, sizeof text, parameter->unit[0] ? "%s (%s)" : "%s", parameter->name,
             parameter->unit);

    int max_width = TIP_WIDTH - 2 * PADDING;
    int heading = paint_paragraph(NULL, 0, 0, max_width, 0, text);
    int height = heading + paint_paragraph(NULL, 0, 0, max_width, 0, parameter->help) + PADDING + 4;
    int y = SDL_min(v->input.pointer.y - height / 2, timeline_box(v).y - MARGIN - height);
    SDL_Rect box = {sliders_box(v).x - TIP_WIDTH - MARGIN / 2, SDL_max(y, MARGIN), TIP_WIDTH,
                    height};

    paint_round_box(&v->screen, box, COLOR_PANEL);
    paint_paragraph(&v->screen, box.x + PADDING, box.y + PADDING, max_width, COLOR_TEXT, text);
    paint_paragraph(&v->screen, box.x + PADDING, box.y + PADDING + heading, max_width, COLOR_DIM,
                    parameter->help);
}

static void paint_scroll_bar(const viewer *v, SDL_Rect panel) {
    int whole = content_height(v);
    if (whole <= SDL_max(panel.h, 0))
        return;

    SDL_Rect bar = {panel.x + panel.w - 5, panel.y + 4 + (panel.h - 8) * v->scroll / whole, 2,
                    (panel.h - 8) * panel.h / whole};
    paint_box(&v->screen, bar, COLOR_FILL);
}

void paint_sliders(const viewer *v) {
    const window *w = &v->screen;
    if (v->scene.controls.count == 0)
        return;

    control_hit hot = v->input.drag == DRAG_CONTROL ? v->input.held : (control_hit){NULL, 0};
    if (v->input.drag == DRAG_NONE)
        hot = control_at(v, v->input.pointer);

    SDL_Rect panel = sliders_box(v);
    SDL_Rect clip = {0, (panel.y + 2) * w->density, w->width * w->density,
                     (panel.h - 4) * w->density};
    paint_round_box(w, panel, COLOR_PANEL);
    SDL_RenderSetClipRect(w->renderer, &clip);
    for (row at = first_row(v); at.control && at.y < panel.y + panel.h; next_row(&at))
        if (at.y + ROW_HEIGHT > panel.y)
            paint_row(&at, hot);
    SDL_RenderSetClipRect(w->renderer, NULL);

    paint_scroll_bar(v, panel);
    if (hot.control && hot.component != CONTROL_HEADING && v->input.drag == DRAG_NONE)
        paint_tip(v, hot.control->parameter);
}
