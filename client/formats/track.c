#include "client/formats/track.h"

#include "proto/axes.h"
#include "proto/json/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BONE_KEY(NAME, name) #name,
enum { TIME = CS_BONE_COUNT, PLAYER, FACING, AIM_PITCH, AIM_ROLL, HEIGHT, WARP, GONE };
static const char *const keys[] = {CS_BONES(BONE_KEY) "t",
                                   "player",
                                   "facing",
                                   "aim_pitch",
                                   "aim_roll",
                                   "height",
                                   "warp",
                                   "gone",
                                   NULL};

void cs_track_free(cs_track *track) {
    for (size_t i = 0; i < track->count; i++)
        cs_motion_free(&track->players[i]);
    free(track->players);
    *track = (cs_track){0};
}

static int find_player(cs_track *track, uint64_t id, cs_motion **motion, cs_error *error) {
    size_t low = 0, high = track->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (track->players[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == track->count || track->players[low].id != id) {
        if (track->count == CS_TRACK_PLAYERS_MAX)
            return cs_fail(error, CS_E_LIMIT, "a track has at most %d players",
                           CS_TRACK_PLAYERS_MAX);
        cs_motion *players = realloc(track->players, (track->count + 1) * sizeof *players);
        if (!players)
            return cs_fail_memory(error);
        memmove(&players[low + 1], &players[low], (track->count++ - low) * sizeof *players);
        players[low] = (cs_motion){.id = id};
        track->players = players;
    }
    *motion = &track->players[low];
    return CS_OK;
}

static int check_range(int key, double value, double low, double high, cs_error *error) {
    if (value >= low && value <= high)
        return CS_OK;
    return cs_fail(error, CS_E_INVALID, "%s %.15g is out of range: %.15g to %.15g", keys[key],
                   value, low, high);
}

static int read_number(const cs_members *line, int key, double low, double high, double *number,
                       cs_error *error) {
    if (!line->value[key])
        return CS_OK;
    int status = cs_json_number(line->value[key], keys[key], number, error);
    return status ? status : check_range(key, *number, low, high, error);
}

static int read_flag(const cs_members *line, int key, bool *flag, cs_error *error) {
    return line->value[key] ? cs_json_flag(line->value[key], keys[key], flag, error) : CS_OK;
}

static int read_bones(const cs_members *line, cs_motion_sample *sample, double *bones,
                      cs_error *error) {
    for (int bone = 0; bone < CS_BONE_COUNT; bone++) {
        if (!line->value[bone])
            continue;
        if (cs_json_vector(line->value[bone], keys[bone], bones + 3 * bone, error))
            return CS_E_INVALID;
        for (int i = 0; i < 3; i++)
            if (check_range(bone, bones[3 * bone + i], -CS_MOTION_REACH, CS_MOTION_REACH, error))
                return CS_E_INVALID;
        sample->bone_mask |= 1U << bone;
    }
    return CS_OK;
}

static void convert(int32_t axes, cs_motion_sample *sample, double *bones) {
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        if (sample->bone_mask >> bone & 1)
            cs_axes_point_in(axes, bones + 3 * bone);
    sample->facing = cs_axes_facing_in(axes, sample->facing);
    sample->height /= cs_axes_units(axes);
}

static int read_sample(json_object *object, int32_t axes, cs_track *track, cs_fault *fault) {
    cs_error *error = &fault->error;
    cs_motion_sample sample = {
        .facing = NAN, .aim_pitch = NAN, .aim_roll = NAN, .height = NAN, .line = fault->line};
    double bones[CS_BONE_COUNT * 3];
    cs_members line;
    cs_motion *motion;
    uint64_t id;
    if (json_object_object_get_ex(object, "camera", NULL))
        return cs_fail(error, CS_E_INVALID,
                       "unknown key \"camera\": this is a cue or a pose, not a track");
    if (cs_json_members(object, keys, &line, error))
        return CS_E_INVALID;
    if (!line.value[TIME] || !line.value[PLAYER])
        return cs_fail(error, CS_E_INVALID, "a sample needs \"%s\"",
                       line.value[TIME] ? "player" : "t");
    if (read_number(&line, TIME, -4e9, 4e9, &sample.time, error) ||
        cs_json_id(line.value[PLAYER], "player", &id, error) ||
        read_number(&line, FACING, -1e9, 1e9, &sample.facing, error) ||
        read_number(&line, AIM_PITCH, -1e9, 1e9, &sample.aim_pitch, error) ||
        read_number(&line, AIM_ROLL, -1e9, 1e9, &sample.aim_roll, error) ||
        read_number(&line, HEIGHT, 0, 10000 * cs_axes_units(axes), &sample.height, error) ||
        read_flag(&line, WARP, &sample.warp, error) ||
        read_flag(&line, GONE, &sample.gone, error) || read_bones(&line, &sample, bones, error))
        return CS_E_INVALID;
    sample.height = sample.height == 0 ? NAN : sample.height;
    convert(axes, &sample, bones);
    int status = find_player(track, id, &motion, error);
    if (status)
        return status;
    return cs_motion_add(motion, &sample, bones) ? CS_OK : cs_fail_memory(error);
}

static int read_lines(cs_bytes text, int32_t axes, cs_track *track, cs_fault *fault) {
    cs_lines lines;
    cs_bytes line;
    int status = cs_lines_open(&lines, text, fault);
    while (!status && (status = cs_lines_next(&lines, &line, fault)) > 0) {
        json_object *object;
        if (!track->count && line.data[0] != '{' && line.data[0] != '[')
            return cs_fail(&fault->error, CS_E_INVALID,
                           "not a track, which has a JSON object on each line");
        status = cs_json_parse(line, &object, &fault->error);
        if (!status)
            status = read_sample(object, axes, track, fault);
        json_object_put(object);
    }
    return status;
}

int cs_track_read_axes(cs_bytes text, int32_t axes, cs_track *track, cs_fault *fault) {
    *track = (cs_track){0};
    int status = read_lines(text, axes, track, fault);
    for (size_t i = 0; i < track->count && !status; i++) {
        const cs_motion_sample *boneless = cs_motion_seal(&track->players[i]);
        if (boneless) {
            fault->line = boneless->line;
            status = cs_fail(&fault->error, CS_E_INVALID,
                             "a player's first sample needs a bone, such as \"head\":[0,1.6,0]");
        }
    }
    if (status)
        cs_track_free(track);
    return status;
}

int cs_track_read(cs_bytes text, cs_track *track, cs_fault *fault) {
    return cs_track_read_axes(text, CAMSYNC_AXES_GLTF, track, fault);
}
