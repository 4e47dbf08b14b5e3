#include "client/director/framings.h"

#include "proto/params.h"

typedef struct setting {
    int32_t param; /* 0 ends a list */
    const char *value;
} setting;

static const setting following[] = {{CAMSYNC_BONE, "head"},
                                    {CAMSYNC_MODE, "body"},
                                    {CAMSYNC_YAW, "180"},
                                    {CAMSYNC_PITCH, "12"},
                                    {CAMSYNC_DISTANCE, "3.3"},
                                    {CAMSYNC_HEIGHT, "0.15"},
                                    {CAMSYNC_FOV, "70"},
                                    {CAMSYNC_POSITION_SMOOTHING, "0.08"},
                                    {CAMSYNC_ROTATION_SMOOTHING, "0.38"},
                                    {CAMSYNC_DEADZONE, "0"},
                                    {CAMSYNC_MAX_LAG, "0.5"},
                                    {CAMSYNC_MAX_TURN, "160"},
                                    {CAMSYNC_KEEP_IN, "0.95"},
                                    {CAMSYNC_AVOID, "0.15"},
                                    {CAMSYNC_AVOID_STYLE, "steer"},
                                    {CAMSYNC_MIN_DISTANCE, "1.5"},
                                    {0}};

static const setting pairing[] = {{CAMSYNC_BONE, "head"},
                                  {CAMSYNC_FIT, "move"},
                                  {CAMSYNC_PITCH, "15"},
                                  {CAMSYNC_PADDING, "1.4"},
                                  {CAMSYNC_FRAME, "0.85"},
                                  {CAMSYNC_FOV, "60"},
                                  {CAMSYNC_FOV_MAX, "100"},
                                  {CAMSYNC_POSITION_SMOOTHING, "0.15"},
                                  {CAMSYNC_DEADZONE, "0"},
                                  {CAMSYNC_MAX_LAG, "0.5"},
                                  {CAMSYNC_KEEP_IN, "0.95"},
                                  {CAMSYNC_AVOID, "0.2"},
                                  {CAMSYNC_AVOID_STYLE, "steer"},
                                  {CAMSYNC_MIN_DISTANCE, "1.5"},
                                  {0}};

/* These two are laid over `following`. */
static const setting ball[] = {{CAMSYNC_MODE, "world"},
                               {CAMSYNC_FOV, "45"},
                               {CAMSYNC_DISTANCE, "12"},
                               {CAMSYNC_AVOID_PLAYERS, "false"},
                               {0}};
static const setting shoulder[] = {{CAMSYNC_MODE, "toward"}, {0}};

/* What an angle changes: degrees added to yaw and pitch, and a factor on the distance. */
static const struct angle {
    double yaw, pitch, distance;
} angles[][CS_ANGLES] = {
    [CS_FRAMING_FOLLOW] = {{0, 0, 1}, {40, 5, 1.1}, {0, 20, 1.5}, {-40, 5, 1.1}},
    [CS_FRAMING_PAIR] = {{0, 0, 1}, {180, 0, 1}, {45, 15, 1}, {-135, 15, 1}},
    /* All from one side, so that play keeps its direction on the screen. */
    [CS_FRAMING_BALL] = {{180, 15, 1.6}, {225, 5, 1}, {180, 40, 1.8}, {135, 5, 1}},
    [CS_FRAMING_SHOULDER] = {{15, 0, 1}, {-20, 5, 1.2}, {25, 15, 1.6}, {-15, 0, 1}}};

/* Stages values for one camera, and keeps the first error. */
typedef struct stager {
    camsync_client *client;
    const char *camera;
    int32_t result;
    double numbers[CS_PARAM_END]; /* as staged */
} stager;

static void note(stager *s, int32_t result) {
    s->result = s->result < 0 ? s->result : result;
}

static void stage_all(stager *s, const setting *settings) {
    for (; settings->param; settings++) {
        note(s, camsync_set_text(s->client, s->camera, settings->param, settings->value));
        cs_parse_number(settings->value, &s->numbers[settings->param]);
    }
}

/* The camera may last have had any other framing. */
static void stage_defaults(stager *s, const setting *settings) {
    for (; settings->param; settings++) {
        double initial = s->numbers[settings->param] = cs_param_by_id(settings->param)->initial;
        note(s, camsync_set(s->client, s->camera, settings->param, initial));
    }
}

static void stage_players(stager *s, const cs_direct_shot *shot) {
    bool pair = shot->framing == CS_FRAMING_PAIR, past = shot->framing == CS_FRAMING_SHOULDER;
    const uint64_t *ids = shot->players;
    note(s, camsync_set_players(s->client, s->camera, CAMSYNC_TARGET, ids, !pair));
    note(s, camsync_set_players(s->client, s->camera, CAMSYNC_GROUP, ids, pair ? 2 : 0));
    note(s, camsync_set_players(s->client, s->camera, CAMSYNC_LOOK_AT, ids + 1, past));
}

/* The yaw from which two players stand side by side. */
static double yaw_across(const cs_action *action, const cs_direct_shot *shot) {
    const cs_actor *a = cs_action_find(action, shot->players[0]);
    const cs_actor *b = cs_action_find(action, shot->players[1]);
    return a && b ? round(90 - cs_atan2(b->head.x - a->head.x, b->head.z - a->head.z)) : 0;
}

int32_t cs_framing_commit(const cs_action *action, const cs_direct_shot *shot, uint32_t angle) {
    stager s = {.client = action->client, .camera = shot->camera};
    const setting *const all[] = {[CS_FRAMING_FOLLOW] = following,
                                  [CS_FRAMING_PAIR] = pairing,
                                  [CS_FRAMING_BALL] = ball,
                                  [CS_FRAMING_SHOULDER] = shoulder};
    for (int i = 0; i < CS_FRAMING_GIVEN; i++)
        stage_defaults(&s, all[i]);
    if (shot->framing == CS_FRAMING_BALL || shot->framing == CS_FRAMING_SHOULDER)
        stage_all(&s, following);
    stage_all(&s, all[shot->framing]);
    stage_players(&s, shot);
    const struct angle *change = &angles[shot->framing][angle % CS_ANGLES];
    double yaw =
        shot->framing == CS_FRAMING_PAIR ? yaw_across(action, shot) : s.numbers[CAMSYNC_YAW];
    note(&s, camsync_set(s.client, s.camera, CAMSYNC_YAW, yaw + change->yaw));
    note(&s,
         camsync_set(s.client, s.camera, CAMSYNC_PITCH, s.numbers[CAMSYNC_PITCH] + change->pitch));
    note(&s, camsync_set(s.client, s.camera, CAMSYNC_DISTANCE,
                         s.numbers[CAMSYNC_DISTANCE] * change->distance));
    if (s.result >= 0)
        return camsync_commit(s.client, NULL);
    camsync_discard(s.client);
    return s.result;
}
