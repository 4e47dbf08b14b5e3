/* bench_solver FRAMES [PORT]: the cost of a frame, which is putting a player, updating, and solving
 * an orbit camera. node/solver.js has the same walk. With a port, the client is live. */
#include "tests/bench/load/live.h"

#include <math.h>

enum { LAP = 1024 /* frames */, WARM_FRAMES = 20 * LAP };
static const double DT = 1 / 144.0, RADIUS = 3;

static camsync_player walk[LAP];
static camsync_pose pose;

static void make_walk(void) {
    for (int i = 0; i < LAP; i++) {
        double angle = 2 * M_PI * i / LAP;
        walk[i] = (camsync_player){
            .id = 1,
            .bone_mask = 1 << CAMSYNC_BONE_HEAD,
            .bones = {{RADIUS * sin(angle), 1.6 + 0.05 * sin(16 * angle), RADIUS * cos(angle)}},
            .facing = angle * 180 / M_PI + 90};
    }
}

static void run(camsync_client *client, int frames) {
    for (int i = 0; i < frames; i++) {
        camsync_put_player(client, &walk[i % LAP]);
        camsync_update(client, DT);
        camsync_solve(client, NULL, 16 / 9.0, &pose);
    }
}

static camsync_client *open_client(const char *port) {
    camsync_client *client;
    if (port)
        client = live_open(bench_integer(port), "solver", CAMSYNC_ROLE_DIRECTOR, 0);
    else
        REQUIRE(camsync_open(&(camsync_config){.size = sizeof(camsync_config)}, &client) == 0);
    REQUIRE(camsync_set_player(client, "main", CAMSYNC_TARGET, 1) == 0);
    REQUIRE(camsync_commit(client, NULL) == 0);
    live_settle(client);
    for (double until = bench_now() + (port ? 0.5 : 0); bench_now() < until;)
        run(client, LAP);
    return client;
}

int main(int count, char **arguments) {
    REQUIRE(count == 2 || count == 3);
    int frames = bench_integer(arguments[1]);
    make_walk();
    camsync_client *client = open_client(arguments[2]);
    run(client, WARM_FRAMES);
    double start = bench_clock(CLOCK_PROCESS_CPUTIME_ID);
    run(client, frames);
    double seconds = bench_clock(CLOCK_PROCESS_CPUTIME_ID) - start;
    const double *head = walk[(frames - 1) % LAP].bones[CAMSYNC_BONE_HEAD];
    REQUIRE(pose.flags & CAMSYNC_POSE_READY);
    printf("{\"seconds\":%g,\"lag\":%g}\n", seconds,
           hypot(pose.pivot[0] - head[0], pose.pivot[2] - head[2]));
    camsync_close(client);
    return 0;
}
