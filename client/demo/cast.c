#include "client/demo/cast.h"

#include "client/cli/input.h"
#include "client/demo/glider.h"

#include <stdio.h>
#include <string.h>

static const double T_POSE = 0.1;     /* seconds: many clips open on one */
static const double TURNAROUND = 0.3; /* seconds in which a clip slows to a stop at each end */
static const double SPACING = 2.5;    /* metres between clips of different takes */

void cs_name_from_path(const char *path, char name[CAMSYNC_NAME_SIZE]) {
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    const char *dot = strrchr(file, '.');
    int length = dot && dot != file ? (int)(dot - file) : (int)strlen(file);
    snprintf(name, CAMSYNC_NAME_SIZE, "%.*s", length, file);
    cs_text_clean(name);
}

static int read_clip(const char *path, double scale, cs_clip *clip) {
    cs_buffer text = {0};
    cs_fault fault;
    cs_motion_free(&clip->motion);
    int status = cs_input_text(path, CS_TEXT_FILE_MAX, &text);
    if (!status && cs_bvh_read(cs_written(&text), (cs_bvh_options){.scale = scale}, clip, &fault))
        status = cs_input_fault(path, &fault);
    cs_buffer_free(&text);
    return status;
}

static bool same_take(const cs_clip *a, const cs_clip *b) {
    return a->frames == b->frames && a->frame_time == b->frame_time;
}

/* Clips of one take share a floor, and so must share a scale. */
static int add_clip(cs_cast *cast, const char *path) {
    cs_actor *actor = &cast->actors[cast->people++];
    cs_name_from_path(path, actor->name);
    int status = read_clip(path, 0, &actor->clip);
    while (!status && !same_take(&cast->actors[actor->floor].clip, &actor->clip))
        actor->floor++;
    double scale = cast->actors[actor->floor].clip.scale;
    if (!status && scale != actor->clip.scale)
        status = read_clip(path, scale, &actor->clip);
    if (!status && actor->clip.lying_down)
        cs_warn("%s: the figure never stands; the demo takes Y to be up", path);
    return status;
}

/* The mean place of the hips of all who share a floor, at the height of their lowest foot. */
static cs_vec middle_of(const cs_cast *cast, size_t floor) {
    const int samples = 50;
    const double ankle = 0.07;
    cs_vec sum = {0};
    double count = 0, lowest = INFINITY;
    for (const cs_actor *actor = cast->actors; actor < cast->actors + cast->people; actor++)
        for (int k = 1; k <= samples && actor->floor == floor; k++) {
            camsync_player player;
            double time = cs_motion_end(&actor->clip.motion) * k / samples;
            cs_motion_at(&actor->clip.motion, time, time, &player);
            sum = cs_add(sum, cs_vec_from(player.bones[CAMSYNC_BONE_HIPS]));
            count++;
            if (player.bone_mask >> CAMSYNC_BONE_LEFT_FOOT & 1)
                lowest = cs_min(lowest, player.bones[CAMSYNC_BONE_LEFT_FOOT][1]);
        }
    return (cs_vec){sum.x / count, isfinite(lowest) ? lowest - ankle : 0, sum.z / count};
}

/* The first take is in the middle, and the others to its right and left in turn. */
static void place_clips(cs_cast *cast) {
    int takes = 0;
    for (size_t i = 0; i < cast->people; i++) {
        cs_actor *actor = &cast->actors[i];
        if (actor->floor != i) {
            actor->shift = cast->actors[actor->floor].shift;
            continue;
        }
        int places = takes % 2 ? (takes + 1) / 2 : -takes / 2;
        actor->shift = cs_sub((cs_vec){SPACING * places, 0, 0}, middle_of(cast, i));
        takes++;
    }
}

int cs_cast_open(cs_cast *cast, char *const *paths, size_t count) {
    *cast = (cs_cast){0};
    if (!count)
        *cast = (cs_cast){.people = CS_PERFORMERS,
                          .generated = true,
                          .actors = {{.name = "Amber"}, {.name = "Azure"}, {.name = "Violet"}}};
    if (count > CS_PEOPLE_MAX)
        return cs_complain(CS_BAD_INPUT, "the demo takes at most %d clips, not %zu", CS_PEOPLE_MAX,
                           count);
    int status = CS_DONE;
    for (size_t i = 0; i < count && !status; i++)
        status = add_clip(cast, paths[i]);
    if (!status && count)
        place_clips(cast);
    cs_name_copy(cast->actors[cast->people].name, "Ball");
    return status;
}

void cs_cast_close(cs_cast *cast) {
    for (size_t i = 0; i < cast->people; i++)
        cs_motion_free(&cast->actors[i].clip.motion);
}

/* A clip that is too short for the show plays forward and backward in turn. */
static double clip_time(const cs_clip *clip, double time) {
    double end = cs_motion_end(&clip->motion), start = cs_min(T_POSE, end / 2);
    double ease = cs_min(TURNAROUND, end - start), pass = end - start + ease;
    if (!(ease > 0))
        return end;
    double t = fabs(remainder(time, 2 * pass));
    if (t < ease)
        return start + t * t / (2 * ease);
    return t > pass - ease ? end - (pass - t) * (pass - t) / (2 * ease) : start + t - ease / 2;
}

void cs_cast_at(const cs_cast *cast, size_t index, double previous, double time,
                camsync_player *player) {
    const cs_actor *actor = &cast->actors[index];
    if (index == cast->people) {
        cs_ball_at(previous, time, player);
    } else if (cast->generated) {
        cs_performer_at(index, time, player);
    } else {
        double t = clip_time(&actor->clip, time);
        cs_motion_at(&actor->clip.motion, t, t, player);
        player->id = index + 1;
        for (size_t bone = 0; bone < CS_BONE_COUNT; bone++)
            cs_vec_store(cs_add(cs_vec_from(player->bones[bone]), actor->shift),
                         player->bones[bone]);
    }
}

int cs_cast_put(const cs_cast *cast, camsync_client *client, double previous, double time) {
    for (size_t i = 0; i <= cast->people; i++) {
        camsync_player player;
        cs_cast_at(cast, i, previous, time, &player);
        if (camsync_put_player(client, &player) < 0)
            return cs_complain(CS_BAD_INPUT, "%s: %s", cast->actors[i].name,
                               camsync_last_error(client));
    }
    camsync_player_ex glider;
    cs_glider_at(time, &glider);
    if (cast->has_glider && camsync_put_player_ex(client, &glider) < 0)
        return cs_complain(CS_FAILED, "the glider: %s", camsync_last_error(client));
    return CS_DONE;
}

int cs_cast_record(const cs_cast *cast, double seconds, const char *path) {
    const double dt = 1.0 / 60;
    camsync_client *client;
    camsync_recorder *recorder = NULL;
    if (camsync_open(&(camsync_config){.size = sizeof(camsync_config)}, &client) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(NULL));
    remove(path);
    bool sound = camsync_recorder_open(client, path, 0, &recorder) >= 0;
    for (int k = 0; sound && k * dt <= seconds; k++)
        sound = !cs_cast_put(cast, client, (k ? k - 1 : 0) * dt, k * dt) &&
                camsync_update(client, k ? dt : 0) >= 0 && camsync_recorder_update(recorder) >= 0;
    if (recorder && camsync_recorder_close(recorder) < 0)
        sound = false;
    int status = sound ? CS_DONE : cs_complain(CS_FAILED, "%s", camsync_last_error(client));
    camsync_close(client);
    return status;
}
