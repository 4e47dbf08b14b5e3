#include "client/players/players.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum { BUCKET_BITS = 10 };

typedef struct entry {
    cs_player player;
    struct entry *next; /* in its bucket, or among the spare ones */
    bool present, warped;
    uint32_t warps_shown;
} entry;

struct cs_players {
    uint32_t count, present_count, capacity;
    entry **all, **present; /* each has room for `capacity` */
    entry *spare;           /* kept, so that coming and going does not allocate */
    entry *buckets[1 << BUCKET_BITS];

    cs_instant before, now;
    cs_players_times times;

    cs_cylinder *bodies; /* as last asked for */
    uint32_t body_count;
    bool bodies_known;
    cs_instant bodies_at;
};

/* For what is no camera's subject, and so has no `teleport` of its own. */
static cs_query any_bone(void) {
    return (cs_query){CS_BONE_HEAD, cs_param_by_id(CS_TELEPORT)->initial};
}

/* The table -------------------------------------------------------------------------------------*/

static uint32_t bucket_of(uint64_t id) {
    return (uint32_t)(id * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS));
}

static entry *find(const cs_players *players, uint64_t id) {
    entry *e = players->buckets[bucket_of(id)];
    while (e && e->player.id != id)
        e = e->next;
    return e;
}

static bool make_room(cs_players *players) {
    if (players->count < players->capacity)
        return true;
    uint32_t capacity = players->capacity ? 2 * players->capacity : 16;
    entry **all = realloc(players->all, capacity * sizeof(entry *));
    players->all = all ? all : players->all;
    entry **present = realloc(players->present, capacity * sizeof(entry *));
    players->present = present ? present : players->present;
    cs_cylinder *bodies = realloc(players->bodies, capacity * sizeof *bodies);
    players->bodies = bodies ? bodies : players->bodies;
    if (all && present && bodies)
        players->capacity = capacity;
    return players->count < players->capacity;
}

static entry *add(cs_players *players, uint64_t id) {
    entry *e = players->spare;
    if (e)
        players->spare = e->next;
    else if (!make_room(players) || !(e = calloc(1, sizeof *e)))
        return NULL;
    entry **bucket = &players->buckets[bucket_of(id)];
    cs_history ring = e->player.history;
    ring.count = 0;
    *e = (entry){.player = {.id = id, .history = ring, .removed = true}, .next = *bucket};
    return *bucket = players->all[players->count++] = e;
}

/* The caller takes it out of `all`. */
static void release(cs_players *players, entry *e) {
    entry **link = &players->buckets[bucket_of(e->player.id)];
    while (*link != e)
        link = &(*link)->next;
    *link = e->next;
    e->next = players->spare;
    players->spare = e;
}

cs_players *cs_players_create(void) {
    return calloc(1, sizeof(cs_players));
}

void cs_players_clear(cs_players *players) {
    while (players->count > 0)
        release(players, players->all[--players->count]);
    players->present_count = 0;
    players->bodies_known = false;
}

void cs_players_destroy(cs_players *players) {
    if (!players)
        return;
    cs_players_clear(players);
    for (entry *e = players->spare, *next; e; e = next) {
        next = e->next;
        cs_history_free(&e->player.history);
        free(e);
    }
    free(players->all);
    free(players->present);
    free(players->bodies);
    free(players);
}

int cs_players_put(cs_players *players, const camsync_player_ex *sample, cs_error *error) {
    int result = cs_player_check(sample, error);
    if (result != CS_OK)
        return result;
    entry *e = find(players, sample->player.id);
    if (!e && players->count == CS_PLAYERS_MAX)
        return cs_fail(error, CS_E_LIMIT, "there are already %d players", CS_PLAYERS_MAX);
    if ((!e && !(e = add(players, sample->player.id))) || !cs_player_put(&e->player, sample))
        return cs_fail_memory(error);
    return CS_OK;
}

int cs_players_remove(cs_players *players, uint64_t id, cs_error *error) {
    entry *e = find(players, id);
    if (!e || e->player.removing || e->player.removed)
        return cs_fail(error, CS_E_NOT_FOUND, "there is no player %" PRIu64, id);
    e->player.removing = true;
    return CS_OK;
}

void cs_players_skip(cs_players *players) {
    for (uint32_t i = 0; i < players->count; i++)
        players->all[i]->player.skipped = true;
}

/* A frame ---------------------------------------------------------------------------------------*/

static void note_times(cs_players_times *times, const cs_player *player, double now) {
    if (player->reading != CS_READ_GAME_TIME)
        return;
    times->any = true;
    times->earliest = cs_min(times->earliest, cs_history_at(&player->history, 0)->time);
    times->settled = cs_min(times->settled, cs_player_settled_time(player, now));
}

