#include "client/formats/playback.h"

#include <math.h>

static const double history = 8; /* seconds of samples that the library takes from the past */
/* A clock that is corrected by less than this many seconds has not gone back. */
static const double wobble = 0.002;
static const double instant = 1e-6; /* seconds */

static void begin(cs_playback *playback, const cs_motion *motion, camsync_client *client,
                  double shown) {
    uint64_t past = cs_motion_count_until(motion, playback->no_history ? shown : shown - history);
    if (playback->started)
        camsync_remove_player(client, motion->id);
    *playback = (cs_playback){.started = true, .next = past ? past - 1 : 0, .reached = -INFINITY};
}

/* The library carries a player on for a step past its newest sample, but a motion holds its last.
 */
static int32_t hold(camsync_client *client, camsync_player_ex *last) {
    if (last->player.flags & CAMSYNC_PLAYER_GONE)
        return CAMSYNC_OK;
    last->player.flags = CAMSYNC_PLAYER_TIMED;
    last->player.time += 1;
    return camsync_put_player_ex(client, last);
}

/* Two samples of one time are a step. The library keeps one sample for each time, so the first of
 * the two is put an instant early. */
static int32_t put_next(cs_playback *playback, const cs_motion *motion, camsync_client *client) {
    camsync_player_ex sample, following;
    if (!cs_motion_sample_at(motion, playback->next++, &sample)) {
        playback->finished = true;
        return CAMSYNC_OK;
    }
    playback->finished = !cs_motion_sample_at(motion, playback->next, &following);
    if (!playback->finished && following.player.time == sample.player.time)
        sample.player.time = fmax(sample.player.time - instant, playback->reached);
    playback->reached = sample.player.time;
    int32_t code = camsync_put_player_ex(client, &sample);
    return code >= 0 && playback->finished ? hold(client, &sample) : code;
}

int32_t cs_playback_put_ahead(cs_playback *playback, const cs_motion *motion,
                              camsync_client *client, double shown, double ahead) {
    bool passed_over = !playback->finished && shown > playback->reached + history;
    if (!playback->started || shown < playback->shown - wobble || passed_over)
        begin(playback, motion, client, shown);
    playback->shown = shown;
    int32_t code = CAMSYNC_OK;
    while (code >= 0 && !playback->finished && playback->reached <= shown + ahead)
        code = put_next(playback, motion, client);
    return code;
}
