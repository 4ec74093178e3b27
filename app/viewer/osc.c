// Sets the parameters that a scene gives OSC addresses, from the packets that arrive.
//
// liblo decodes the messages. The socket is mote's own, since liblo's listens on every interface.
#include "viewer.h"

#include <math.h>
#include <string.h>

static bool wants_osc(const viewer *v) {
    for (int i = 0; i < v->scene.controls.count; i++)
        if (v->scene.controls.items[i].parameter->osc[0])
            return true;
    return false;
}

#ifdef MOTE_HAS_OSC

#include "io/os/udp.h"

#include <lo/lo.h>

#define MAX_PACKET_SIZE 65536
#define PACKETS_PER_FRAME 1000 // so that a flood cannot stop the window
#define MAX_BUNDLE_DEPTH 8
#define BUNDLE_HEADER_SIZE 16 // "#bundle", and a time, which is ignored

// Each cause is shown once for a version of the scene, as a controller repeats itself.
static void complain(viewer *v, int cause, const char *address, const char *problem) {
    if (!(v->osc.complaints >> cause & 1))
        notify(v, "OSC: %s %s", address, problem);
    v->osc.complaints |= 1 << cause;
}

static bool read_arguments(lo_message message, int count, double *values) {
    const char *types = lo_message_get_types(message);
    if (lo_message_get_argc(message) != count)
        return false;

    for (int i = 0; i < count; i++) {
        if (lo_is_numerical_type((lo_type)types[i]))
            values[i] = (double)lo_hires_val((lo_type)types[i], lo_message_get_argv(message)[i]);
        else
            values[i] = types[i] == LO_TRUE ? 1 : types[i] == LO_FALSE ? 0 : NAN;
        if (!isfinite(values[i]))
            return false;
    }
    return true;
}

static void take_message(viewer *v, char *bytes, size_t size) {
    lo_message message = lo_message_deserialise(bytes, size, NULL);
    if (!message) {
        complain(v, 0, "a packet", "is malformed");
        return;
    }

    bool is_known = false;
    for (int i = 0; i < v->scene.controls.count; i++) {
        control *c = &v->scene.controls.items[i];
        double values[MAX_COMPONENTS] = {0};
        if (!c->parameter->osc[0] || strcmp(c->parameter->osc, bytes) != 0)
            continue;

        is_known = true;
        if (!read_arguments(message, c->parameter->count, values)) {
            complain(v, 1, c->parameter->osc, "needs one finite number for each component");
            continue;
        }
        for (int k = 0; k < c->parameter->count; k++)
            clamp_control_value(c, k, values[k]);
        apply_control(v, c);
    }
    if (!is_known)
        complain(v, 2, "a message", "is for an address that the scene does not have");
    lo_message_free(message);
}

static void take_packet(viewer *v, char *bytes, size_t size, int depth) {
    if (size < BUNDLE_HEADER_SIZE || memcmp(bytes, "#bundle", sizeof "#bundle") != 0) {
        take_message(v, bytes, size);
        return;
    }

    for (size_t at = BUNDLE_HEADER_SIZE; at < size;) {
        uint32_t length = 0;
        memcpy(&length, bytes + at, SDL_min(size - at, sizeof length));
        length = SDL_SwapBE32(length);
        at += sizeof length;
        if (at > size || length > size - at || length % 4 != 0 || depth == MAX_BUNDLE_DEPTH) {
            complain(v, 0, "a packet", "is malformed");
            return;
        }
        take_packet(v, bytes + at, length, depth + 1);
        at += length;
    }
}

void receive_osc(viewer *v) {
    static _Alignas(double) char bytes[MAX_PACKET_SIZE];
    for (int i = 0; v->osc.is_open && i < PACKETS_PER_FRAME; i++) {
        int size = mote_os_udp_receive(v->osc.socket, bytes, sizeof bytes);
        if (size < 0)
            return;
        take_packet(v, bytes, (size_t)size, 0);
    }
}

void close_osc(viewer *v) {
    if (v->osc.is_open)
        mote_os_udp_close(v->osc.socket);
    v->osc.is_open = false;
}

void update_osc(viewer *v) {
    osc_input *osc = &v->osc;
    osc->complaints = 0;
    if (!wants_osc(v))
        close_osc(v);
    if (!wants_osc(v) || osc->is_open)
        return;

    int port = (int)osc->port;
    int fault = mote_os_udp_open(osc->address, &port, &osc->socket);
    osc->is_open = fault == 0;
    if (fault)
        notify(v, "Cannot listen for OSC on %s:%d: %s", osc->address, port, strerror(fault));
    else
        notify(v, "Listening for OSC on %s:%d", osc->address, port);
}

#else

void receive_osc(viewer *v) {
    (void)v;
}

void close_osc(viewer *v) {
    (void)v;
}

void update_osc(viewer *v) {
    if (wants_osc(v))
        notify(v, "This mote was built without liblo, so it cannot listen for OSC");
}

#endif
