// Acts on the window's events, and above all on the mouse.
#include "viewer.h"

#include "orbit.h"

#include <math.h>
#include <string.h>

#define ZOOM_PER_NOTCH 0.88f
#define SCROLL_PER_NOTCH 44
#define FINE_DRAG 0.1f

const mote_live_parameter *mouse_parameter(const viewer *v) {
    const mote_live_parameter *each;
    for (int i = 0; (each = mote_effect_parameter(v->now.run.effect, i)); i++)
        if (strcmp(each->name, MOUSE_NAME) == 0)
            return strcmp(each->type, "vec2") == 0 || strcmp(each->type, "vec3") == 0 ? each : NULL;
    return NULL;
}

static mote_vec2 in_heights(const viewer *v, int right, int down) {
    return mote_vec2_scale(mote_vec2_make((float)right, (float)-down), 1 / (float)v->screen.height);
}

static mote_vec2 pointer_of(const viewer *v) {
    return in_heights(v, v->hand.pointer.x - v->screen.width / 2,
                      v->hand.pointer.y - v->screen.height / 2);
}

static mote_camera *take_camera(viewer *v) {
    if (!v->has_own_camera)
        v->camera = *picture_camera(&v->now.image);
    v->has_own_camera = true;
    v->now.image.is_current = false;
    return &v->camera;
}

// A vec2 lies in the plane z = 0, as a crowd does. A vec3 keeps its distance from the camera.
static void move_point(viewer *v) {
    const mote_live_parameter *mouse = mouse_parameter(v);
    const mote_camera *camera = picture_camera(&v->now.image);
    float place[3] = {0};
    if (!mouse || !mote_sim_get(v->now.run.sim, MOUSE_NAME, place, mouse->count, NULL))
        return;

    mote_vec3 point = {place[0], place[1], place[2]};
    point_under(camera, pointer_of(v),
                mouse->count == 2 ? mote_vec3_make(0, 0, 1) : camera_forward(camera), &point);
    mote_sim_set(v->now.run.sim, MOUSE_NAME, (const float[]){point.x, point.y, point.z},
                 mouse->count, NULL);
    v->now.past.has_strayed = true;
}

// The scene need not have the parameter.
static void set_mouse_down(const viewer *v, float value) {
    mote_sim_set(v->now.run.sim, MOUSE_DOWN_NAME, &value, 1, NULL);
}

static void set_knob(viewer *v, const knob *k) {
    mote_error error;
    if (!mote_sim_set_doubles(v->now.run.sim, k->handle, k->values, k->parameter->count, &error))
        show_notice(v, error.message);
    v->has_new_values = true;
    forget_history(&v->now.past);
}

static void drag_knob(viewer *v, int points) {
    input *hand = &v->hand;
    knob *k = hand->held.of;
    double per_point = (k->high - k->low) / field_width(k);
    hand->held_value += points * per_point * (hand->is_shifted ? FINE_DRAG : 1);
    hand->held_value = fmin(fmax(hand->held_value, k->parameter->min), k->parameter->max);
    turn_knob(k, hand->held.component, hand->held_value);
    set_knob(v, k);
}

static void scrub(viewer *v) {
    SDL_Rect track = timeline_track(v);
    double along = (double)(v->hand.pointer.x - track.x) / track.w;
    go_to(v, v->clock.length * fmin(fmax(along, 0), 1));
}

static void move_pointer(viewer *v, SDL_Point to) {
    SDL_Point move = {to.x - v->hand.pointer.x, to.y - v->hand.pointer.y};
    v->hand.pointer = to;

    if (v->hand.drag == DRAG_ORBIT)
        orbit_camera(take_camera(v), in_heights(v, move.x, move.y));
    else if (v->hand.drag == DRAG_PAN)
        pan_camera(take_camera(v), in_heights(v, move.x, move.y));
    else if (v->hand.drag == DRAG_SCRUB)
        scrub(v);
    else if (v->hand.drag == DRAG_KNOB && move.x != 0)
        drag_knob(v, move.x);
    else if (v->hand.drag == DRAG_POINT)
        move_point(v);
}

