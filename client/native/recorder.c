/* Writes the players in the track format of docs/files.md.
 *
 * An untimed player is written as each frame shows it. A timed one is written as its own samples,
 * once the frames have reached them, so that the track gives the same shot at any frame rate.
 */
#include "client/frame/client.h"
#include "client/native/platform.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 65536, LINE_SIZE_MAX = 1024 };

/* A player's clock that has slipped against the track's by more is measured again. */
#define SLIP_US 5000.0
#define CORRECTION_US 250e3

typedef struct tracked_player {
    uint64_t id;
    cs_sample sample;            /* of the last frame */
    int64_t seen_us, written_us; /* they differ while `sample` is not in the track */
    double reached;              /* timed: the instant of the last frame, on the player's clock */
    double offset_us;            /* from that clock to the track's */
    bool moved;                  /* since it was last written */
} tracked_player;

struct camsync_recorder {
    camsync_client *client;
    FILE *file;
    cs_error failure; /* once set, nothing more is recorded */
    uint64_t epoch;
    bool started;
    double exact_now_us; /* on the track's clock */
    int64_t interval_us, now_us, flushed_us;
    tracked_player *tracked; /* in the order of the client's players */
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

static void write_sample(camsync_recorder *r, tracked_player *a, bool warp) {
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
    if (a->sample.aim_pitch != 0)
        put_number(r, ",\"aim_pitch\":", a->sample.aim_pitch);
    if (a->sample.aim_roll != 0)
        put_number(r, ",\"aim_roll\":", a->sample.aim_roll);
    put_number(r, ",\"height\":", a->sample.height);
    put_text(r, warp ? ",\"warp\":true}\n" : "}\n");
    a->written_us = a->seen_us;
    a->moved = false;
}

/* A reader holds a player's last sample until a warp, a departure or the end. */
static void finish_move(camsync_recorder *r, tracked_player *a) {
    if (a->moved)
        write_sample(r, a, false);
}

static bool differ(const cs_sample *a, const cs_sample *b) {
    if (a->mask != b->mask || a->facing != b->facing || a->aim_pitch != b->aim_pitch ||
        a->aim_roll != b->aim_roll || a->height != b->height)
        return true;
    return cs_sample_moved(a, b) > 0;
}

/* A player at rest costs nothing, but the end of the rest is needed: samples are joined by lines.
 */
static void record_sample(camsync_recorder *r, tracked_player *a, const cs_sample *sample,
                          int64_t time_us) {
    bool warp = sample->warps != a->sample.warps, moves = !warp && differ(sample, &a->sample);
    if (warp)
        finish_move(r, a);
    else if (moves && !a->moved && a->seen_us != a->written_us)
        write_sample(r, a, false);
    a->sample = *sample;
    a->seen_us = time_us;
    a->moved |= moves;
    /* Times are rounded down, so a frame that is due may seem a microsecond early. */
    if (warp || (a->moved && time_us + 1 - a->written_us >= r->interval_us))
        write_sample(r, a, warp);
}

static int64_t track_time_us(const tracked_player *a, const cs_sample *sample) {
    return llround(sample->time * CS_SECOND + a->offset_us);
}

/* A slip, as in a pause of a game whose clock is not tied, is bridged by the frame's own sample. */
static void record_tracked(camsync_recorder *r, tracked_player *a, const cs_shown_player *shown) {
    const cs_player *player = shown->player;
    const cs_history *history = &player->history;
    double offset_us = r->exact_now_us - player->clock[1] * CS_SECOND;
    if (!player->timed || fabs(offset_us - a->offset_us) > SLIP_US) {
        a->offset_us = offset_us;
        record_sample(r, a, &shown->sample, r->now_us > a->seen_us ? r->now_us : a->seen_us);
    } else {
        uint32_t end = cs_history_count_by(history, player->clock[1]);
        for (uint32_t i = cs_history_count_by(history, a->reached); i < end; i++) {
            const cs_sample *sample = cs_history_at(history, i);
            if (sample->mask && track_time_us(a, sample) > a->seen_us)
                record_sample(r, a, sample, track_time_us(a, sample));
        }
    }
    a->reached = player->clock[1];
}

static bool start_tracking(camsync_recorder *r, const cs_shown_player *shown) {
    if (r->count == r->capacity) {
        uint32_t capacity = r->capacity ? 2 * r->capacity : 16;
        tracked_player *tracked = realloc(r->tracked, capacity * sizeof *tracked);
        if (!tracked)
            return false;
        r->tracked = tracked;
        r->capacity = capacity;
    }
    double clock = shown->player->clock[1];
    r->tracked[r->count] = (tracked_player){.id = shown->player->id,
                                            .sample = shown->sample,
                                            .seen_us = r->now_us,
                                            .reached = clock,
                                            .offset_us = r->exact_now_us - clock * CS_SECOND};
    write_sample(r, &r->tracked[r->count++], false);
    return true;
}

/* Moves the player's entry to `index`, so that those who have left end up last. */
static bool record_player(camsync_recorder *r, uint32_t index, const cs_shown_player *shown) {
    uint32_t at = index;
    while (at < r->count && r->tracked[at].id != shown->player->id)
        at++;
    if (at < r->count)
        record_tracked(r, &r->tracked[at], shown);
    else if (!start_tracking(r, shown))
        return false;
    if (at != index) {
        tracked_player displaced = r->tracked[index];
        r->tracked[index] = r->tracked[at];
        r->tracked[at] = displaced;
    }
    return true;
}

static void record_frame(camsync_recorder *r) {
    uint32_t present = 0;
    const cs_players *players = r->client->timing.players;
    cs_shown_player shown;
    for (uint32_t i = 0; i < cs_players_count(players); i++)
        if (cs_players_at(players, i, &shown) && !record_player(r, present++, &shown)) {
            cs_error_set(&r->failure, CS_E_MEMORY, "out of memory");
            return;
        }
    while (r->count > present) {
        tracked_player *gone = &r->tracked[--r->count];
        finish_move(r, gone);
        start_line(r, gone->id, r->now_us > gone->seen_us ? r->now_us : gone->seen_us);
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

/* A track is on the game's clock, which is the room's until it is tied. A new tie may put that
 * clock back a little, and the track then waits for it. */
static double track_now_us(const camsync_recorder *r) {
    const camsync_client *client = r->client;
    const cs_game_clock *clock = &client->game_clock;
    double now_us = clock->live * CS_SECOND;
    if (!clock->tied && !(client->ticks && clock->has_time))
        return cs_client_time_us(client);
    if (!clock->has_time || !(clock->follows_tie || client->ticks))
        cs_index_game_time(&client->source->index, cs_client_time_us(client), &now_us, NULL);
    bool corrected =
        r->started && now_us < r->exact_now_us && now_us > r->exact_now_us - CORRECTION_US;
    return corrected ? r->exact_now_us
                     : cs_clamp(now_us, -(double)CS_TIME_MAX, (double)CS_TIME_MAX);
}

int32_t camsync_recorder_update(camsync_recorder *recorder) {
    if (!recorder)
        return CS_E_INVALID;
    const camsync_client *client = recorder->client;
    if (recorder->failure.code || !cs_client_playing(client) || client->game_clock.rewinding)
        return report(recorder);
    /* Rounded down, so that a warp or a departure is not put off to the next frame. */
    recorder->exact_now_us = track_now_us(recorder);
    int64_t now_us = (int64_t)floor(recorder->exact_now_us);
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
        finish_move(recorder, &recorder->tracked[i]);
    flush(recorder);
    if (fclose(recorder->file) != 0)
        fail_to_write(recorder);
    int result = recorder->failure.code == CS_E_CONFLICT ? CS_OK : report(recorder);
    free(recorder->tracked);
    free(recorder);
    return result;
}
