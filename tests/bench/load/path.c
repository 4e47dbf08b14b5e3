/* bench_path PORT SEED CLIP.bvh...: how far a viewer's camera is from the ideal one, in real time.
 *
 * The clips play one after another, each from rest, while a director swings the camera every 2 s.
 * Viewers of camsync and of the streaming baseline watch at 144 fps over equally bad links. The
 * ideal is solved in steps of at most 1/1200 s, with no network, from the bones that a viewer
 * draws.
 */
#include "client/formats/bvh.h"
#include "tests/bench/load/badlink.h"
#include "tests/bench/load/live.h"
#include "tests/bench/load/stream.h"

#include <math.h>

#define CAMERA "main"
static const double FRAME = 1 / 144.0, IDEAL_STEP = 1 / 1200.0, ASPECT = 16 / 9.0;
static const double LATENCY = 0.05, LOSS = 0.05, BUFFER = 0.1, PLAY_DELAY = 0.1;
static const double JOINING = 8, CHANGE_EVERY = 2, BLEND = 1;
static const double REST = 0.6; /* before each clip; frames at rest are not scored */
enum { CLIPS_MAX = 64, CHANGES_MAX = 4096, FIRST_FRAME = 10 /* a clip may open with a T-pose */ };

/* The frames' squared errors, summed. */
typedef struct errors {
    double position, picture;
} errors;

typedef struct ideal {
    camsync_client *client;
    double bones_late, changes_late, time;
    int changes_made;
} ideal;

typedef struct trial {
    const char *name;
    double bones_late;
    bool delay_counts; /* or else each ideal shows a change as late as its viewer means to */
    badlink *link;
    camsync_client *viewer;
    ideal ideals[2];
    errors errors[2]; /* camsync's, then streaming's */
} trial;

static trial trials[] = {{.name = "on_time"},
                         {.name = "late", .bones_late = 0.1},
                         {.name = "matched", .bones_late = 0.15},
                         {.name = "instant", .delay_counts = true}};
enum { TRIALS = sizeof trials / sizeof *trials };

static cs_clip clips[CLIPS_MAX];
static double clip_starts[CLIPS_MAX + 1]; /* of the rest before each */
static int clip_count, change_count, frames_scored;
static double change_times[CHANGES_MAX];

static void load_clip(const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file && clip_count < CLIPS_MAX && fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    uint8_t *text = bench_array(size, 1);
    cs_clip *clip = &clips[clip_count];
    cs_fault fault;
    REQUIRE(fseek(file, 0, SEEK_SET) == 0 && fread(text, 1, size, file) == size);
    REQUIRE(cs_bvh_read((cs_bytes){text, size}, (cs_bvh_options){0}, clip, &fault) == 0);
    double length = cs_motion_end(&clip->motion) - FIRST_FRAME * clip->frame_time;
    clip_starts[clip_count + 1] = clip_starts[clip_count] + REST + length;
    clip_count++;
    free(text);
    fclose(file);
}

static int clip_at(double time) {
    int index = 0;
    while (index + 1 < clip_count && time >= clip_starts[index + 1])
        index++;
    return index;
}

/* The camera jumps with the player to the start of each clip. */
static camsync_player player_at(double previous, double time) {
    int index = clip_at(time);
    double into = fmax(time - clip_starts[index] - REST, 0) + FIRST_FRAME * clips[index].frame_time;
    camsync_player player;
    REQUIRE(cs_motion_at(&clips[index].motion, into, into, &player));
    player.flags = clip_at(previous) != index ? CAMSYNC_PLAYER_WARP : 0;
    return player;
}

static void step(camsync_client *client, double bones_time, double dt) {
    camsync_player player = player_at(bones_time - dt, bones_time);
    REQUIRE(camsync_put_player(client, &player) == 0 && camsync_update(client, dt) == 0);
}

static transform solve(camsync_client *client) {
    camsync_pose pose;
    if (camsync_solve(client, NULL, ASPECT, &pose))
        bench_fail(__FILE__, __LINE__, camsync_last_error(client));
    transform camera = {.fov = (float)pose.fov};
    for (int i = 0; i < 3; i++)
        camera.position[i] = (float)pose.position[i];
    for (int i = 0; i < 4; i++)
        camera.rotation[i] = (float)pose.rotation[i];
    return camera;
}

static camsync_client *with_camera(camsync_client *client) {
    REQUIRE(camsync_set_player(client, CAMERA, CAMSYNC_TARGET, 0) == 0);
    REQUIRE(camsync_commit(client, NULL) == 0);
    return client;
}

static void make_change(camsync_client *client, int index) {
    REQUIRE(camsync_set(client, CAMERA, CAMSYNC_YAW, index % 2 ? 0 : 45) == 0);
    REQUIRE(camsync_commit(client, &(camsync_blend){sizeof(camsync_blend), .seconds = BLEND}) == 0);
}

static ideal ideal_open(double bones_late, double changes_late) {
    camsync_client *client;
    REQUIRE(camsync_open(&(camsync_config){.size = sizeof(camsync_config)}, &client) == 0);
    return (ideal){with_camera(client), bones_late, changes_late, -JOINING, 0};
}

static transform ideal_at(ideal *self, double time) {
    while (self->time < time) {
        double change = self->changes_made < change_count
                            ? change_times[self->changes_made] + self->changes_late
                            : INFINITY;
        double next = fmin(fmin(self->time + IDEAL_STEP, time), fmax(change, self->time));
        step(self->client, next - self->bones_late, next - self->time);
        self->time = next;
        if (next >= change)
            make_change(self->client, self->changes_made++);
    }
    return solve(self->client);
}

