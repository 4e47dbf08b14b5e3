/* The players: found by id, and moved on frame by frame. */
#include "client/core/stage.h"

#include "client/core/samples.h"
#include "client/core/scene.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BUCKET_BITS = 10, ASPECT_FRAMES = 120 };

typedef struct player {
    uint64_t id;
    struct player *next, *next_busy; /* in its bucket; among those that the next step visits */
    bool busy, leaving, on_stage;
    uint8_t side;   /* which of `shown` is this frame's; the other is the one before */
    uint32_t index; /* of its pillar, once on stage */
    uint64_t frame; /* in which it last moved */
    cs_sample shown[2];
    cs_samples samples;
} player;

struct cs_stage {
    cs_scene scene; /* first: see cs_scene_of */
    uint64_t frame, aspect_frames[CS_ASPECTS_MAX];
    uint32_t count, capacity;
    player *busy;
    player *spare; /* removed players, kept so that coming and going does not allocate */
    player *buckets[1 << BUCKET_BITS];
};

static uint32_t bucket_of(uint64_t id) {
    return (uint32_t)(id * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS));
}

static player *find(const cs_stage *stage, uint64_t id) {
    player *p = stage->buckets[bucket_of(id)];
    while (p && p->id != id)
        p = p->next;
    return p;
}

static bool sight(const cs_players *players, uint64_t id, cs_bone bone, double ago,
                  cs_sighting *seen) {
    const cs_stage *stage = (const cs_stage *)players;
    const player *p = find(stage, id);
    if (!p || !p->on_stage)
        return false;
    const cs_sample *now = &p->shown[p->side], *before = &p->shown[!p->side];
    *seen = (cs_sighting){id,          now->warps,  cs_sample_bone(now, bone),
                          now->facing, now->height, now->stride};
    if (ago > 0 && p->frame == stage->frame && before->warps == now->warps) {
        seen->bone = cs_between(seen->bone, cs_sample_bone(before, bone), ago);
        seen->facing += cs_wrap(before->facing - now->facing) * ago;
    }
    return true;
}

cs_stage *cs_stage_create(void) {
    cs_stage *stage = calloc(1, sizeof *stage);
    if (stage)
        stage->scene.players.sight = sight;
    return stage;
}

static void free_chain(player *p) {
    while (p) {
        player *next = p->next;
        free(p);
        p = next;
    }
}

void cs_stage_destroy(cs_stage *stage) {
    if (!stage)
        return;
    for (uint32_t i = 0; i < 1 << BUCKET_BITS; i++)
        free_chain(stage->buckets[i]);
    free_chain(stage->spare);
    free(stage->scene.players.obstacles.pillars);
    free(stage);
}

static bool make_room(cs_stage *stage) {
    if (stage->count < stage->capacity)
        return true;
    cs_obstacles *obstacles = &stage->scene.players.obstacles;
    uint32_t capacity = stage->capacity ? 2 * stage->capacity : 16;
    cs_pillar *pillars = realloc(obstacles->pillars, capacity * sizeof *pillars);
    if (!pillars)
        return false;
    obstacles->pillars = pillars;
    stage->capacity = capacity;
    return true;
}

static player *add(cs_stage *stage, uint64_t id) {
    player *p = stage->spare;
    if (p)
        stage->spare = p->next;
    else if (!make_room(stage) || !(p = malloc(sizeof *p)))
        return NULL;
    player **bucket = &stage->buckets[bucket_of(id)];
    *p = (player){.id = id, .next = *bucket};
    *bucket = p;
    stage->count++;
    return p;
}

static void visit_next_step(cs_stage *stage, player *p) {
    if (p->busy)
        return;
    p->busy = true;
    p->next_busy = stage->busy;
    stage->busy = p;
}

int cs_stage_put(cs_stage *stage, const camsync_player *sample, cs_error *error) {
    int result = cs_player_check(sample, error);
    if (result != CS_OK)
        return result;
    player *p = find(stage, sample->id);
    if (!p && stage->count == CS_PLAYERS_MAX)
        return cs_fail(error, CS_E_LIMIT, "there are already %d players", CS_PLAYERS_MAX);
    if (!p && !(p = add(stage, sample->id)))
        return cs_fail_memory(error);
    p->leaving = false;
    cs_samples_add(&p->samples, sample);
    visit_next_step(stage, p);
    return CS_OK;
}

