#include "client/director/switcher.h"

#include "client/director/framings.h"
#include "client/director/highlights.h"
#include "proto/text.h"

#include <string.h>

#define INTERVAL 0.099 /* seconds between looks: a tenth, less the rounding of frames */
#define PREPARE 0.5    /* seconds before a cut at which its shot is set up */
#define JITTER 0.05    /* seconds added to a shot's least length, for the way to the daemon */
#define WARNING 1.5    /* seconds before a live moment at which a replay is ended */

static const char *const own_cameras[2] = {"auto-1", "auto-2"};

/* Forgets all that belongs to a room's timeline. */
static void restart(cs_switcher *s) {
    s->looked_at = s->yield_until = s->on_air_since = -INFINITY;
    s->replay_began = s->replay_until = -INFINITY;
    s->has_shot = s->preview.active = false;
    s->takeover = (cs_takeover){0};
}

void cs_switcher_start(cs_switcher *switcher, camsync_client *client) {
    camsync_pose pose = {0};
    camsync_solve(client, NULL, 1, &pose);
    switcher->action.client = client;
    switcher->action.axes = pose.axes;
    restart(switcher);
}

/* The preview -----------------------------------------------------------------------------------*/

static bool same_shot(const cs_direct_shot *a, const cs_direct_shot *b) {
    if (a->framing != b->framing)
        return false;
    if (a->framing == CS_FRAMING_GIVEN)
        return strcmp(a->camera, b->camera) == 0;
    return memcmp(a->players, b->players, a->count * sizeof *a->players) == 0;
}

static int32_t try_next_angle(cs_switcher *s) {
    s->preview.tries++;
    return cs_framing_commit(&s->action, &s->preview.shot, s->angle++);
}

/* A camera that was taken a moment ago may not be the program yet. */
static const char *off_air_camera(const cs_switcher *s) {
    const char *on_air = s->has_shot ? s->on_air.camera : s->takeover.program;
    return own_cameras[strcmp(on_air, own_cameras[0]) == 0];
}

static int32_t prepare(cs_switcher *s, const cs_direct_shot *shot, double deadline) {
    s->preview = (cs_preview){.active = true, .shot = *shot, .deadline = deadline};
    if (shot->framing == CS_FRAMING_GIVEN)
        return CAMSYNC_OK;
    cs_name_copy(s->preview.shot.camera, off_air_camera(s));
    int32_t result = try_next_angle(s);
    /* A room's first camera is its program without a take. */
    if (!s->takeover.program[0])
        cs_takeover_expect(&s->takeover, s->action.client, s->preview.shot.camera);
    return result;
}

/* There is no time for another angle just before a deadline, nor a reason with nothing on air. */
static bool needs_another_angle(const cs_switcher *s) {
    const cs_preview *p = &s->preview;
    if (p->shot.framing == CS_FRAMING_GIVEN || p->tries >= CS_ANGLES || !s->has_shot ||
        s->now + 2 * INTERVAL > p->deadline)
        return false;
    cs_picture from = cs_picture_of(&s->action, s->on_air.camera);
    cs_picture to = cs_picture_of(&s->action, p->shot.camera);
    return !to.shows_subject || cs_is_jump_cut(&from, &to);
}

static int32_t take_preview(cs_switcher *s) {
    s->preview.active = false;
    s->on_air = s->preview.shot;
    s->on_air_since = s->now;
    s->has_shot = true;
    int32_t result = cs_takeover_take(&s->takeover, s->action.client, s->on_air.camera);
    return result < 0 ? result : 1;
}

/* A shot that is set up is kept against one that is merely better, or it might never go on air. */
static int32_t carry_out(cs_switcher *s, cs_cut cut) {
    cs_preview *p = &s->preview;
    if (!cut.to || s->now < cut.time - PREPARE) {
        p->active = false;
        return 0;
    }
    bool stale = p->active && (cut.deadline < INFINITY || p->deadline < INFINITY) &&
                 !same_shot(&p->shot, cut.to);
    if (!p->active || stale) {
        int32_t result = prepare(s, cut.to, cut.deadline);
        /* A new setting can be judged only after the client's next update. */
        if (result < 0 || (p->tries > 0 && s->has_shot && s->now + INTERVAL < cut.deadline))
            return result < 0 ? result : 0;
    }
    p->deadline = cut.deadline;
    if (needs_another_angle(s)) {
        int32_t result = try_next_angle(s);
        return result < 0 ? result : 0;
    }
    return s->now >= cut.time ? take_preview(s) : 0;
}

/* Replays ---------------------------------------------------------------------------------------*/