static void note_presence(cs_players *players, entry *e, cs_query query) {
    cs_bracket bracket;
    bool was_present = e->present;
    e->present = cs_player_bracket(&e->player, players->now, query, &bracket);
    if (!e->present)
        return;
    e->warped = was_present && bracket.from->warps != e->warps_shown;
    e->warps_shown = bracket.from->warps;
    players->present[players->present_count++] = e;
}

void cs_players_step(cs_players *players, const cs_players_frame *frame, double needed_from) {
    cs_query query = any_bone();
    uint32_t kept = 0;
    players->before = (cs_instant){players->now.time, 0};
    players->now = (cs_instant){frame->time, 1};
    players->times = (cs_players_times){false, INFINITY, frame->time};
    players->present_count = 0;
    players->bodies_known = false;
    for (uint32_t i = 0; i < players->count; i++) {
        entry *e = players->all[i];
        if (!cs_player_step(&e->player, frame, needed_from)) {
            release(players, e);
            continue;
        }
        players->all[kept++] = e;
        note_times(&players->times, &e->player, frame->time);
        note_presence(players, e, query);
    }
    players->count = kept;
}

cs_players_times cs_players_timing(const cs_players *players) {
    return players->times;
}

uint32_t cs_players_count(const cs_players *players) {
    return players->present_count;
}

bool cs_players_at(const cs_players *players, uint32_t index, cs_shown_player *shown) {
    assert(index < players->present_count);
    const entry *e = players->present[index];
    cs_bracket b;
    shown->player = &e->player;
    shown->warped = e->warped;
    if (!cs_player_bracket(&e->player, players->now, any_bone(), &b))
        return false;
    cs_sample_between(b.from, b.to, b.share, UINT32_MAX, &shown->sample);
    shown->sample.time = players->now.time;
    return true;
}

double cs_players_moved(const cs_players *players, const cs_shown_player *shown) {
    cs_bracket b;
    cs_sample before;
    if (!cs_player_bracket(shown->player, players->before, any_bone(), &b))
        return 0;
    cs_sample_between(b.from, b.to, b.share, UINT32_MAX, &before);
    return cs_sample_moved(&before, &shown->sample);
}

/* The scene -------------------------------------------------------------------------------------*/

static const cs_players_scene *whole(const cs_scene *scene) {
    return (const cs_players_scene *)scene;
}

static bool observe(const cs_scene *scene, uint64_t id, cs_query query, double share,
                    cs_observation *observation) {
    const cs_players_scene *s = whole(scene);
    const entry *e = find(s->players, id);
    cs_instant at = s->to;
    cs_bracket b;
    if (share < 1)
        at = (cs_instant){cs_lerp(s->from.time, at.time, share),
                          cs_lerp(s->from.share, at.share, share)};
    if (!e || !cs_player_bracket(&e->player, at, query, &b))
        return false;
    cs_bone bone = cs_sample_stand_in(b.share < 1 ? b.from : b.to, query.bone);
    cs_sample sample;
    cs_sample_between(b.from, b.to, b.share, 1U << bone, &sample);
    *observation = (cs_observation){id,
                                    sample.warps,
                                    b.before_warp,
                                    sample.bones[bone],
                                    sample.facing,
                                    sample.aim_pitch,
                                    sample.aim_roll,
                                    sample.height};
    return true;
}

static double next_sample(const cs_scene *scene, uint64_t id, double share) {
    const cs_players_scene *s = whole(scene);
    const entry *e = find(s->players, id);
    double next = e ? cs_player_next_sample(&e->player, s->from, s->to, share) : 1;
    return next > share ? next : 1;
}

static uint32_t bodies(const cs_scene *scene, const cs_cylinder **found) {
    cs_players *players = whole(scene)->players;
    cs_instant at = whole(scene)->to;
    *found = players->bodies;
    if (players->bodies_known && players->bodies_at.time == at.time &&
        players->bodies_at.share == at.share)
        return players->body_count;
    cs_query query = any_bone();
    players->body_count = 0;
    for (uint32_t i = 0; i < players->count; i++) {
        const cs_player *player = &players->all[i]->player;
        cs_bracket b;
        cs_sample sample;
        if (!cs_player_bracket(player, at, query, &b))
            continue;
        if (b.from != b.to)
            cs_sample_between(b.from, b.to, b.share, UINT32_MAX, &sample);
        players->bodies[players->body_count++] =
            cs_sample_body(b.from != b.to ? &sample : b.to, player->id);
    }
    players->bodies_known = true;
    players->bodies_at = at;
    return players->body_count;
}

cs_players_scene cs_players_between(cs_players *players, cs_walls walls, cs_instant from,
                                    cs_instant to) {
    return (cs_players_scene){{observe, next_sample, bodies, walls}, players, from, to};
}
