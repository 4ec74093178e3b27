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
    for (int i = 0; (each = mote_effect_parameter(v->scene.run.effect, i)); i++)
        if (strcmp(each->name, MOUSE_NAME) == 0)
            return strcmp(each->type, "vec2") == 0 || strcmp(each->type, "vec3") == 0 ? each : NULL;
    return NULL;
}

static mote_vec2 in_heights(const viewer *v, int right, int down) {
    return mote_vec2_scale(mote_vec2_make((float)right, (float)-down), 1 / (float)v->screen.height);
}

static mote_vec2 pointer_of(const viewer *v) {
    return in_heights(v, v->input.pointer.x - v->screen.width / 2,
                      v->input.pointer.y - v->screen.height / 2);
}

static mote_camera *detach_camera(viewer *v) {
    if (!v->has_user_camera)
        v->camera = *picture_camera(&v->scene.image);
    v->has_user_camera = true;
    v->scene.image.is_current = false;
    return &v->camera;
}

// A vec2 lies in the plane z = 0, as a crowd does. A vec3 keeps its distance from the camera.
static void move_point(viewer *v) {
    const mote_live_parameter *mouse = mouse_parameter(v);
    const mote_camera *camera = picture_camera(&v->scene.image);
    float position[3] = {0};
    if (!mouse || !mote_sim_get(v->scene.run.sim, MOUSE_NAME, position, mouse->count, NULL))
        return;

    mote_vec3 point = {position[0], position[1], position[2]};
    point_under(camera, pointer_of(v),
                mouse->count == 2 ? mote_vec3_make(0, 0, 1) : camera_forward(camera), &point);
    mote_sim_set(v->scene.run.sim, MOUSE_NAME, (const float[]){point.x, point.y, point.z},
                 mouse->count, NULL);
    v->scene.history.has_diverged = true;
}

// The scene need not have the parameter.
static void set_mouse_down(const viewer *v, float value) {
    mote_sim_set(v->scene.run.sim, MOUSE_DOWN_NAME, &value, 1, NULL);
}

static void drag_control(viewer *v, int points) {
    input *mouse = &v->input;
    control *c = mouse->held.control;
    double per_point = (c->high - c->low) / field_width(c);
    mouse->held_value += points * per_point * (mouse->is_shifted ? FINE_DRAG : 1);
    mouse->held_value = fmin(fmax(mouse->held_value, c->parameter->min), c->parameter->max);
    set_control_value(c, mouse->held.component, mouse->held_value);
    apply_control(v, c);
}

static void scrub(viewer *v) {
    SDL_Rect track = timeline_track(v);
    double along = (double)(v->input.pointer.x - track.x) / track.w;
    seek_to(v, v->timeline.length * fmin(fmax(along, 0), 1));
}

static void move_pointer(viewer *v, SDL_Point to) {
    SDL_Point move = {to.x - v->input.pointer.x, to.y - v->input.pointer.y};
    v->input.pointer = to;

    if (v->input.drag == DRAG_ORBIT)
        orbit_camera(detach_camera(v), in_heights(v, move.x, move.y));
    else if (v->input.drag == DRAG_PAN)
        pan_camera(detach_camera(v), in_heights(v, move.x, move.y));
    else if (v->input.drag == DRAG_SCRUB)
        scrub(v);
    else if (v->input.drag == DRAG_CONTROL && move.x != 0)
        drag_control(v, move.x);
    else if (v->input.drag == DRAG_POINT)
        move_point(v);
}

static drag_kind press_control(viewer *v, control_hit hit, int button) {
    control *c = hit.control;
    if (hit.component == CONTROL_HEADING) {
        c->is_folded = !c->is_folded;
        scroll_sliders(v, 0);
    } else if (button == SDL_BUTTON_RIGHT) {
        memcpy(c->values, c->defaults, sizeof c->values);
        fit_range(c);
        apply_control(v, c);
    } else if (hit.component != CONTROL_LABEL && is_toggle(c)) {
        c->values[hit.component] = 1 - c->values[hit.component];
        apply_control(v, c);
    } else if (hit.component != CONTROL_LABEL) {
        v->input.held = hit;
        v->input.held_value = c->values[hit.component];
        return DRAG_CONTROL;
    }
    return DRAG_NONE;
}

static drag_kind press_timeline(viewer *v) {
    if (v->input.pointer.x < timeline_track(v).x - PADDING) {
        toggle_pause(v);
        return DRAG_NONE;
    }
    scrub(v);
    return DRAG_SCRUB;
}

static bool is_over(const viewer *v, SDL_Rect panel) {
    return v->shows_panels && SDL_PointInRect(&v->input.pointer, &panel);
}

static drag_kind press(viewer *v, int button) {
    v->shows_help = false;
    if (is_over(v, timeline_box(v)))
        return press_timeline(v);
    if (is_over(v, sliders_box(v))) {
        control_hit hit = control_at(v, v->input.pointer);
        return hit.control ? press_control(v, hit, button) : DRAG_NONE;
    }

    if (button == SDL_BUTTON_MIDDLE || v->input.is_shifted)
        return DRAG_PAN;
    if (button != SDL_BUTTON_LEFT || !mouse_parameter(v))
        return DRAG_ORBIT;

    move_point(v);
    set_mouse_down(v, 1);
    return DRAG_POINT;
}

static void release(viewer *v) {
    const control *c = v->input.held.control;
    if (v->input.drag == DRAG_POINT)
        set_mouse_down(v, 0);
    if (v->input.drag == DRAG_CONTROL && (c->values[v->input.held.component] >= c->high ||
                                          c->values[v->input.held.component] <= c->low))
        fit_range(v->input.held.control);
    v->input.drag = DRAG_NONE;
}

static void handle_button(viewer *v, const SDL_MouseButtonEvent *event) {
    move_pointer(v, point_of_event(&v->screen, event->x, event->y));
    if (event->state == SDL_PRESSED && v->input.drag == DRAG_NONE) {
        v->input.button = event->button;
        v->input.drag = press(v, event->button);
    } else if (event->state == SDL_RELEASED && event->button == v->input.button) {
        release(v);
    }
}

static void turn_wheel(viewer *v, int notches) {
    if (is_over(v, sliders_box(v)))
        scroll_sliders(v, -notches * SCROLL_PER_NOTCH);
    else if (notches != 0)
        zoom_camera(detach_camera(v), powf(ZOOM_PER_NOTCH, (float)notches), pointer_of(v));
}

// Shift is tracked through its events, because SDL's modifier state already includes all queued
// events.
static void handle_key(viewer *v, const SDL_KeyboardEvent *event) {
    v->input.is_shifted = event->keysym.mod & KMOD_SHIFT;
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
        move_pointer(v, point_of_event(&v->screen, event->motion.x, event->motion.y));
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