int cs_stage_remove(cs_stage *stage, uint64_t id, cs_error *error) {
    player *p = find(stage, id);
    if (!p || p->leaving)
        return cs_fail(error, CS_E_NOT_FOUND, "there is no player %" PRIu64, id);
    p->leaving = true;
    p->samples.count = 0;
    visit_next_step(stage, p);
    return CS_OK;
}

void cs_stage_set_walls(cs_stage *stage, camsync_cast_fn cast, void *user) {
    stage->scene.players.obstacles.cast = cast;
    stage->scene.players.obstacles.user = user;
}

/* An aspect that is no longer asked for, as after a resize, is dropped: each costs a search. */
void cs_stage_note_aspect(cs_stage *stage, double aspect) {
    double *aspects = stage->scene.players.aspects;
    uint64_t *asked = stage->aspect_frames;
    if (aspects[0] == aspect && stage->frame % ASPECT_FRAMES) {
        asked[0] = stage->frame;
        return;
    }
    int slot = 0;
    for (int i = 0; i < CS_ASPECTS_MAX; i++) {
        if (aspects[i] != aspect && stage->frame - asked[i] > ASPECT_FRAMES)
            aspects[i] = 0;
        if (aspects[slot] != aspect && (aspects[i] == aspect || asked[i] < asked[slot]))
            slot = i;
    }
    aspects[slot] = aspect;
    asked[slot] = stage->frame;
}

static void leave(cs_stage *stage, player *p) {
    cs_obstacles *obstacles = &stage->scene.players.obstacles;
    if (p->on_stage) {
        cs_pillar last = obstacles->pillars[--obstacles->pillar_count];
        obstacles->pillars[p->index] = last;
        find(stage, last.id)->index = p->index;
    }
    player **link = &stage->buckets[bucket_of(p->id)];
    while (*link != p)
        link = &(*link)->next;
    *link = p->next;
    p->next = stage->spare;
    stage->spare = p;
    stage->count--;
}

static void move(cs_stage *stage, player *p, double dt, const double *game_time) {
    cs_obstacles *obstacles = &stage->scene.players.obstacles;
    p->side = !p->side;
    p->frame = stage->frame;
    if (cs_samples_show(&p->samples, dt, game_time, &p->shown[p->side]))
        visit_next_step(stage, p);
    if (!p->on_stage) {
        p->on_stage = true;
        p->shown[!p->side] = p->shown[p->side];
        p->index = obstacles->pillar_count++;
        obstacles->pillars[p->index].id = p->id;
    }
    cs_sample_pillar(&p->shown[p->side], &obstacles->pillars[p->index]);
}

void cs_stage_step(cs_stage *stage, double dt, const double *game_time) {
    player *next = stage->busy;
    stage->busy = NULL;
    stage->frame++;
    while (next) {
        player *p = next;
        next = p->next_busy;
        p->busy = false;
        if (p->leaving)
            leave(stage, p);
        else
            move(stage, p, dt, game_time);
    }
}

void cs_stage_skip(cs_stage *stage) {
    const cs_obstacles *obstacles = &stage->scene.players.obstacles;
    for (uint32_t i = 0; i < obstacles->pillar_count; i++)
        find(stage, obstacles->pillars[i].id)->samples.skipped = true;
}

bool cs_stage_glance(const cs_stage *stage, uint32_t index, cs_glance *glance) {
    const cs_obstacles *obstacles = &stage->scene.players.obstacles;
    if (index >= obstacles->pillar_count)
        return false;
    const player *p = find(stage, obstacles->pillars[index].id);
    const cs_sample *now = &p->shown[p->side];
    glance->id = p->id;
    cs_vec_store(cs_sample_bone(now, CS_BONE_HIPS), glance->hips);
    glance->moved = p->frame == stage->frame ? cs_sample_moved(&p->shown[!p->side], now) : 0;
    return true;
}

const cs_sample *cs_stage_sample(const cs_stage *stage, uint32_t index, uint64_t *id) {
    const cs_obstacles *obstacles = &stage->scene.players.obstacles;
    if (index >= obstacles->pillar_count)
        return NULL;
    const player *p = find(stage, obstacles->pillars[index].id);
    *id = p->id;
    return &p->shown[p->side];
}
