// Receives UDP packets without waiting.
#include "io/os/udp.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

int mote_os_udp_open(const char *address, int *port, int *handle) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_port = htons((uint16_t)*port)};
    socklen_t size = sizeof place;
    if (inet_pton(AF_INET, address, &place.sin_addr) != 1)
        return EINVAL;

    int opened = socket(AF_INET, SOCK_DGRAM, 0);
    if (opened < 0)
        return errno;
    if (fcntl(opened, F_SETFD, FD_CLOEXEC) != 0 || fcntl(opened, F_SETFL, O_NONBLOCK) != 0 ||
        bind(opened, (struct sockaddr *)&place, size) != 0 ||
        getsockname(opened, (struct sockaddr *)&place, &size) != 0) {
        int fault = errno;
        close(opened);
        return fault;
    }

    *port = ntohs(place.sin_port);
    *handle = opened;
    return 0;
}

int mote_os_udp_receive(int handle, void *bytes, size_t capacity) {
    return (int)recv(handle, bytes, capacity, 0);
}

void mote_os_udp_close(int handle) {
    close(handle);
}
