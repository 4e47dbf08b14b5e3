#include "client/frame/publish.h"

#include "client/frame/feed_samples.h"

#include <math.h>
#include <stdlib.h>

static bool publishes(const camsync_client *client) {
    return client->flags & CAMSYNC_OPEN_PUBLISH && client->source->ops->publish;
}

void cs_publish_player(camsync_client *client, const camsync_player_ex *player) {
    if (!publishes(client))
        return;
    cs_feed_sample sample = cs_player_to_feed(player);
    cs_write_raw(&client->unpublished, &sample, sizeof sample);
}

void cs_publish_removal(camsync_client *client, uint64_t id) {
    cs_publish_player(client,
                      &(camsync_player_ex){.player = {.id = id, .flags = CAMSYNC_PLAYER_GONE}});
}

static int compare_ids(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* Adds a departure for each player that was put before the last update, and has not been since. */
static void remove_unput(camsync_client *client) {
    cs_buffer *before = &client->published_ids[0], *now = &client->published_ids[1];
    const cs_feed_sample *samples = (const void *)client->unpublished.data;
    cs_buffer_clear(now);
    for (size_t i = 0; i < client->unpublished.size / sizeof *samples; i++)
        cs_write_raw(now, &samples[i].id, sizeof(uint64_t));
    size_t count = now->size / sizeof(uint64_t);
    if (count)
        qsort(now->data, count, sizeof(uint64_t), compare_ids);
    const uint64_t *ids = (const void *)before->data;
    for (size_t i = 0; !now->failed && i < before->size / sizeof *ids; i++)
        if (!count || !bsearch(&ids[i], now->data, count, sizeof *ids, compare_ids))
            cs_publish_removal(client, ids[i]);
    cs_buffer swapped = *before;
    *before = *now;
    *now = swapped;
}

static int64_t game_now_us(const camsync_client *client, const double *game_time) {
    double game_us = client->ticked_us;
    if (game_time)
        return cs_game_us(*game_time);
    if (!client->ticks)
        cs_index_game_time(&client->source->index, cs_source_now_us(client->source), &game_us,
                           NULL);
    return llround(game_us);
}

int cs_publish_frame(camsync_client *client, const double *game_time) {
    if (!publishes(client))
        return CS_OK;
    if (client->flags & CAMSYNC_OPEN_DROP_UNPUT)
        remove_unput(client);
    cs_feed_sample *samples = (void *)client->unpublished.data;
    int64_t now_us = game_now_us(client, game_time);
    int result = client->unpublished.failed ? cs_fail_memory(&client->error) : CS_OK;
    for (size_t i = 0; i < client->unpublished.size / sizeof *samples; i++) {
        if (samples[i].time_us == CS_UNTIMED)
            samples[i].time_us = now_us;
        int failure = client->source->ops->publish(client->source, &samples[i], &client->error);
        result = failure ? failure : result;
    }
    cs_buffer_clear(&client->unpublished);
    return result;
}
