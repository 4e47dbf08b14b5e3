/* The feed: the players that a game server publishes, for the console and for tools.
 *
 * A publisher packs samples into packets that each fit one datagram and need no other packet to be
 * read, so any of them may be lost. The daemon stamps each packet with the room time at which it
 * came, which makes it an entry, and forwards and stores entries. A reader turns entries back into
 * samples, each player's in order of time.
 *
 * Three things survive loss. Every sample counts its player's warps, so a reader that missed a warp
 * flags the next sample. A departure is repeated for two seconds. A player with no new sample is
 * repeated twice a second, so a reader that starts one second early has every player.
 */
#ifndef CS_FEED_H
#define CS_FEED_H

#include "proto/bytes.h"
#include "proto/choices.h"

enum {
    CS_FEED_PACKET_MAX = 900,   /* bytes */
    CS_FEED_PLAYERS_MAX = 1024, /* present, or gone for under two seconds */
    CS_FEED_CLOCKS = 128        /* a packet's `clock` counts modulo this */
};
/* Start reading this long before the first instant that is needed. */
#define CS_FEED_PREROLL_US INT64_C(1000000)

enum {
    CS_FEED_WARP = 1,    /* the player jumped here */
    CS_FEED_GONE = 2,    /* the player left at `time_us`; only `id` is set besides */
    CS_FEED_ORIENTED = 4 /* `orientation` is set */
};

/* One player at one instant, in camsync's own axes, metres and degrees. Lengths travel rounded to
 * 1 mm, and angles to 1/65536 of a turn, from -180 up to 180. */
typedef struct cs_feed_sample {
    uint64_t id;
    int64_t time_us; /* on the game's clock */
    uint32_t bone_mask, flags;
    double bones[CS_BONE_COUNT][3];
    double facing, aim_pitch, aim_roll, height;
    double orientation[4]; /* x, y, z, w */
} cs_feed_sample;

/* A packet as the daemon forwards and stores it. */
typedef struct cs_feed_entry {
    int64_t room_us; /* when the daemon received it; each entry's is later than the last */
    uint64_t run;    /* goes up whenever the game's clock starts again, as on a new map */
    cs_bytes packet;
} cs_feed_entry;

/* Appends an entry to a message's body, or reads the next one. */
void cs_feed_entry_write(cs_buffer *body, const cs_feed_entry *entry);
bool cs_feed_entry_read(cs_reader *body, cs_feed_entry *entry);

/* ---- Packets ---- */

/* A place in a packet. Each sample is coded as its difference from the sample before it. */
typedef struct cs_feed_codec {
    uint32_t clock;    /* how often the publisher has seen the game's clock start again */
    int64_t newest_us; /* the publisher's newest game time when it began the packet */
    uint64_t id;
    int64_t time_us, position_mm[3], height_mm;
    uint32_t bone_mask;
} cs_feed_codec;

/* Whether every number is finite and within the codec's range: a million kilometres. */
bool cs_feed_sample_valid(const cs_feed_sample *sample);
void cs_feed_write_head(cs_feed_codec *codec, cs_buffer *packet, uint32_t clock, int64_t newest_us);
/* `warps` counts the player's warps so far, and stands in for CS_FEED_WARP. */
void cs_feed_write_sample(cs_feed_codec *codec, cs_buffer *packet, const cs_feed_sample *sample,
                          uint32_t warps);
void cs_feed_read_head(cs_feed_codec *codec, cs_reader *packet);
/* False at the packet's end, or with `packet->failed` if it is malformed. `warps` is modulo 4. */
bool cs_feed_read_sample(cs_feed_codec *codec, cs_reader *packet, cs_feed_sample *sample,
                         uint32_t *warps);
/* Whether the whole packet is well formed. `head` receives its `clock` and `newest_us`. */
bool cs_feed_packet_check(cs_bytes packet, cs_feed_codec *head);
/* The newest game time in an entry's packet when it was begun. */
int64_t cs_feed_entry_game_us(const cs_feed_entry *entry);

/* ---- Publishing ---- */

/* Zeroed, it is ready. */
typedef struct cs_feed_publisher {
    struct cs_feed_published *players;
    uint32_t count, capacity, hint;
    uint32_t clock;
    int64_t newest_us, repeat_us;
    cs_feed_codec codec;
    cs_buffer open;  /* the packet being filled */
    cs_buffer ready; /* full packets, as blobs; those before `taken` have been given out */
    size_t taken;
} cs_feed_publisher;

void cs_feed_publisher_free(cs_feed_publisher *publisher);
/* Queues a sample. One that is no later than its player's last is passed over, and one that is over
 * a second earlier means that the game's clock has started again. */
int cs_feed_publish(cs_feed_publisher *publisher, const cs_feed_sample *sample, cs_error *error);
/* Gives the next packet to send, which lasts until the next call. Call it in every frame until it
 * returns false, connected or not. `now_us` is any monotonic clock, and times the repeats. */
bool cs_feed_publisher_next(cs_feed_publisher *publisher, int64_t now_us, cs_bytes *packet);

/* ---- Reading ---- */

/* Zeroed, it is ready. Use one for each sequence of entries: live, a past span, or a file. */
typedef struct cs_feed_reader {
    struct cs_feed_heard *players;
    uint32_t count, capacity, hint;
    uint64_t run;
    int64_t room_us; /* of the newest entry: what a client acknowledges */
    int64_t game_us; /* of the newest sample in this run */
    int64_t expire_us;
    bool started;
    cs_feed_codec codec;
    cs_reader packet;
} cs_feed_reader;

/* Leaves it zeroed, as is needed after a seek. */
void cs_feed_reader_free(cs_feed_reader *reader);
/* Starts on an entry, whose packet must last while it is read. True if the game's clock has started
 * again: the caller then forgets all players and their samples. */
bool cs_feed_reader_begin(cs_feed_reader *reader, const cs_feed_entry *entry);
/* The entry's next sample that is newer than its player's last. A player that three seconds of
 * entries have not named is given as gone. */
bool cs_feed_reader_next(cs_feed_reader *reader, cs_feed_sample *sample);

#endif
