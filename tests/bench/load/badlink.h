/* A UDP relay for one client, which delays datagrams and loses some, in both directions. */
#ifndef BENCH_BADLINK_H
#define BENCH_BADLINK_H

typedef struct badlink badlink;

badlink *badlink_open(int server_port, double delay, double loss, unsigned seed);
/* For the client to use in place of the server's. */
int badlink_port(const badlink *link);
/* Call it often: a datagram waits up to one such interval more at each end. */
void badlink_pump(badlink *link);

#endif
