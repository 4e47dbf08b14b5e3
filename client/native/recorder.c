/* Writes the players as the cameras saw them, at play time, in the track format of docs/files.md.
 */
#include "client/core/client.h"
#include "client/core/samples.h"
#include "client/native/platform.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 65536, LINE_SIZE_MAX = 1024 };

typedef struct actor {
    uint64_t id;
    cs_sample sample;            /* of the last frame */
    int64_t seen_us, written_us; /* they differ while `sample` is not in the track */
    bool moved;                  /* since it was last written */
} actor;

struct camsync_recorder {
    camsync_client *client;
    FILE *file;
    cs_error failure; /* once set, nothing more is recorded */
    uint64_t epoch;
    bool started;
    int64_t interval_us, now_us, flushed_us;
    actor *actors; /* in the stage's order */
    uint32_t count, capacity;
    size_t size;
    char text[TEXT_SIZE]; /* whole lines, so that a game that crashes leaves a readable file */
};

static void fail_to_write(camsync_recorder *r) {
    cs_error_set(&r->failure, CS_E_STORAGE, "the track cannot be written: %s", strerror(errno));
}

static void flush(camsync_recorder *r) {
    if (r->failure.code != CS_E_STORAGE && fwrite(r->text, 1, r->size, r->file) != r->size)
        fail_to_write(r);
    r->size = 0;
    r->flushed_us = r->now_us;
}

static void put_text(camsync_recorder *r, const char *text) {
    size_t size = strlen(text);
    memcpy(r->text + r->size, text, size);
    r->size += size;
}

