#include "client/cli/view.h"

#include "client/cli/input.h"
#include "client/formats/bvh.h"
#include "client/formats/track.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static cs_motion *players_of(const cs_view *view) {
    return (cs_motion *)(void *)view->players.data;
}

static size_t player_count(const cs_view *view) {
    return view->players.size / sizeof(cs_motion);
}

static int read_aspect(const char *text, double *aspect) {
    char copy[64], *rest = copy;
    double width = 0, height = 1;
    snprintf(copy, sizeof copy, "%s", text ? text : "16:9");
    if (!cs_parse_number(strsep(&rest, ":x/"), &width) ||
        (rest && !cs_parse_number(rest, &height)) ||
        !(height > 0 && width >= height / 100 && width <= height * 100))
        return cs_complain(CS_BAD_INPUT,
                           "--aspect must be W:H, such as 16:9, from 1:100 to 100:1, not \"%s\"",
                           text);
    *aspect = width / height;
    return CS_DONE;
}

/* On success the view has the motion, and `*motion` is empty. */
static int add_player(cs_view *view, cs_motion *motion, const char *path) {
    for (size_t i = 0; i < player_count(view); i++)
        if (players_of(view)[i].id == motion->id)
            return cs_complain(CS_BAD_INPUT, "%s: player %" PRIu64 " is given twice", path,
                               motion->id);
    cs_write_raw(&view->players, motion, sizeof *motion);
    if (view->players.failed)
        return cs_complain_memory();
    *motion = (cs_motion){0};
    return CS_DONE;
}

static int add_track(cs_view *view, const char *path) {
    cs_buffer text = {0};
    cs_track track = {0};
    cs_fault fault;
    int status = cs_input_text(path, CS_TEXT_FILE_MAX, &text);
    if (!status && cs_track_read(cs_written(&text), &track, &fault))
        status = cs_input_fault(path, &fault);
    if (!status && !track.count)
        cs_warn("%s has no samples", path);
    for (size_t i = 0; i < track.count && !status; i++)
        status = add_player(view, &track.players[i], path);
    cs_track_free(&track);
    cs_buffer_free(&text);
    return status;
}

static void warn_about(const cs_clip *clip, const char *path, bool z_up) {
    char missing[16 * CS_BONE_COUNT];
    int used = 0;
    if (clip->cut_short)
        cs_warn("%s: the last frame is incomplete, and was left out", path);
    if (clip->frames != clip->frames_declared)
        cs_warn("%s says that it has %" PRIu64 " frames, but has %" PRIu64, path,
                clip->frames_declared, clip->frames);
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        if (!(clip->bone_mask >> bone & 1))
            used += snprintf(missing + used, sizeof missing - (size_t)used, "%s%s",
                             used ? ", " : "", cs_bone_names[bone]);
    if (used)
        cs_warn("%s has no joint with a usual name for these, so other bones stand in: %s", path,
                missing);
    if (clip->lying_down)
        cs_warn("%s: the figure never stands; if it should, try --up %s", path, z_up ? "y" : "z");
}

static int add_clip(cs_view *view, const char *argument) {
    char id_text[32];
    uint64_t id;
    const char *path = strchr(argument, '=');
    snprintf(id_text, sizeof id_text, "%.*s", (int)strcspn(argument, "="), argument);
    if (!path++ || !cs_parse_id(id_text, &id))
        return cs_complain(CS_BAD_INPUT,
                           "--player takes ID=FILE.bvh, such as 1=walk.bvh, not \"%s\"", argument);
    cs_bvh_options how = {.scale = view->options->scale, .z_up = view->options->up == 1};
    cs_buffer text = {0};
    cs_clip clip;
    cs_fault fault;
    int status = cs_input_text(path, CS_TEXT_FILE_MAX, &text);
    if (!status && cs_bvh_read(cs_written(&text), how, &clip, &fault))
        status = cs_input_fault(path, &fault);
    cs_buffer_free(&text);
    if (status)
        return status;
    warn_about(&clip, path, how.z_up);
    clip.motion.id = id;
    status = add_player(view, &clip.motion, path);
    cs_motion_free(&clip.motion);
    return status;
}

int cs_view_open(cs_view *view, const cs_options *options) {
    *view = (cs_view){.options = options, .placed = INFINITY};
    char name[CS_NAME_SIZE];
    cs_error error;
    if (options->camera && cs_name_set(name, options->camera, "camera", &error))
        return cs_complain(CS_BAD_INPUT, "%s", error.text);
    int status = read_aspect(options->aspect, &view->aspect);
    for (size_t i = 0; i < options->tracks.count && !status; i++)
        status = add_track(view, options->tracks.word[i]);
    for (size_t i = 0; i < options->players.count && !status; i++)
        status = add_clip(view, options->players.word[i]);
    return status ? status : cs_sinks_open(options, &view->sinks);
}

/* A file for another tool cannot say that there is no camera yet, so it opens on the first pose. */
static bool holds_back(const cs_view *view) {
    return !view->ready && view->options->format != CS_FORMAT_JSONL;
}

static int write_held_back(cs_view *view, cs_view_frame like, uint64_t count) {
    int status = CS_DONE;
    for (like.index = 0; like.index < count && !status; like.index++) {
        like.time = view->options->from + (double)like.index / view->options->fps;
        status = cs_sinks_write(view->sinks, &like);
    }
    return status;
}

int cs_view_close(cs_view *view, int status) {
    if (!status && holds_back(view))
        status = write_held_back(view, view->unready, view->frames);
    for (size_t i = 0; i < player_count(view); i++)
        cs_motion_free(&players_of(view)[i]);
    cs_buffer_free(&view->players);
    return cs_sinks_close(view->sinks, status);
}

double cs_view_end(const cs_view *view) {
    double end = 0;
    for (size_t i = 0; i < player_count(view); i++)
        end = fmax(end, cs_motion_end(&players_of(view)[i]));
    return end;
}

int cs_view_put_players(cs_view *view, camsync_client *client, double time) {
    for (size_t i = 0; i < player_count(view); i++) {
        const cs_motion *motion = &players_of(view)[i];
        camsync_player player;
        if (!cs_motion_at(motion, view->placed, time, &player))
            camsync_remove_player(client, motion->id);
        else if (camsync_put_player(client, &player) < 0)
            return cs_complain(CS_BAD_INPUT, "player %" PRIu64 " at %g s: %s", motion->id, time,
                               camsync_last_error(client));
    }
    view->placed = time;
    return CS_DONE;
}

int cs_view_show(cs_view *view, camsync_client *client, double time) {
    const char *camera = view->options->camera;
    camsync_camera_info info = {.size = sizeof info};
    cs_view_frame frame = {.index = view->frames++, .time = time};
    int32_t code = camsync_solve(client, camera, view->aspect, &frame.pose);
    if (code < 0 && code != CAMSYNC_E_NOT_READY)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(client));
    if (code >= 0 && camsync_camera_named(client, camera, &info) >= 0)
        frame.camera = info.name;
    int status =
        frame.camera && holds_back(view) ? write_held_back(view, frame, frame.index) : CS_DONE;
    view->ready += frame.camera != NULL;
    view->lost += (frame.pose.flags & CAMSYNC_POSE_LOST) != 0;
    view->visible += (frame.pose.flags & CAMSYNC_POSE_VISIBLE) != 0;
    if (holds_back(view)) {
        view->unready = frame;
        return CS_DONE;
    }
    return status ? status : cs_sinks_write(view->sinks, &frame);
}
