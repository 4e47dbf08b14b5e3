/* What the benchmark's programs share: a clock, loopback sockets, and stopping at any failure. */
#ifndef BENCH_H
#define BENCH_H

#include <arpa/inet.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>

#define REQUIRE(condition) ((condition) ? (void)0 : bench_fail(__FILE__, __LINE__, #condition))

static inline _Noreturn void bench_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    _Exit(1);
}

static inline double bench_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline double bench_now(void) {
    return bench_clock(CLOCK_MONOTONIC);
}

static inline void bench_sleep_until(double time) {
    struct timespec until = {(time_t)time, (long)((time - (double)(time_t)time) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static inline int bench_integer(const char *text) {
    char *end;
    long number = strtol(text, &end, 10);
    REQUIRE(end != text && !*end && number >= 0 && number <= INT32_MAX);
    return (int)number;
}

static inline void *bench_array(size_t count, size_t size) {
    void *array = calloc(count + 1, size);
    REQUIRE(array);
    return array;
}

static inline struct sockaddr_in bench_loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

/* A UDP socket on a free port of loopback, connected to `peer_port` unless that is 0. */
static inline int bench_socket(int peer_port) {
    struct sockaddr_in own = bench_loopback(0), peer = bench_loopback(peer_port);
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    REQUIRE(fd >= 0 && bind(fd, (struct sockaddr *)&own, sizeof own) == 0);
    REQUIRE(!peer_port || connect(fd, (struct sockaddr *)&peer, sizeof peer) == 0);
    return fd;
}

static inline int bench_port(int fd) {
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    REQUIRE(getsockname(fd, (struct sockaddr *)&address, &size) == 0);
    return ntohs(address.sin_port);
}

#endif
