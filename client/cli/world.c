#include "client/cli/world.h"

#include "client/cli/input.h"
#include "client/formats/bvh.h"
#include "client/formats/track.h"
#include "client/level/import/load.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cs_motion *find_motion(const cs_world *world, uint64_t id) {
    for (size_t i = 0; i < cs_world_count(world); i++)
        if (cs_world_motions(world)[i].id == id)
            return &cs_world_motions(world)[i];
    return NULL;
}

/* On success the world has the motion, and `*motion` is empty. */
static int add_motion(cs_world *world, cs_motion *motion, const char *path) {
    if (find_motion(world, motion->id))
        return cs_complain(CS_BAD_INPUT, "%s: player %" PRIu64 " is given twice", path, motion->id);
    cs_write_raw(&world->motions, motion, sizeof *motion);
    if (world->motions.failed)
        return cs_complain_memory();
    *motion = (cs_motion){0};
    return CS_DONE;
}

static int add_track(cs_world *world, const char *path, int32_t axes) {
    cs_buffer text = {0};
    cs_track track = {0};
    cs_fault fault;
    int status = cs_input_text(path, CS_TEXT_FILE_MAX, &text);
    if (!status && cs_track_read_axes(cs_written(&text), axes, &track, &fault))
        status = cs_input_fault(path, &fault);
    if (!status && !track.count)
        cs_warn("%s has no samples", path);
    for (size_t i = 0; i < track.count && !status; i++)
        status = add_motion(world, &track.players[i], path);
    cs_track_free(&track);
    cs_buffer_free(&text);
    return status;
}

/* What follows "ID=", or NULL. */
static const char *after_id(const char *argument, uint64_t *id) {
    char text[32];
    const char *equals = strchr(argument, '=');
    snprintf(text, sizeof text, "%.*s", (int)strcspn(argument, "="), argument);
    return equals && cs_parse_id(text, id) ? equals + 1 : NULL;
}

static int add_clip(cs_world *world, const char *argument, const cs_options *options) {
    uint64_t id;
    const char *path = after_id(argument, &id);
    if (!path)
        return cs_complain(CS_BAD_INPUT,
                           "--player takes ID=FILE.bvh, such as 1=walk.bvh, not \"%s\"", argument);
    cs_bvh_options how = {.scale = options->scale, .z_up = options->up == 1};
    cs_buffer text = {0};
    cs_clip clip;
    cs_fault fault;
    int status = cs_input_text(path, CS_TEXT_FILE_MAX, &text);
    if (!status && cs_bvh_read(cs_written(&text), how, &clip, &fault))
        status = cs_input_fault(path, &fault);
    cs_buffer_free(&text);
    if (status)
        return status;
    cs_clip_warnings(&clip, path, &text);
    cs_warn_of_lines(&text);
    clip.motion.id = id;
    if (options->loop)
        cs_motion_loop(&clip.motion, clip.frame_time);
    status = add_motion(world, &clip.motion, path);
    cs_motion_free(&clip.motion);
    return status;
}

static int set_offset(cs_world *world, const char *argument) {
    uint64_t id;
    double seconds;
    const char *text = after_id(argument, &id);
    if (!text || !cs_parse_number(text, &seconds) || fabs(seconds) > 4e9)
        return cs_complain(CS_BAD_INPUT,
                           "--offset takes ID=SECONDS, up to 4e9, such as 1=2.5, not \"%s\"",
                           argument);
    cs_motion *motion = find_motion(world, id);
    if (!motion)
        return cs_complain(CS_BAD_INPUT, "--offset %s: no track or clip has player %" PRIu64,
                           argument, id);
    motion->offset = seconds;
    return CS_DONE;
}

int cs_world_read_level(const char *path, int32_t axes, camsync_level **level) {
    cs_error error;
    if (cs_level_load(path, axes, level, &error))
        return cs_complain(error.code == CS_E_MEMORY ? CS_FAILED : CS_BAD_INPUT, "%s", error.text);
    return CS_DONE;
}

int cs_world_open(cs_world *world, const cs_options *options) {
    *world = (cs_world){0};
    if (options->feed && (options->tracks.count || options->players.count))
        return cs_complain(CS_BAD_INPUT, "the players come from --feed or from files, not both");
    int status = CS_DONE;
    for (size_t i = 0; i < options->tracks.count && !status; i++)
        status = add_track(world, options->tracks.word[i], options->axes);
    for (size_t i = 0; i < options->players.count && !status; i++)
        status = add_clip(world, options->players.word[i], options);
    for (size_t i = 0; i < options->offsets.count && !status; i++)
        status = set_offset(world, options->offsets.word[i]);
    if (!status && options->level)
        status = cs_world_read_level(options->level, options->axes, &world->level);
    return status;
}

void cs_world_close(cs_world *world) {
    for (size_t i = 0; i < cs_world_count(world); i++)
        cs_motion_free(&cs_world_motions(world)[i]);
    cs_buffer_free(&world->motions);
    camsync_level_close(world->level);
}

double cs_world_end(const cs_world *world) {
    double end = 0;
    for (size_t i = 0; i < cs_world_count(world); i++)
        end = fmax(end, cs_motion_end(&cs_world_motions(world)[i]));
    return end;
}

int cs_world_put(const cs_world *world, cs_world_cursors *cursors, camsync_client *client,
                 double game_time) {
    size_t count = cs_world_count(world);
    if (count && !cursors->playbacks) {
        if (!(cursors->playbacks = calloc(count, sizeof *cursors->playbacks)))
            return cs_complain_memory();
        for (size_t i = 0; i < count; i++)
            cursors->playbacks[i].no_history = cursors->no_history;
    }
    for (size_t i = 0; i < count; i++)
        if (cs_playback_put_ahead(&cursors->playbacks[i], &cs_world_motions(world)[i], client,
                                  game_time, cursors->ahead) < 0)
            return cs_complain(CS_BAD_INPUT, "at %g s: %s", game_time, camsync_last_error(client));
    return CS_DONE;
}

void cs_world_cursors_free(cs_world_cursors *cursors) {
    free(cursors->playbacks);
    cursors->playbacks = NULL;
}
