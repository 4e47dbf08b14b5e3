#include "client/director/moments.h"

#include <string.h>

static bool is_before(camsync_client *client, uint32_t index, double time) {
    camsync_mark_info mark = {.size = sizeof mark};
    return camsync_mark_at(client, index, &mark) == CAMSYNC_OK && mark.time < time;
}

/* A long match has many marks, so this bisects. */
static uint32_t first_mark_from(camsync_client *client, double time) {
    uint32_t low = 0, high = 1;
    for (; high < UINT32_MAX / 2 && is_before(client, high - 1, time); high *= 2)
        low = high;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (is_before(client, middle, time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void cs_moments_read(cs_moments *moments, camsync_client *client, double from, double now,
                     double to) {
    camsync_mark_info mark = {.size = sizeof mark};
    moments->count = 0;
    for (uint32_t i = first_mark_from(client, from);
         camsync_mark_at(client, i, &mark) == CAMSYNC_OK && mark.time <= to; i++) {
        if (mark.player_count == 0)
            continue;
        if (moments->count == CS_MOMENTS_MAX) {
            if (moments->at[CS_MOMENTS_MAX / 2].time > now)
                return;
            memmove(moments->at, moments->at + 1, --moments->count * sizeof *moments->at);
        }
        cs_direct_moment *moment = &moments->at[moments->count++];
        *moment = (cs_direct_moment){.time = mark.time, .game_time = mark.game_time};
        for (; moment->count < mark.player_count && moment->count < CS_MOMENT_PLAYERS_MAX;
             moment->count++)
            moment->players[moment->count] = mark.players[moment->count];
    }
}
