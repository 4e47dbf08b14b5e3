/* The command that adds a camera's present pose to a rail, as a key. */
#include "client/cli/commands.h"
#include "client/cli/live_viewer.h"

#include <math.h>
#include <string.h>

static const double usual_gap = 2; /* seconds from the last key, without --at */
/* A rail has two points at the least, so its first key is stored twice, this many seconds apart. */
static const double twin_gap = 0.001;

typedef struct keyed_rail {
    size_t count;
    bool loop, timed;
    double points[CS_RAIL_POINTS_MAX + 1][3];
    cs_key_values keys[CS_RAIL_POINTS_MAX + 1];
} keyed_rail;

static void unpack(const cs_rail *rail, keyed_rail *unpacked) {
    *unpacked = (keyed_rail){.timed = true};
    if (!rail)
        return;
    const cs_rail_points *points = &rail->points;
    unpacked->count = points->count;
    unpacked->loop = points->loop;
    unpacked->timed = points->keyed & CS_KEY_TIME;
    for (uint32_t i = 0; i < points->count; i++) {
        unpacked->keys[i] = cs_rail_key_values(points, i);
        for (int axis = 0; axis < 3; axis++)
            unpacked->points[i][axis] = (double)points->at[i][axis] / CS_STEPS_PER_METRE;
    }
    if (points->count == 2 && unpacked->timed && rail->length == 0 &&
        unpacked->keys[1].time - unpacked->keys[0].time < 1.5 * twin_gap)
        unpacked->count = 1;
}

/* In order of time, in place of a key that has that time. */
static void insert(keyed_rail *rail, const double position[3], cs_key_values key) {
    size_t at = 0;
    while (at < rail->count && (!rail->timed || rail->keys[at].time < key.time - 1e-6))
        at++;
    if (at == rail->count || rail->keys[at].time > key.time + 1e-6) {
        size_t later = rail->count++ - at;
        memmove(&rail->points[at + 1], &rail->points[at], later * sizeof rail->points[0]);
        memmove(&rail->keys[at + 1], &rail->keys[at], later * sizeof rail->keys[0]);
    }
    memcpy(rail->points[at], position, sizeof rail->points[at]);
    rail->keys[at] = key;
}

static int add_key(const cs_options *options, const cs_rail *old, const camsync_pose_ex *solved,
                   cs_record *request) {
    const camsync_pose *pose = &solved->pose;
    bool at_given = options->given & CS_OPT(AT);
    keyed_rail rail;
    cs_error error;
    unpack(old, &rail);
    if (at_given && !rail.timed)
        return cs_complain(CS_BAD_INPUT, "the points of rail \"%s\" have no times; leave out --at",
                           request->name);
    double next = rail.count ? rail.keys[rail.count - 1].time + usual_gap : 0;
    cs_key_values key = {.has = CS_KEY_AIM | CS_KEY_ROLL | CS_KEY_FOV |
                                (rail.timed ? CS_KEY_TIME : 0) |
                                (options->straight ? CS_KEY_STRAIGHT : 0),
                         .time = at_given ? options->at : next,
                         .heading = pose->heading,
                         .tilt = pose->tilt,
                         .roll = solved->roll,
                         .fov = pose->fov};
    insert(&rail, pose->position, key);
    key.time += twin_gap;
    if (rail.count == 1)
        insert(&rail, pose->position, key);
    if (cs_record_set_points(request, &rail.points[0][0], rail.count, rail.loop, &error) ||
        cs_rail_keys_set(&request->points, rail.keys, &error))
        return cs_complain(CS_BAD_INPUT, "%s", error.text);
    return CS_DONE;
}

/* The first frames are passed over, while the players' recent past arrives and is followed. */
static int find_pose(cs_live_viewer *live, const cs_options *options, cs_pose_frame *frame) {
    const int frames = 20;
    double start = cs_seconds();
    int status = CS_DONE;
    for (int k = 0; k < frames && !status; k++)
        status = cs_live_viewer_frame(live, start + k / options->fps, frame);
    if (!status && !*frame->camera)
        return cs_complain(CS_FAILED, "there is no camera%s%s%s", options->camera ? " \"" : "",
                           options->camera ? options->camera : "", options->camera ? "\"" : "");
    if (!status && frame->solved.pose.flags & CAMSYNC_POSE_LOST)
        return cs_complain(CS_FAILED,
                           "the target of camera \"%s\" is absent; --feed, --track or --player "
                           "supplies it",
                           frame->camera);
    return status;
}

int cs_command_key(const cs_options *options) {
    cs_live_viewer live = {0};
    cs_pose_frame frame;
    cs_record request;
    cs_error error;
    cs_record_init(&request, CS_POINTS);
    if (cs_name_set(request.name, options->arguments.word[0], "rail", &error))
        return cs_complain(CS_BAD_INPUT, "%s", error.text);
    int status = cs_live_viewer_open(&live, options, options->delay);
    if (!status)
        status = find_pose(&live, options, &frame);
    if (!status)
        status = add_key(options, cs_room_rail(&live.room, request.name), &frame.solved, &request);
    if (!status)
        status = cs_connection_send(&live.connection, &request);
    if (!status)
        status = cs_connection_finish(&live.connection);
    cs_live_viewer_close(&live);
    return status;
}