/* Not by printf, whose decimal point is that of the game's locale. */
static void put_millionths(camsync_recorder *r, int64_t millionths) {
    char text[24] = "", *at = text + sizeof text - 1;
    uint64_t rest = (uint64_t)llabs(millionths);
    int decimals = 6;
    for (; decimals && rest % 10 == 0; decimals--)
        rest /= 10;
    for (int digits = 0; rest || digits <= decimals; digits++, rest /= 10) {
        if (digits && digits == decimals)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (millionths < 0)
        *--at = '-';
    put_text(r, at);
}

static void put_number(camsync_recorder *r, const char *before, double number) {
    put_text(r, before);
    put_millionths(r, llround(number * 1e6));
}

static void start_line(camsync_recorder *r, uint64_t id, int64_t time_us) {
    char player[40];
    const char *quote = id > UINT64_C(1) << 53 ? "\"" : "";
    snprintf(player, sizeof player, ",\"player\":%s%" PRIu64 "%s", quote, id, quote);
    if (r->size > TEXT_SIZE - LINE_SIZE_MAX)
        flush(r);
    put_text(r, "{\"t\":");
    put_millionths(r, time_us);
    put_text(r, player);
}

static void write_sample(camsync_recorder *r, actor *a, bool warp) {
    start_line(r, a->id, a->seen_us);
    for (int bone = 0; bone < CS_BONE_COUNT; bone++) {
        if (!(a->sample.mask >> bone & 1))
            continue;
        put_text(r, ",\"");
        put_text(r, cs_bone_names[bone]);
        put_number(r, "\":[", a->sample.bones[bone].x);
        put_number(r, ",", a->sample.bones[bone].y);
        put_number(r, ",", a->sample.bones[bone].z);
        put_text(r, "]");
    }
    put_number(r, ",\"facing\":", a->sample.facing);
    put_number(r, ",\"height\":", a->sample.height);
    put_text(r, warp ? ",\"warp\":true}\n" : "}\n");
    a->written_us = a->seen_us;
    a->moved = false;
}

/* A reader holds a player's last sample until a warp, a departure or the end. */
static void finish_move(camsync_recorder *r, actor *a) {
    if (a->moved)
        write_sample(r, a, false);
}

static bool differ(const cs_sample *a, const cs_sample *b) {
    if (a->mask != b->mask || a->facing != b->facing || a->height != b->height)
        return true;
    return cs_sample_moved(a, b) > 0;
}

/* A player at rest costs nothing, but the end of the rest is needed: samples are joined by lines.
 */
static void record_actor(camsync_recorder *r, actor *a, const cs_sample *sample) {
    bool warp = sample->warps != a->sample.warps, moves = !warp && differ(sample, &a->sample);
    if (warp)
        finish_move(r, a);
    else if (moves && !a->moved && a->seen_us != a->written_us)
        write_sample(r, a, false);
    a->sample = *sample;
    a->seen_us = r->now_us;
    a->moved |= moves;
    /* Times are rounded down, so a frame that is due may seem a microsecond early. */
    if (warp || (a->moved && r->now_us + 1 - a->written_us >= r->interval_us))
        write_sample(r, a, warp);
}

static bool add_actor(camsync_recorder *r, uint64_t id, const cs_sample *sample) {
    if (r->count == r->capacity) {
        uint32_t capacity = r->capacity ? 2 * r->capacity : 16;
        actor *actors = realloc(r->actors, capacity * sizeof *actors);
        if (!actors)
            return false;
        r->actors = actors;
        r->capacity = capacity;
    }
    r->actors[r->count] = (actor){.id = id, .sample = *sample, .seen_us = r->now_us};
    write_sample(r, &r->actors[r->count++], false);
    return true;
}

/* Moves the player's entry to `index`, so that those who have left end up last. */
static bool record_player(camsync_recorder *r, uint32_t index, uint64_t id,
                          const cs_sample *sample) {
    uint32_t at = index;
    while (at < r->count && r->actors[at].id != id)
        at++;
    if (at < r->count)
        record_actor(r, &r->actors[at], sample);
    else if (!add_actor(r, id, sample))
        return false;
    if (at != index) {
        actor displaced = r->actors[index];
        r->actors[index] = r->actors[at];
        r->actors[at] = displaced;
    }
    return true;
}

static void record_frame(camsync_recorder *r) {
    uint32_t present = 0;
    uint64_t id;
    for (const cs_sample *sample; (sample = cs_stage_sample(r->client->stage, present, &id));)
        if (!record_player(r, present++, id, sample)) {
            cs_error_set(&r->failure, CS_E_MEMORY, "out of memory");
            return;
        }
    while (r->count > present) {
        actor *gone = &r->actors[--r->count];
        finish_move(r, gone);
        start_line(r, gone->id, r->now_us);
        put_text(r, ",\"gone\":true}\n");
    }
    if (r->size && r->now_us - r->flushed_us >= CS_SECOND)
        flush(r);
}

static int report(const camsync_recorder *r) {
    if (r->failure.code)
        r->client->error = r->failure;
    return r->failure.code;
}

int32_t camsync_recorder_update(camsync_recorder *recorder) {
    if (!recorder)
        return CS_E_INVALID;
    const camsync_client *client = recorder->client;
    if (recorder->failure.code || !client->source->playhead.playing)
        return report(recorder);
    /* Rounded down, so that a warp or a departure is not put off to the next frame. */
    int64_t now_us = (int64_t)floor(client->source->playhead.us);
    if (recorder->started &&
        (client->source->epoch != recorder->epoch || now_us < recorder->now_us)) {
        cs_error_set(&recorder->failure, CS_E_CONFLICT,
                     "the room's clock has started again or gone back: record a new track");
        return report(recorder);
    }
    recorder->started = true;
    recorder->epoch = client->source->epoch;
    recorder->now_us = now_us;
    record_frame(recorder);
    return report(recorder);
}

static int open_file(const char *path, FILE **file, cs_error *error) {
    if (!(*file = cs_file_open(path, "ab")))
        return cs_fail(error, CS_E_STORAGE, "%.150s: %s", path, strerror(errno));
    setvbuf(*file, NULL, _IONBF, 0);
    if (cs_file_seek(*file, 0, SEEK_END) != 0 || cs_file_tell(*file) <= 0)
        return CS_OK;
    fclose(*file);
    return cs_fail(error, CS_E_CONFLICT, "%.150s is not empty: a track needs a new file", path);
}

int32_t camsync_recorder_open(camsync_client *client, const char *path, double interval,
                              camsync_recorder **recorder) {
    if (recorder)
        *recorder = NULL;
    if (!client)
        return CS_E_INVALID;
    if (!path || !recorder)
        return cs_fail(&client->error, CS_E_INVALID, "an argument is NULL");
    int64_t interval_us;
    if (cs_time_from_seconds(interval, 60 * CS_SECOND, "the interval", &interval_us,
                             &client->error))
        return CS_E_INVALID;
    camsync_recorder *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(&client->error);
    int result = open_file(path, &made->file, &client->error);
    if (result) {
        free(made);
        return result;
    }
    made->client = client;
    made->interval_us = interval_us;
    *recorder = made;
    return CS_OK;
}

int32_t camsync_recorder_close(camsync_recorder *recorder) {
    if (!recorder)
        return CS_OK;
    for (uint32_t i = 0; i < recorder->count; i++)
        finish_move(recorder, &recorder->actors[i]);
    flush(recorder);
    if (fclose(recorder->file) != 0)
        fail_to_write(recorder);
    int result = recorder->failure.code == CS_E_CONFLICT ? CS_OK : report(recorder);
    free(recorder->actors);
    free(recorder);
    return result;
}
