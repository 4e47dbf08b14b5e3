/* Packs a game's samples into packets, and repeats what a reader must not miss. */
#include "proto/feed.h"
#include "proto/message.h"

#include <inttypes.h>
#include <stdlib.h>

#define REPEAT_CHECK_US (100 * CS_MS) /* a departure is repeated at every check */
#define CLOCK_RESTART_US CS_SECOND
enum { CHECKS_PER_REPEAT = 5, DEPARTURE_REPEATS = 20, READY_BYTES_MAX = 1 << 20 };

typedef struct cs_feed_published {
    cs_feed_sample last;
    uint32_t warps;
    uint32_t quiet_checks; /* since `last` was new */
} published;

void cs_feed_publisher_free(cs_feed_publisher *publisher) {
    free(publisher->players);
    cs_buffer_free(&publisher->open);
    cs_buffer_free(&publisher->ready);
    *publisher = (cs_feed_publisher){0};
}

/* A game puts its players in the same order every tick, so the search starts after the last. */
static published *find_player(cs_feed_publisher *publisher, uint64_t id) {
    for (uint32_t tried = 0; tried < publisher->count; tried++) {
        publisher->hint = (publisher->hint + 1) % publisher->count;
        if (publisher->players[publisher->hint].last.id == id)
            return &publisher->players[publisher->hint];
    }
    return NULL;
}

static int add_player(cs_feed_publisher *publisher, published **player, cs_error *error) {
    if (publisher->count == CS_FEED_PLAYERS_MAX)
        return cs_fail(error, CS_E_LIMIT, "the feed has %d players, which is the limit",
                       CS_FEED_PLAYERS_MAX);
    if (publisher->count == publisher->capacity) {
        uint32_t capacity = publisher->capacity ? 2 * publisher->capacity : 16;
        published *players = realloc(publisher->players, capacity * sizeof *players);
        if (!players)
            return cs_fail_memory(error);
        publisher->players = players;
        publisher->capacity = capacity;
    }
    *player = &publisher->players[publisher->count++];
    **player = (published){0};
    return CS_OK;
}

/* The newest samples win, so a queue that nobody empties starts again. */
static void close_packet(cs_feed_publisher *publisher) {
    cs_buffer *ready = &publisher->ready;
    if (ready->failed || ready->size > READY_BYTES_MAX || publisher->taken == ready->size) {
        cs_buffer_clear(ready);
        publisher->taken = 0;
    }
    if (publisher->open.size && !publisher->open.failed)
        cs_write_blob(ready, cs_written(&publisher->open));
    cs_buffer_clear(&publisher->open);
}

static void write_sample(cs_feed_publisher *publisher, const published *player) {
    if (!publisher->open.size)
        cs_feed_write_head(&publisher->codec, &publisher->open, publisher->clock,
                           publisher->newest_us);
    cs_feed_write_sample(&publisher->codec, &publisher->open, &player->last, player->warps);
}

static void pack(cs_feed_publisher *publisher, const published *player) {
    size_t size = publisher->open.size;
    write_sample(publisher, player);
    if (publisher->open.size <= CS_FEED_PACKET_MAX)
        return;
    publisher->open.size = size;
    close_packet(publisher);
    write_sample(publisher, player);
}

static void restart_clock(cs_feed_publisher *publisher, int64_t time_us) {
    close_packet(publisher);
    publisher->clock++;
    publisher->count = 0;
    publisher->newest_us = time_us;
}

/* A new map may bring only new players, who are then further back than any history reaches. */
static bool clock_restarted(const cs_feed_publisher *publisher, const published *player,
                            int64_t time_us) {
    if (player)
        return time_us < player->last.time_us - CLOCK_RESTART_US;
    return time_us < publisher->newest_us - 10 * CLOCK_RESTART_US;
}

int cs_feed_publish(cs_feed_publisher *publisher, const cs_feed_sample *sample, cs_error *error) {
    if (!cs_feed_sample_valid(sample))
        return cs_fail(error, CS_E_INVALID,
                       "player %" PRIu64 " has a number that the feed cannot carry", sample->id);
    if (!publisher->capacity)
        publisher->newest_us = sample->time_us;
    published *player = find_player(publisher, sample->id);
    bool gone = sample->flags & CS_FEED_GONE;
    if (!gone && clock_restarted(publisher, player, sample->time_us)) {
        restart_clock(publisher, sample->time_us);
        player = NULL;
    }
    bool was_gone = player && player->last.flags & CS_FEED_GONE;
    if (gone ? !player || was_gone : player && sample->time_us <= player->last.time_us)
        return CS_OK;
    int64_t earliest_us = player ? player->last.time_us + 1 : sample->time_us;
    int result = player ? CS_OK : add_player(publisher, &player, error);
    if (result)
        return result;
    player->warps += was_gone || sample->flags & CS_FEED_WARP;
    player->last = *sample;
    player->last.time_us = cs_earlier(cs_later(sample->time_us, earliest_us), CS_TIME_MAX);
    player->quiet_checks = 0;
    publisher->newest_us = cs_later(publisher->newest_us, sample->time_us);
    pack(publisher, player);
    return CS_OK;
}

static void repeat_quiet_players(cs_feed_publisher *publisher) {
    for (uint32_t i = publisher->count; i-- > 0;) {
        published *player = &publisher->players[i];
        bool gone = player->last.flags & CS_FEED_GONE;
        if (++player->quiet_checks % CHECKS_PER_REPEAT == 0 || gone)
            pack(publisher, player);
        if (gone && player->quiet_checks == DEPARTURE_REPEATS)
            *player = publisher->players[--publisher->count];
    }
}

bool cs_feed_publisher_next(cs_feed_publisher *publisher, int64_t now_us, cs_bytes *packet) {
    cs_buffer *ready = &publisher->ready;
    if (now_us >= publisher->repeat_us) {
        publisher->repeat_us = now_us + REPEAT_CHECK_US;
        repeat_quiet_players(publisher);
    }
    if (publisher->taken == ready->size || ready->failed)
        close_packet(publisher);
    if (publisher->taken == ready->size || ready->failed)
        return false;
    cs_reader rest =
        cs_reader_on((cs_bytes){ready->data + publisher->taken, ready->size - publisher->taken});
    *packet = cs_read_blob(&rest);
    publisher->taken = (size_t)(rest.at - ready->data);
    return true;
}
