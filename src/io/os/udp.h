// Receives UDP packets without waiting. Only POSIX systems have it.
#pragma once

#include "base/common.h"

// Binds to a numeric IPv4 address. A `*port` of 0 becomes a free one. Returns 0, or an errno value.
int mote_os_udp_open(const char *address, int *port, int *handle);

// The size of the next packet, or -1 if none is waiting.
int mote_os_udp_receive(int handle, void *bytes, size_t capacity);
void mote_os_udp_close(int handle);