/* Where a point is in the picture, in picture heights from the middle. */
static void project(const transform *camera, const double *point, double *place) {
    const float *q = camera->rotation;
    double way[3], twist[3], seen[3];
    for (int i = 0; i < 3; i++)
        way[i] = point[i] - camera->position[i];
    for (int i = 0; i < 3; i++)
        twist[i] = 2 * (way[(i + 1) % 3] * q[(i + 2) % 3] - way[(i + 2) % 3] * q[(i + 1) % 3]);
    for (int i = 0; i < 3; i++)
        seen[i] = way[i] + q[3] * twist[i] + twist[(i + 1) % 3] * q[(i + 2) % 3] -
                  twist[(i + 2) % 3] * q[(i + 1) % 3];
    REQUIRE(seen[2] < 0);
    for (int i = 0; i < 2; i++)
        place[i] = seen[i] / (-seen[2] * 2 * tan(camera->fov * M_PI / 360));
}

static void score(errors *sums, transform shown, transform wanted, const double *head) {
    double shown_place[2], wanted_place[2];
    project(&shown, head, shown_place);
    project(&wanted, head, wanted_place);
    for (int i = 0; i < 3; i++)
        sums->position += pow(shown.position[i] - wanted.position[i], 2);
    for (int i = 0; i < 2; i++)
        sums->picture += pow(shown_place[i] - wanted_place[i], 2);
}

/* Streaming's viewer is given the host's clock, and plays its buffer behind the newest tick. */
static void show_frame(const stream_buffer *buffer, double time, double dt) {
    bool scored = time >= clip_starts[clip_at(time)] + REST;
    for (trial *each = trials; each < trials + TRIALS; each++)
        step(each->viewer, time - each->bones_late, dt);
    if (!scored)
        return;
    transform streamed = stream_sample(buffer, (time + JOINING - LATENCY - BUFFER) * STREAM_RATE);
    for (trial *each = trials; each < trials + TRIALS; each++) {
        camsync_player drawn = player_at(time, time - each->bones_late);
        const double *head = drawn.bones[CAMSYNC_BONE_HEAD];
        score(&each->errors[0], solve(each->viewer), ideal_at(&each->ideals[0], time), head);
        score(&each->errors[1], streamed, ideal_at(&each->ideals[1], time), head);
    }
    frames_scored++;
}

static void direct(camsync_client *director, double time, double dt) {
    if (time >= REST + change_count * CHANGE_EVERY) {
        REQUIRE(change_count < CHANGES_MAX);
        change_times[change_count] = time;
        make_change(director, change_count++);
    }
    camsync_update(director, dt);
}

static void play(camsync_client *director, unsigned seed) {
    ENetHost *host = stream_listen(1);
    badlink *link = badlink_open(bench_port(host->socket), LATENCY, LOSS, seed);
    ENetHost *viewer = stream_connect(badlink_port(link));
    stream_buffer buffer = {0};
    ideal source = ideal_open(0, 0);
    double zero = bench_now() + JOINING, shown = -JOINING, next_frame = shown;
    for (uint16_t tick = 0; shown < clip_starts[clip_count];) {
        bench_sleep_until(fmin(zero + next_frame, bench_now() + 0.0005));
        badlink_pump(link);
        for (trial *each = trials; each < trials + TRIALS; each++)
            badlink_pump(each->link);
        double time = bench_now() - zero;
        if (time < next_frame)
            continue;
        direct(director, time, time - shown);
        for (; tick <= (time + JOINING) * STREAM_RATE; tick++) {
            transform camera = ideal_at(&source, (double)tick / STREAM_RATE - JOINING);
            stream_send(host, tick, &camera, 1);
        }
        stream_receive(host, &buffer);
        stream_receive(viewer, &buffer);
        show_frame(&buffer, time, time - shown);
        shown = time;
        next_frame = fmax(next_frame + FRAME, time);
    }
}

static void print_errors(const char *trial_name, const char *system, errors sums) {
    printf(",\"%s_%s_position\":%g", trial_name, system, sqrt(sums.position / frames_scored));
    printf(",\"%s_%s_picture\":%g", trial_name, system, sqrt(sums.picture / frames_scored));
}

int main(int count, char **arguments) {
    REQUIRE(count > 3 && enet_initialize() == 0);
    int port = bench_integer(arguments[1]);
    unsigned seed = (unsigned)bench_integer(arguments[2]) * 16;
    const char *room = arguments[2];
    for (int i = 3; i < count; i++)
        load_clip(arguments[i]);
    camsync_client *director = with_camera(live_open(port, room, CAMSYNC_ROLE_DIRECTOR, 0));
    live_settle(director);
    for (trial *each = trials; each < trials + TRIALS; each++) {
        each->link = badlink_open(port, LATENCY, LOSS, ++seed);
        each->viewer = live_open(badlink_port(each->link), room, CAMSYNC_ROLE_VIEWER, 0);
        each->ideals[0] = ideal_open(each->bones_late, each->delay_counts ? 0 : PLAY_DELAY);
        each->ideals[1] = ideal_open(each->bones_late, each->delay_counts ? 0 : LATENCY + BUFFER);
    }
    play(director, ++seed);
    printf("{\"frames\":%d", frames_scored);
    for (trial *each = trials; each < trials + TRIALS; each++) {
        print_errors(each->name, "camsync", each->errors[0]);
        print_errors(each->name, "stream", each->errors[1]);
    }
    puts("}");
    return 0;
}
