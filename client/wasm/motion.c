/* Tracks and clips, through the readers and the playback that the camsync command uses. */
#include "client/formats/bvh.h"
#include "client/formats/playback.h"
#include "client/formats/track.h"
#include "client/wasm/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

_Static_assert(sizeof(cs_playback) <= CAMSYNC_PLAYBACK_SIZE, "JavaScript keeps the playback");

static const double loop_gap = 1e-5; /* seconds from a file's last sample to its first again */

static bool is_clip(cs_bytes text, const char *name) {
    static const char keyword[] = "HIERARCHY";
    const char *ending = strrchr(name, '.');
    cs_lines lines;
    cs_bytes first;
    cs_fault ignored;
    if (ending && strcasecmp(ending, ".bvh") == 0)
        return true;
    return !cs_lines_open(&lines, text, &ignored) && cs_lines_next(&lines, &first, &ignored) > 0 &&
           first.size >= strlen(keyword) &&
           strncasecmp((const char *)first.data, keyword, strlen(keyword)) == 0;
}

/* A page has no --z-up, so a clip that lies down is tried the other way up. */
static int read_upright(cs_bytes text, cs_clip *clip, cs_fault *fault) {
    int status = cs_bvh_read(text, (cs_bvh_options){0}, clip, fault);
    cs_clip turned;
    if (status || !clip->lying_down ||
        cs_bvh_read(text, (cs_bvh_options){.z_up = true}, &turned, fault))
        return status;
    cs_motion_free(turned.lying_down ? &turned.motion : &clip->motion);
    if (!turned.lying_down)
        *clip = turned;
    return CS_OK;
}

static int read_clip(cs_bytes text, const cs_wasm_motion_options *options, cs_track *track,
                     cs_buffer *warnings, cs_fault *fault) {
    cs_clip clip;
    int status = read_upright(text, &clip, fault);
    if (status)
        return status;
    if (!(track->players = malloc(sizeof *track->players))) {
        cs_motion_free(&clip.motion);
        return cs_fail_memory(&fault->error);
    }
    cs_clip_warnings(&clip, options->name, warnings);
    clip.motion.id = options->player;
    track->players[track->count++] = clip.motion;
    return CS_OK;
}

double cs_wasm_motions_end(const cs_wasm_motions *motions) {
    double end = -INFINITY;
    for (size_t i = 0; i < motions->count; i++)
        end = fmax(end, cs_motion_end(&motions->players[i]));
    return end;
}

/* All the players start again together, from time 0 or from an earlier first sample. */
static void loop(cs_track *track) {
    double start = 0;
    for (size_t i = 0; i < track->count; i++)
        start = fmin(start, cs_motion_start(&track->players[i]));
    double length = cs_wasm_motions_end(track) - start;
    for (size_t i = 0; i < track->count && length > 0; i++) {
        cs_motion *motion = &track->players[i];
        cs_motion_loop(motion,
                       length - (cs_motion_end(motion) - cs_motion_start(motion)) + loop_gap);
    }
}

static int read_motions(cs_bytes text, const cs_wasm_motion_options *options, cs_track *track,
                        cs_buffer *warnings, cs_fault *fault) {
    int status = is_clip(text, options->name)
                     ? read_clip(text, options, track, warnings, fault)
                     : cs_track_read_axes(text, options->axes, track, fault);
    if (status)
        return status;
    fault->line = 0;
    if (!track->count)
        return cs_fail(&fault->error, CS_E_INVALID, "there is no sample in it");
    if (options->loop)
        loop(track);
    return warnings->failed ? cs_fail_memory(&fault->error) : CS_OK;
}

int32_t cs_wasm_motions_read(const void *text, uint32_t size, const cs_wasm_motion_options *options,
                             cs_wasm_motions **motions, cs_wasm_bytes *warnings) {
    cs_buffer narrow = {0}, lines = {0};
    cs_fault fault = {0};
    cs_track *track = calloc(1, sizeof *track);
    int status =
        track ? cs_wasm_read_text(text, size, &narrow, &fault) : cs_fail_memory(&fault.error);
    if (track && !status)
        status = read_motions(cs_written(&narrow), options, track, &lines, &fault);
    cs_buffer_free(&narrow);
    if (status)
        cs_wasm_motions_close(track);
    *motions = status ? NULL : track;
    return cs_wasm_give(status, &fault, &lines, warnings);
}

void cs_wasm_motions_close(cs_wasm_motions *motions) {
    if (motions)
        cs_track_free(motions);
    free(motions);
}

int32_t cs_wasm_motion_id(const cs_wasm_motions *motions, uint32_t index, uint64_t *id) {
    if (index >= motions->count)
        return CAMSYNC_E_NOT_FOUND;
    *id = motions->players[index].id;
    return CAMSYNC_OK;
}

int32_t cs_wasm_motion_put(const cs_wasm_motions *motions, uint32_t index, void *playback,
                           camsync_client *client, double game_time) {
    return cs_playback_put(playback, &motions->players[index], client, game_time);
}

int32_t cs_wasm_motion_at(const cs_wasm_motions *motions, uint32_t index, double game_time,
                          camsync_player_ex *player) {
    return cs_motion_at(&motions->players[index], game_time, game_time, &player->player);
}
