/* The real hub and real clients, on a simulated network and disk, in virtual time.
 *
 * All that happens follows from the seed. Whatever a test does, each frame of each game is checked
 * against the promises that always hold (game.c), and the first one broken ends the program.
 */
#ifndef TESTS_SIM_WORLD_H
#define TESTS_SIM_WORLD_H

#include "client/api/client.h"
#include "client/frame/changes.h"
#include "server/hub/hub.h"
#include "tests/client/calls.h"

#include <inttypes.h>
#include <stdio.h>

#define SIM_UNIX_US (INT64_C(1700000000) * CS_SECOND) /* the wall clock when a world starts */
enum { SIM_GAMES_MAX = 16, SIM_EVENT_TYPES = 16, SIM_MTU = 1100 };
enum { SIM_UP, SIM_DOWN }; /* to the daemon, and from it */

typedef struct sim_world sim_world;
typedef struct sim_game sim_game;
typedef struct sim_call sim_call;
typedef struct sim_packet sim_packet;

/* The way between one game and the daemon. Times are seconds, and the rest are chances. */
typedef struct sim_path {
    double latency, jitter; /* each way takes latency +- jitter, uniformly */
    double loss, doubling;
    double straying; /* of taking up to half a second longer */
    double altering; /* of one bit being flipped, on the fast lane */
    bool cut[2];
    uint32_t lose_next[2]; /* datagrams */
} sim_path;

/* What became of one of a game's requests. */
typedef struct sim_ticket {
    bool stored, refused; /* as its events said */
    uint64_t rev;
    uint32_t in_log;
} sim_ticket;

typedef struct sim_setup {
    const char *name, *room;
    double fps; /* default 60 */
    double delay, min_delay;
    double drift; /* of its clock, as a share */
    uint32_t flags;
    bool viewer; /* in a sealed world; otherwise a director */
    sim_path path;
    double look_ahead, history;
    /* Called before each update, to put players and to add to the step. */
    void (*before_update)(sim_game *game, camsync_step *step);
} sim_setup;

struct sim_game {
    sim_world *world;
    camsync_client *client;
    char name[CS_NAME_SIZE];
    sim_setup setup;
    sim_path path;
    int64_t clock_offset_us, frame_us, last_frame_us;
    void (*on_frame)(sim_game *game);
    void (*on_record)(sim_game *game, const cs_record *record);
    void (*on_send)(sim_game *game, int way, int lane, cs_bytes message);
    void *context;

    camsync_status status; /* after its last frame */
    uint32_t events[SIM_EVENT_TYPES];
    camsync_event last[SIM_EVENT_TYPES];
    sim_ticket *tickets;
    uint64_t ticket_capacity, received_rev;

    sim_call *call;
    sim_packet *inbox, *inbox_last, *polled;
    size_t inbox_bytes;
    uint64_t bytes[2];
    uint32_t dials;
    int64_t dialled_us;
    struct sim_datagram {
        int64_t sent_us, arrives_us; /* CS_NEVER if it is lost */
        size_t size;
    } datagrams[2];
};

typedef struct sim_file {
    struct sim_file *next;
    sim_world *world;
    cs_log_header header;
    enum {
        SIM_LOG,
        SIM_FEED,
        SIM_LEVEL
    } kind; /* a feed's header has only its room; a level's, its hash */
    bool archived;
    cs_buffer data;
    cs_bytes bytes; /* for readers */
    size_t size_before_last;
} sim_file;

typedef struct sim_disk {
    sim_file *files, *others; /* logs; feeds and levels. Newest first */
    bool full;
    size_t capacity; /* of all files together, or 0 for no limit */
    enum { SIM_SAFE, SIM_DIE_AFTER_WRITE, SIM_DIE_IN_WRITE } trap;
    bool forgetful; /* a planted fault: a kill takes back the last append */
} sim_disk;

struct sim_world {
    uint64_t random;
    int64_t now_us;
    char keys[CAMSYNC_TOKEN_SIZE]; /* empty if unsealed */
    cs_hub_limits limits;
    uint64_t feed_bytes;
    int64_t wall_step_us; /* how far the wall clock has been stepped */
    sim_disk disk;

    cs_hub *hub;
    bool dying; /* killed within a call to the hub, which can no longer write or send */
    int64_t hub_due_us, restart_us, boot_us;
    uint32_t kills, warnings;

    sim_game *games[SIM_GAMES_MAX];
    uint32_t game_count;
    sim_call *calls;
    sim_packet **flying; /* a heap, soonest first */
    size_t flying_count, flying_capacity;
    uint64_t packets_made;
};

/* world.c */
extern char sim_rerun_hint[128];
_Noreturn void sim_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define sim_check(condition, ...) ((condition) ? (void)0 : sim_fail(__VA_ARGS__))
void *sim_resize(void *memory, size_t size);

sim_world *sim_create(uint64_t seed, bool sealed);
void sim_destroy(sim_world *world);
void sim_run(sim_world *world, double seconds);
/* As kill -9. The daemon starts again after that long. */
void sim_kill(sim_world *world, double seconds);
void sim_fill(sim_world *world, void *bytes, size_t size);

static inline double sim_between(sim_world *world, double low, double high) {
    return random_between(&world->random, low, high);
}

static inline bool sim_chance(sim_world *world, double chance) {
    return chance > 0 && sim_between(world, 0, 1) < chance;
}

static inline int64_t sim_us(double seconds) {
    return llround(seconds * CS_SECOND);
}

/* game.c */
sim_game *sim_join(sim_world *world, sim_setup setup);
void sim_game_frame(sim_game *game);
void sim_game_destroy(sim_game *game);
int64_t sim_game_clock_us(const sim_game *game);
/* It runs no frame, and reads no socket, for that long. */
void sim_stall(sim_game *game, double seconds);
/* What the room clock truly reads, in the epoch that the game is in. The room must have a log. */
double sim_room_time(const sim_game *game);
sim_ticket *sim_ticket_of(sim_game *game, uint64_t ticket);

/* network.c */
cs_pipe sim_pipe(sim_game *game);
int64_t sim_network_due_us(const sim_world *world);
void sim_network_step(sim_world *world);
void sim_network_forget_sessions(sim_world *world);
void sim_network_free(sim_world *world);

/* disk.c */
cs_store sim_store(sim_world *world);
void sim_disk_crash(sim_disk *disk);
void sim_disk_free(sim_disk *disk);
/* The room's present log or feed, or the level of that hash; or NULL. */
sim_file *sim_file_named(const sim_disk *disk, unsigned kind, const char *name);
/* NULL if that epoch has no log. */
sim_file *sim_file_of(const sim_world *world, uint64_t epoch);

/* audit.c */
/* What the game was told of its requests is what the logs hold. */
void sim_audit_tickets(sim_game *game);
/* If the game has all that was committed by its play time, its room is the log's at that time. */
void sim_audit_view(sim_game *game);
/* Once all is quiet: the daemon, its log read both ways, and every game's screen agree. */
void sim_audit_room(sim_world *world, const char *room);

#endif
