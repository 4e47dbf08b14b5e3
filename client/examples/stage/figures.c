#include "stage.h"

#include <netinet/in.h>
#include <sys/socket.h>

static int udp;
static struct sockaddr_in other;

/* The first window takes the port. The second finds it taken and writes to it, and is answered. */
int figures_connect(int port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    udp = socket(AF_INET, SOCK_DGRAM, 0);
    if (bind(udp, (struct sockaddr *)&address, sizeof address) == 0)
        return 0;
    other = address;
    address.sin_port = 0;
    return bind(udp, (struct sockaddr *)&address, sizeof address) == 0 ? 1 : -1;
}

void figures_exchange(figure figures[2], int mine) {
    figure heard;
    struct sockaddr_in from;
    socklen_t size = sizeof from;
    while (recvfrom(udp, &heard, sizeof heard, MSG_DONTWAIT, (struct sockaddr *)&from, &size) ==
           sizeof heard) {
        figures[!mine] = heard;
        other = from;
    }
    if (other.sin_port)
        sendto(udp, &figures[mine], sizeof(figure), 0, (struct sockaddr *)&other, sizeof other);
}
