/* Many viewers of one contender in a process, and the writer of each of their rooms.
 *
 * Viewer i is in room i % rooms. A room's change n, from 1, sets the yaw of camera n % cameras to
 * n / 100 degrees, so what a viewer holds tells which change it has applied.
 */
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "tests/bench/load/bench.h"

#include <math.h>
#include <stdbool.h>

enum { CROWD_CHANGES_MAX = 17999 };

typedef struct crowd_shape {
    int port, viewers, rooms, cameras;
} crowd_shape;

extern crowd_shape crowd;

/* The first three are called on the writer's thread, and the others on the viewers'. */
typedef struct contender {
    const char *name;
    void (*prepare)(void); /* makes the rooms and their cameras */
    void (*join)(void);
    void (*write)(int room, int change);
    void (*ready)(int viewer, uint32_t epoll_events);
    /* Every millisecond, and again at once if it returns true. May be NULL. */
    bool (*tick)(double now);
} contender;

extern const contender crowd_camsync, crowd_nats, crowd_nats_kv, crowd_stream, crowd_floor;

/* Sets the epoll events for which `ready` is called. */
void crowd_watch(int viewer, int fd, uint32_t events);
/* Once for each viewer, when it has the room's present state. */
void crowd_in_step(void);
void crowd_applied(int viewer, int change);

static inline double crowd_yaw(int change) {
    return change / 100.0;
}

static inline int crowd_change(double yaw) {
    return (int)lround(yaw * 100);
}

#endif