/* With its own cameras, it shows the moment from a new angle on the doer. */
static int32_t begin_replay(cs_switcher *s, const cs_direct_moment *moment) {
    int32_t result = CAMSYNC_OK;
    if (!(s->rules.flags & CAMSYNC_DIRECT_ROOM_CAMERAS)) {
        bool ball = cs_is_ball(&s->rules, moment->players[0]);
        cs_direct_shot shot = {ball ? CS_FRAMING_BALL : CS_FRAMING_FOLLOW, .count = 1,
                               .players = {moment->players[0]}};
        if ((result = prepare(s, &shot, INFINITY)) < 0 || (result = take_preview(s)) < 0)
            return result;
    }
    double length = CS_REPLAY_BEFORE + CS_REPLAY_AFTER;
    s->replayed = *moment;
    s->replayed.time = s->now + CS_REPLAY_BEFORE / CS_REPLAY_SPEED;
    s->replay_began = s->now;
    s->replay_until = s->now + length / CS_REPLAY_SPEED;
    int32_t rewound = camsync_rewind(s->action.client, moment->game_time - CS_REPLAY_BEFORE, length,
                                     CS_REPLAY_SPEED);
    return rewound < 0 ? rewound : result;
}

/* The live action matters more. Until then, the only moment is the one that is being shown. */
static int32_t watch_replay(cs_switcher *s) {
    for (const cs_direct_moment *m = s->moments.at; m < s->moments.at + s->moments.count; m++)
        if (m->time > s->now && m->time < s->now + WARNING) {
            s->replay_until = s->now;
            return camsync_go_live(s->action.client);
        }
    s->moments.count = 1;
    s->moments.at[0] = s->replayed;
    return CAMSYNC_OK;
}

/* One look at the match -------------------------------------------------------------------------*/

static void observe(cs_switcher *s) {
    cs_action_update(&s->action, &s->rules, cs_min(s->now - s->looked_at, 1));
    cs_moments_read(&s->moments, s->action.client, s->now - CS_HIGHLIGHT_AGE_MAX, s->now,
                    s->now + s->rules.look_ahead);
    for (const cs_direct_moment *m = s->moments.at; m < s->moments.at + s->moments.count; m++)
        if (m->time > s->looked_at && m->time <= s->now)
            cs_action_credit(&s->action, m->players[0], m->players[m->count > 1]);
    s->looked_at = s->now;
}

static bool person_is_directing(cs_switcher *s, const camsync_status *status, uint64_t takes) {
    double lag = status->room_time - status->play_time + status->round_trip + 1;
    bool their_replay = status->flags & CAMSYNC_STATUS_REWIND && s->now > s->replay_until + lag;
    if (cs_takeover_check(&s->takeover, s->action.client, takes) || their_replay) {
        s->yield_until = s->now + s->rules.yield;
        s->has_shot = s->preview.active = false;
    }
    return s->now < s->yield_until;
}

static int32_t direct(cs_switcher *s, double min_shot) {
    if (s->has_shot)
        cs_shot_reassess(&s->action, &s->on_air);
    if (s->rules.flags & CAMSYNC_DIRECT_ROOM_CAMERAS)
        cs_shots_given(&s->action, s->has_shot ? s->on_air.camera : NULL, &s->shots);
    else
        cs_shots_framed(&s->action, &s->rules, &s->shots);
    cs_situation situation = {s->now,          min_shot,  s->has_shot ? &s->on_air : NULL,
                              s->on_air_since, &s->shots, &s->moments};
    return carry_out(s, cs_plan_cut(&situation));
}

int32_t cs_switcher_update(cs_switcher *s, uint64_t takes) {
    camsync_status status = {.size = sizeof status};
    int32_t result = camsync_get_status(s->action.client, &status);
    /* A cut that waited for the link to come back would be wrong by then. */
    if (result < 0 || (status.state != CAMSYNC_STATE_LOCAL && status.state != CAMSYNC_STATE_LIVE))
        return result;
    if (status.epoch != s->epoch || status.room_time < s->now - 1)
        restart(s);
    s->epoch = status.epoch;
    s->now = status.room_time;
    if (s->now < s->looked_at + INTERVAL)
        return 0;
    observe(s);
    if (person_is_directing(s, &status, takes))
        return 0;
    double min_shot = s->rules.min_shot + JITTER;
    if (s->now < s->replay_until) {
        if ((result = watch_replay(s)) < 0)
            return result;
    } else if (s->rules.flags & CAMSYNC_DIRECT_REPLAYS && s->now >= s->on_air_since + min_shot) {
        const cs_direct_moment *best =
            cs_highlight(&s->action, &s->moments, s->now, s->replay_began);
        if (best)
            return begin_replay(s, best);
    }
    return direct(s, min_shot);
}
