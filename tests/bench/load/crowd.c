/* bench_crowd CONTENDER PORT VIEWERS ROOMS CAMERAS
 *
 * Answers with a line of JSON when the rooms are made, and after each command on standard input:
 * `join`, and `play CHANGES PER_SECOND` for each room. node/crowd.js does the same for Colyseus.
 */
#include "tests/bench/load/crowd.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/epoll.h>

static const double PATIENCE = 10; /* seconds with no progress, after which the rest is lost */

crowd_shape crowd;
static const contender *system_tried;
static int poller;

static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int in_step, delivered;
static double last_in_step;
static int first_change = 1, change_count; /* of the present play */
static _Atomic double *written_at;         /* by room and change */
static double *latencies;
static int *last_applied; /* by viewer */

void crowd_watch(int viewer, int fd, uint32_t events) {
    struct epoll_event wish = {.events = events, .data.u32 = (uint32_t)viewer};
    if (epoll_ctl(poller, EPOLL_CTL_MOD, fd, &wish))
        REQUIRE(epoll_ctl(poller, EPOLL_CTL_ADD, fd, &wish) == 0);
}

void crowd_in_step(void) {
    pthread_mutex_lock(&tally_lock);
    last_in_step = bench_now();
    in_step++;
    pthread_mutex_unlock(&tally_lock);
}

void crowd_applied(int viewer, int change) {
    double now = bench_now();
    pthread_mutex_lock(&tally_lock);
    int index = change - first_change;
    if (index >= 0 && index < change_count && change > last_applied[viewer]) {
        last_applied[viewer] = change;
        latencies[delivered] = now - written_at[viewer % crowd.rooms * change_count + index];
        delivered++;
    }
    pthread_mutex_unlock(&tally_lock);
}

static _Noreturn void *serve_viewers(void *unused) {
    struct epoll_event events[64];
    bool hurry = false;
    (void)unused;
    for (double next_tick = 0;;) {
        int count = epoll_wait(poller, events, 64, hurry ? 0 : 1);
        for (int i = 0; i < count; i++)
            system_tried->ready((int)events[i].data.u32, events[i].events);
        double now = bench_now();
        if (system_tried->tick && (count < 64 || now >= next_tick)) {
            hurry = system_tried->tick(now);
            next_tick = now + 0.001;
        }
    }
}

static void await_count(const atomic_int *count, int goal) {
    double deadline = 0;
    for (int seen = -1; *count < goal; bench_sleep_until(bench_now() + 0.005)) {
        if (*count != seen)
            deadline = bench_now() + PATIENCE;
        else if (bench_now() > deadline)
            return;
        seen = *count;
    }
}

static void join(void) {
    double start = bench_now();
    system_tried->join();
    await_count(&in_step, crowd.viewers);
    printf("{\"joined\":%d,\"seconds\":%.6f}\n", in_step, last_in_step - start);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void start_play(int changes) {
    pthread_mutex_lock(&tally_lock);
    first_change += change_count;
    change_count = changes;
    REQUIRE(changes > 0 && first_change + changes <= CROWD_CHANGES_MAX);
    free(latencies);
    free((void *)written_at);
    latencies = bench_array((size_t)crowd.viewers * changes, sizeof *latencies);
    written_at = bench_array((size_t)crowd.rooms * changes, sizeof *written_at);
    delivered = 0;
    pthread_mutex_unlock(&tally_lock);
}

/* The rooms take turns, each at an irregular time in its turn, so as to be in phase with nothing.
 */
static void play(int changes, double rate) {
    start_play(changes);
    double start = bench_now();
    for (int i = 0; i < changes * crowd.rooms; i++) {
        int room = i % crowd.rooms, index = i / crowd.rooms;
        bench_sleep_until(start + (i + fmod(i * 0.618034, 1) / 2) / (rate * crowd.rooms));
        written_at[room * changes + index] = bench_now();
        system_tried->write(room, first_change + index);
    }
    bench_sleep_until(start + changes / rate);
    await_count(&delivered, changes * crowd.viewers);
    pthread_mutex_lock(&tally_lock);
    qsort(latencies, (size_t)delivered, sizeof *latencies, ascending);
    printf("{\"delivered\":%d,\"p50\":%.7f,\"p99\":%.7f}\n", delivered, latencies[delivered / 2],
           latencies[(int)(delivered * 0.99)]);
    pthread_mutex_unlock(&tally_lock);
}

static void obey(const char *line) {
    char *rest;
    if (strcmp(line, "join\n") == 0) {
        join();
        return;
    }
    REQUIRE(strncmp(line, "play ", 5) == 0);
    int changes = (int)strtol(line + 5, &rest, 10);
    play(changes, strtod(rest, NULL));
}

int main(int count, char **arguments) {
    const contender *all[] = {&crowd_camsync, &crowd_nats,  &crowd_nats_kv,
                              &crowd_stream,  &crowd_floor, NULL};
    REQUIRE(count == 6);
    for (const contender **each = all; *each; each++)
        if (strcmp((*each)->name, arguments[1]) == 0)
            system_tried = *each;
    crowd = (crowd_shape){bench_integer(arguments[2]), bench_integer(arguments[3]),
                          bench_integer(arguments[4]), bench_integer(arguments[5])};
    REQUIRE(system_tried && crowd.cameras && crowd.rooms && crowd.rooms <= crowd.viewers);
    last_applied = bench_array((size_t)crowd.viewers, sizeof *last_applied);
    poller = epoll_create1(0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    system_tried->prepare();
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, serve_viewers, NULL) == 0);
    puts("{}");
    for (char line[64]; fgets(line, sizeof line, stdin);)
        obey(line);
    _Exit(0);
}
