#include "client/cli/viewer.h"

#include <math.h>

camsync_level *cs_viewer_level(const cs_viewer *viewer) {
    if (viewer->world->level || !viewer->options->feed)
        return viewer->world->level;
    return (camsync_level *)camsync_room_level(viewer->client); /* a cast does not change it */
}

static double counted_cast(void *user, const double *from, const double *to, double radius) {
    cs_viewer *viewer = user;
    camsync_level *level = cs_viewer_level(viewer);
    viewer->casts++;
    return level ? camsync_level_cast(level, from, to, radius) : 1;
}

void cs_viewer_open(cs_viewer *viewer, const cs_options *options, const cs_world *world,
                    camsync_client *client) {
    *viewer = (cs_viewer){.options = options, .world = world, .client = client, .shown = INFINITY};
    if (world->level || options->feed)
        camsync_set_walls(client, counted_cast, viewer);
}

void cs_viewer_close(cs_viewer *viewer) {
    cs_world_cursors_free(&viewer->cursors);
}

int cs_viewer_put_players(cs_viewer *viewer, const cs_room *room, double time) {
    int64_t room_us = llround(time * CS_SECOND), game_us;
    if (!cs_rewind_shown(&room->rewind, room_us, &game_us))
        cs_ties_game_time(&room->ties, room_us, &game_us);
    viewer->step_shown = (double)game_us / CS_SECOND;
    return cs_world_put(viewer->world, &viewer->cursors, viewer->client, viewer->step_shown);
}

int cs_viewer_solve(cs_viewer *viewer, cs_pose_frame *frame) {
    const char *camera = viewer->options->camera;
    camsync_camera_info info = {.size = sizeof info};
    frame->solved.size = sizeof frame->solved;
    int32_t code =
        camsync_solve_ex(viewer->client, camera, viewer->options->aspect, &frame->solved);
    if (code < 0 && code != CAMSYNC_E_NOT_READY)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(viewer->client));
    bool ready = code >= 0 && camsync_camera_named(viewer->client, camera, &info) >= 0;
    cs_name_copy(frame->camera, ready ? info.name : "");
    double focus = 0;
    if (ready)
        camsync_get(viewer->client, camera, CAMSYNC_FOCUS, &focus);
    frame->has_lens = focus > 0 || frame->solved.aperture > 0;
    viewer->shown_before = viewer->shown;
    viewer->shown = viewer->step_shown;
    frame->viewer = viewer;
    return CS_DONE;
}

int cs_viewer_player(const cs_viewer *viewer, size_t index, camsync_player *player) {
    camsync_player_ex fed = {.size = sizeof fed};
    if (viewer->options->feed) {
        int32_t code = camsync_player_at(viewer->client, (uint32_t)index, &fed);
        *player = fed.player;
        return code < 0 ? -1 : 1;
    }
    if (index >= cs_world_count(viewer->world))
        return -1;
    const cs_motion *motion = &cs_world_motions(viewer->world)[index];
    return cs_motion_at(motion, viewer->shown_before, viewer->shown, player);
}
