/* Each viewer is a whole libcamsync client, with no play delay. A room's first is also its writer.
 *
 * One is updated when a datagram comes, as the peers' clients are. What it does by the clock, its
 * acknowledgements and probes, waits for its own next frame, so these reach the daemon scattered as
 * real games' do.
 */
#include "client/api/client.h"
#include "client/native/enet_pipe.h"
#include "tests/bench/load/crowd.h"
#include "tests/bench/load/live.h"

#include <pthread.h>
#include <sys/epoll.h>

static const double FRAME = 1 / 60.0;

typedef struct member {
    camsync_client *client;
    double updated_at;
    bool in_step;
    int received, applied;
} member;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static member *members;
static double *due, soonest_due;
static char (*camera_names)[16];

static camsync_client *open_room(int room, int32_t role) {
    char name[16];
    snprintf(name, sizeof name, "room%d", room);
    return live_open(crowd.port, name, role, CAMSYNC_OPEN_NO_DELAY | CAMSYNC_OPEN_RECORDS);
}

static void make_room(int room) {
    camsync_client *client = open_room(room, CAMSYNC_ROLE_DIRECTOR);
    for (int i = 0; i < crowd.cameras; i++)
        REQUIRE(camsync_set(client, camera_names[i], CAMSYNC_YAW, crowd_yaw(0)) == 0);
    REQUIRE(camsync_commit(client, NULL) == 0);
    live_settle(client);
    camsync_close(client);
}

static void prepare(void) {
    members = bench_array((size_t)crowd.viewers, sizeof *members);
    due = bench_array((size_t)crowd.viewers, sizeof *due);
    camera_names = bench_array((size_t)crowd.cameras, sizeof *camera_names);
    for (int i = 0; i < crowd.viewers; i++)
        due[i] = INFINITY;
    for (int i = 0; i < crowd.cameras; i++)
        snprintf(camera_names[i], sizeof *camera_names, "cam%d", i);
    for (int room = 0; room < crowd.rooms; room++)
        make_room(room);
}

static bool shows(const member *self, int change) {
    double yaw;
    return camsync_get(self->client, camera_names[change % crowd.cameras], CAMSYNC_YAW, &yaw) ==
               0 &&
           crowd_change(yaw) >= change;
}

/* A change counts once its own record has come and the camera has its value. So neither a snapshot
 * in its place nor a writer's early sight of it does. */
static void take_stock(int viewer) {
    member *self = &members[viewer];
    const void *record;
    uint32_t size;
    for (int32_t kind; (kind = camsync_next_record(self->client, &record, &size)) > 0;)
        self->received += kind == CAMSYNC_RECORD_CHANGE;
    if (!self->in_step && (self->in_step = shows(self, 0)))
        crowd_in_step();
    while (self->applied < self->received && shows(self, self->applied + 1))
        crowd_applied(viewer, ++self->applied);
}

static void plan(int viewer) {
    const member *self = &members[viewer];
    double phase = fmod(viewer * 0.618034, 1);
    double wanted = self->in_step ? (double)cs_link_due_us(cs_live_link(self->client->source)) / 1e6
                                  : bench_now();
    due[viewer] =
        self->applied < self->received ? 0 : (ceil(wanted / FRAME - phase) + phase) * FRAME;
    soonest_due = fmin(soonest_due, due[viewer]);
}

static void update(int viewer) {
    member *self = &members[viewer];
    double now = bench_now();
    REQUIRE(camsync_update(self->client, now - self->updated_at) == 0);
    self->updated_at = now;
    take_stock(viewer);
    plan(viewer);
}

static void join(void) {
    for (int i = 0; i < crowd.viewers; i++) {
        camsync_client *client = open_room(i % crowd.rooms, i < crowd.rooms ? CAMSYNC_ROLE_DIRECTOR
                                                                            : CAMSYNC_ROLE_VIEWER);
        pthread_mutex_lock(&lock);
        members[i] = (member){.client = client, .updated_at = bench_now()};
        plan(i);
        crowd_watch(i, (int)cs_enet_pipe_socket(&cs_live_link(client->source)->pipe), EPOLLIN);
        pthread_mutex_unlock(&lock);
    }
}

static void write_change(int room, int change) {
    camsync_client *client = members[room].client;
    const char *camera = camera_names[change % crowd.cameras];
    pthread_mutex_lock(&lock);
    REQUIRE(camsync_set(client, camera, CAMSYNC_YAW, crowd_yaw(change)) == 0);
    REQUIRE(camsync_commit(client, NULL) == 0);
    plan(room);
    pthread_mutex_unlock(&lock);
}

static void ready(int viewer, uint32_t events) {
    (void)events;
    pthread_mutex_lock(&lock);
    update(viewer);
    pthread_mutex_unlock(&lock);
}

static bool tick(double now) {
    pthread_mutex_lock(&lock);
    if (now >= soonest_due) {
        soonest_due = INFINITY;
        for (int i = 0; i < crowd.viewers; i++)
            if (due[i] <= now)
                update(i);
            else if (due[i] < soonest_due)
                soonest_due = due[i];
    }
    bool hurry = soonest_due <= now;
    pthread_mutex_unlock(&lock);
    return hurry;
}

const contender crowd_camsync = {"camsync", prepare, join, write_change, ready, tick};
