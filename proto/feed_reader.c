/* Turns entries that may be lost, repeated or out of order into each player's samples in order. */
#include "proto/feed.h"
#include "proto/message.h"

#include <stdlib.h>

#define SILENCE_US (3 * CS_SECOND)

typedef struct cs_feed_heard {
    uint64_t id;
    int64_t time_us; /* of its newest sample, on the game's clock */
    int64_t room_us; /* of the last entry that named it */
    uint32_t warps;
    bool gone;
} heard;

void cs_feed_reader_free(cs_feed_reader *reader) {
    free(reader->players);
    *reader = (cs_feed_reader){0};
}

/* Players come in the same order every tick, so the search starts after the last. */
static heard *find_player(cs_feed_reader *reader, uint64_t id) {
    for (uint32_t tried = 0; tried < reader->count; tried++) {
        reader->hint = (reader->hint + 1) % reader->count;
        if (reader->players[reader->hint].id == id)
            return &reader->players[reader->hint];
    }
    return NULL;
}

/* NULL if there is no room: the player's samples are then lost, like any others. */
static heard *add_player(cs_feed_reader *reader, uint64_t id, uint32_t warps) {
    if (reader->count == reader->capacity) {
        uint32_t capacity = reader->capacity ? 2 * reader->capacity : 16;
        heard *players = capacity <= 2 * CS_FEED_PLAYERS_MAX
                             ? realloc(reader->players, capacity * sizeof *players)
                             : NULL;
        if (!players)
            return NULL;
        reader->players = players;
        reader->capacity = capacity;
    }
    heard *player = &reader->players[reader->count++];
    *player = (heard){.id = id, .time_us = INT64_MIN, .warps = warps, .gone = true};
    return player;
}

bool cs_feed_reader_begin(cs_feed_reader *reader, const cs_feed_entry *entry) {
    bool restarted = reader->started && entry->run > reader->run;
    reader->packet = cs_reader_on(entry->packet);
    reader->packet.failed = reader->started && entry->run < reader->run;
    cs_feed_read_head(&reader->codec, &reader->packet);
    if (reader->packet.failed)
        return false;
    if (restarted || !reader->started) {
        reader->count = 0;
        reader->game_us = reader->codec.newest_us;
    }
    /* While the feed itself is silent, nothing is learnt about any one player. */
    if (entry->room_us - reader->room_us > CS_FEED_PREROLL_US)
        reader->expire_us = entry->room_us + 2 * CS_FEED_PREROLL_US;
    reader->started = true;
    reader->run = entry->run;
    reader->room_us = cs_later(reader->room_us, entry->room_us);
    return restarted;
}

/* Returns whether the sample is news. */
static bool take_sample(cs_feed_reader *reader, cs_feed_sample *sample, uint32_t warps) {
    heard *player = find_player(reader, sample->id);
    if (!player && !(player = add_player(reader, sample->id, warps)))
        return false;
    player->room_us = reader->room_us;
    if (sample->time_us <= player->time_us)
        return false;
    bool was_gone = player->gone;
    player->gone = sample->flags & CS_FEED_GONE;
    if (!player->gone && warps != player->warps)
        sample->flags |= CS_FEED_WARP;
    player->warps = warps;
    player->time_us = sample->time_us;
    reader->game_us = cs_later(reader->game_us, sample->time_us);
    return !(was_gone && player->gone);
}

static bool next_silent_player(cs_feed_reader *reader, cs_feed_sample *sample) {
    if (reader->room_us < reader->expire_us)
        return false;
    for (uint32_t i = reader->count; i-- > 0;) {
        heard player = reader->players[i];
        if (reader->room_us - player.room_us < SILENCE_US)
            continue;
        reader->players[i] = reader->players[--reader->count];
        if (player.gone)
            continue;
        *sample = (cs_feed_sample){
            .id = player.id,
            .time_us = cs_earlier(cs_later(reader->game_us, player.time_us + 1), CS_TIME_MAX),
            .flags = CS_FEED_GONE};
        return true;
    }
    reader->expire_us = reader->room_us + SILENCE_US / 10;
    return false;
}

bool cs_feed_reader_next(cs_feed_reader *reader, cs_feed_sample *sample) {
    for (uint32_t warps; cs_feed_read_sample(&reader->codec, &reader->packet, sample, &warps);)
        if (take_sample(reader, sample, warps))
            return true;
    return next_silent_player(reader, sample);
}