static drag_kind press_knob(viewer *v, knob_part part, int button) {
    knob *k = part.of;
    if (part.component == KNOB_HEADING) {
        k->is_folded = !k->is_folded;
        scroll_sliders(v, 0);
    } else if (button == SDL_BUTTON_RIGHT) {
        memcpy(k->values, k->written, sizeof k->values);
        fit_span(k);
        set_knob(v, k);
    } else if (part.component != KNOB_LABEL && is_switch(k)) {
        k->values[part.component] = 1 - k->values[part.component];
        set_knob(v, k);
    } else if (part.component != KNOB_LABEL) {
        v->hand.held = part;
        v->hand.held_value = k->values[part.component];
        return DRAG_KNOB;
    }
    return DRAG_NONE;
}

static drag_kind press_timeline(viewer *v) {
    if (v->hand.pointer.x < timeline_track(v).x - PADDING) {
        toggle_pause(v);
        return DRAG_NONE;
    }
    scrub(v);
    return DRAG_SCRUB;
}

static bool is_over(const viewer *v, SDL_Rect panel) {
    return v->shows_panels && SDL_PointInRect(&v->hand.pointer, &panel);
}

static drag_kind press(viewer *v, int button) {
    v->shows_help = false;
    if (is_over(v, timeline_box(v)))
        return press_timeline(v);
    if (is_over(v, sliders_box(v))) {
        knob_part part = knob_at(v, v->hand.pointer);
        return part.of ? press_knob(v, part, button) : DRAG_NONE;
    }

    if (button == SDL_BUTTON_MIDDLE || v->hand.is_shifted)
        return DRAG_PAN;
    if (button != SDL_BUTTON_LEFT || !mouse_parameter(v))
        return DRAG_ORBIT;

    move_point(v);
    set_mouse_down(v, 1);
    return DRAG_POINT;
}

static void release(viewer *v) {
    const knob *k = v->hand.held.of;
    if (v->hand.drag == DRAG_POINT)
        set_mouse_down(v, 0);
    if (v->hand.drag == DRAG_KNOB && (k->values[v->hand.held.component] >= k->high ||
                                      k->values[v->hand.held.component] <= k->low))
        fit_span(v->hand.held.of);
    v->hand.drag = DRAG_NONE;
}

static void handle_button(viewer *v, const SDL_MouseButtonEvent *event) {
    move_pointer(v, (SDL_Point){event->x, event->y});
    if (event->state == SDL_PRESSED && v->hand.drag == DRAG_NONE) {
        v->hand.button = event->button;
        v->hand.drag = press(v, event->button);
    } else if (event->state == SDL_RELEASED && event->button == v->hand.button) {
        release(v);
    }
}

static void turn_wheel(viewer *v, int notches) {
    if (is_over(v, sliders_box(v)))
        scroll_sliders(v, -notches * SCROLL_PER_NOTCH);
    else if (notches != 0)
        zoom_camera(take_camera(v), powf(ZOOM_PER_NOTCH, (float)notches), pointer_of(v));
}

// Shift is followed through its events: SDL's own state is that after all that are queued.
static void handle_key(viewer *v, const SDL_KeyboardEvent *event) {
    v->hand.is_shifted = event->keysym.mod & KMOD_SHIFT;
    if (event->state == SDL_PRESSED)
        press_key(v, event);
}

void handle_event(viewer *v, const SDL_Event *event) {
    v->needs_painting = true;
    switch (event->type) {
    case SDL_QUIT:
        v->is_done = true;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        handle_key(v, &event->key);
        break;
    case SDL_MOUSEMOTION:
        move_pointer(v, (SDL_Point){event->motion.x, event->motion.y});
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        handle_button(v, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        turn_wheel(v, event->wheel.y);
        break;
    case SDL_WINDOWEVENT:
        if (measure_window(&v->screen))
            scroll_sliders(v, 0);
        break;
    default:
        break;
    }
}
