#include "client/frame/feed.h"

#include "client/frame/feed_samples.h"
#include "client/frame/shots.h"
#include "proto/mesh.h"
#include "proto/thread_error.h"

#include <math.h>
#include <string.h>

#define SILENCE_US (2 * CS_SECOND)

static int64_t rounded(double time_us) {
    return llround(fmax(-(double)CS_TIME_MAX, fmin(time_us, (double)CS_TIME_MAX)));
}

static cs_feed_goal goal_of(const camsync_client *client) {
    double tied_us;
    cs_index_game_time(&client->source->index, cs_client_time_us(client), &tied_us, NULL);
    return (cs_feed_goal){cs_play_us(client), rounded(tied_us),
                          rounded(client->game_clock.shown * CS_SECOND), client->game_clock.jumped};
}

/* Returns whether the cursor started again. */
static bool read_on(camsync_client *client, cs_feed_file *file, const cs_feed_goal *goal) {
    cs_feed_cursor *cursor = &client->feed_cursor;
    cs_feed_sample sample;
    cs_error error;
    int result = cs_feed_cursor_move(cursor, file, goal, &error);
    bool restarted = result > 0;
    if (restarted) {
        cs_shots_forget_players(client);
        client->game_clock.jumped = true;
    }
    while (result >= 0 && (result = cs_feed_cursor_next(cursor, goal, &sample, &error)) > 0) {
        camsync_player_ex player = cs_player_of_feed(&sample);
        cs_shots_put(client, &player);
    }
    if (result < 0 && !client->feed_failed)
        cs_client_event(client, CAMSYNC_EVENT_WARNING, "", &error);
    client->feed_failed = result < 0;
    client->feed_on =
        cursor->reader.started && cursor->reader.game_us > goal->shown_us - SILENCE_US;
    return restarted;
}

void cs_feed_put_players(camsync_client *client) {
    cs_room_source *source = client->source;
    cs_feed_goal goal = goal_of(client);
    cs_feed_file *file =
        source->ops->feed && source->ready ? source->ops->feed(source, &goal) : NULL;
    bool was_on = client->feed_on;
    if (!file || read_on(client, file, &goal) || was_on || !client->feed_on)
        return;
    /* The feed has come back, and replaces any players that were put in its absence. */
    goal.jumped = true;
    read_on(client, file, &goal);
}

static int make_level(cs_bytes bytes, camsync_level **level, cs_error *error) {
    cs_mesh mesh;
    int result = cs_mesh_decode(bytes, &mesh, error);
    if (!result && (result = camsync_level_create(mesh.xyz, mesh.vertex_count, mesh.indices,
                                                  mesh.triangle_count, level)))
        *error = *cs_thread_error();
    cs_mesh_free(&mesh);
    return result;
}

void cs_feed_load_level(camsync_client *client) {
    const char *hash = client->replica.room.level;
    if (strcmp(hash, client->room_level_hash) == 0)
        return;
    camsync_level_close(client->room_level);
    client->room_level = NULL;
    client->room_level_hash[0] = '\0';
    cs_buffer mesh = {0};
    cs_error error;
    int result =
        hash[0] ? client->source->ops->fetch_level(client->source, hash, &mesh, &error) : 0;
    if (!result)
        return;
    if (result < 0 || make_level(cs_written(&mesh), &client->room_level, &error))
        cs_client_event(client, CAMSYNC_EVENT_WARNING, "", &error);
    cs_name_copy(client->room_level_hash, hash);
    cs_buffer_free(&mesh);
}
