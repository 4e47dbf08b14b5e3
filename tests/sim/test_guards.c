/* What tokens, sealing and limits promise, seen from the wire. */
#include "tests/sim/scene.h"

static void mark_often(sim_game *game) {
    if (sim_chance(game->world, 0.5))
        ok(camsync_mark(game->client, "moment"));
}

/* game.c checks the age of all that a game receives; with no latency, nothing early can hide. */
TEST(a_minimum_delay_holds_on_joining_resuming_and_resending) {
    sim_game *director = open_show(1, true);
    sim_world *world = director->world;
    director->on_frame = mark_often;
    sim_game *early = JOIN(world, .viewer = true, .min_delay = 5, .fps = 1000);
    sim_run(world, 10);
    sim_game *late = settled(JOIN(world, .viewer = true, .min_delay = 5, .fps = 1000));
    early->path.loss = 0.3;
    late->path.cut[SIM_UP] = true;
    sim_run(world, 8);
    late->path.cut[SIM_UP] = false;
    sim_kill(world, 0.2);
    sim_run(world, 15);
    early->path.loss = 0;
    assert_true(late->events[CAMSYNC_EVENT_CONNECTED] > 1);
    assert_int_equal(late->events[CAMSYNC_EVENT_SNAPSHOT], 1);
    assert_between(late->status.delay, 5, 5.2);
    assert_between(director->status.rev - late->status.rev, 40, 120);
    director->on_frame = NULL;
    sim_run(world, 10);
    close_show(world);
}

/* A session that the test drives by hand, on the world's own hub. */
typedef struct {
    cs_session *session;
    cs_error refusal;
    size_t heard;
} caller;

static void hear(void *peer, int lane, cs_bytes bytes) {
    caller *self = peer;
    cs_message message;
    self->heard++;
    if (lane == CS_LANE_RELIABLE && cs_message_decode(bytes, &message) &&
        message.type == CS_REFUSED)
        cs_message_get_error(&message, &self->refusal);
}

static size_t no_backlog(void *peer) {
    (void)peer;
    return 0;
}

static void hang_up(void *peer) {
    ((caller *)peer)->session = NULL;
}

static const cs_transport BY_HAND = {.send = hear, .backlog = no_backlog, .drop = hang_up};

static void record_message(sim_game *game, int way, int lane, cs_bytes message) {
    if (way != SIM_UP)
        return;
    cs_write_varint(game->context, (uint64_t)lane);
    cs_write_blob(game->context, message);
}

/* Records a writer, plays it again, and gives what the daemon then said. */
static caller play_recording(bool sealed) {
    sim_game *director = open_show(2, sealed);
    sim_world *world = director->world;
    sim_game *writer = JOIN(world, .path = FAR);
    cs_buffer recorded = {0};
    writer->context = &recorded;
    writer->on_send = record_message;
    ok(camsync_mark(writer->client, "goal"));
    settled(writer)->on_send = NULL;
    caller again = {.session = cs_hub_accept(world->hub, &BY_HAND, &again)};
    for (cs_reader reader = cs_reader_on(cs_written(&recorded)); cs_read_more(&reader);) {
        int lane = (int)cs_read_varint(&reader);
        cs_session_receive(again.session, lane, cs_read_blob(&reader));
    }
    cs_buffer_free(&recorded);
    cs_session_lost(again.session);
    sim_run(world, 10);
    assert_int_equal(director->status.rev, 2);
    close_show(world);
    return again;
}

TEST(a_recorded_exchange_is_refused_when_sealed_and_only_then) {
    caller sealed = play_recording(true);
    assert_contains(sealed.refusal.text, "recording");
    assert_int_equal(sealed.heard, 2); /* the challenge, and the refusal */
    assert_int_equal(play_recording(false).refusal.code, CS_OK);
}

TEST(altered_datagrams_are_dropped_as_if_lost) {
    sim_game *director = open_show(3, true);
    sim_game *writer = settled(JOIN(director->world, .path = {.latency = 0.05, .altering = 0.3}));
    for (int i = 1; i <= 500; i++) {
        set(writer, CAMSYNC_HEIGHT, i, NULL);
        sim_run(writer->world, 0.03);
    }
    assert_near(writer->status.loss, 0.3, 0.1);
    sim_run(writer->world, 2);
    assert_int_equal(writer->events[CAMSYNC_EVENT_STORED], 500);
    assert_int_equal(writer->events[CAMSYNC_EVENT_DISCONNECTED], 0);
    assert_near(shown(director, CAMSYNC_HEIGHT), 500, 0);
    close_show(writer->world);
}

TEST(a_client_that_says_no_hello_is_told_so_and_dropped_after_5_s) {
    sim_world *world = open_show(4, true)->world;
    caller mute = {.session = cs_hub_accept(world->hub, &BY_HAND, &mute)};
    sim_run(world, 4.9);
    assert_non_null(mute.session);
    sim_run(world, 0.5);
    assert_null(mute.session);
    assert_contains(mute.refusal.text, "within 5 s");
    close_show(world);
}

TEST(a_writer_over_its_rate_is_slowed_without_loss_and_another_room_is_not) {
    sim_world *world = sim_create(5, false);
    world->limits.rate = 100;
    sim_game *flood = settled(JOIN(world, .path = FAR));
    sim_game *other = settled(JOIN(world, .path = FAR, .room = "other"));
    for (int i = 0; i < 2000; i++)
        ok(camsync_mark(flood->client, "moment"));
    int64_t start_us = world->now_us;
    for (uint32_t sent = 1; flood->events[CAMSYNC_EVENT_STORED] < 2000; sent++) {
        ok(camsync_mark(other->client, "calm"));
        run_until(world, other->events[CAMSYNC_EVENT_STORED] == sent, 0.12);
        assert_true(seconds_since(world, start_us) < 30);
    }
    figure("2,000 changes at a limit of 100 a second took %.1f s\n",
           seconds_since(world, start_us));
    assert_between(seconds_since(world, start_us), 18, 22);
    assert_int_equal(flood->events[CAMSYNC_EVENT_DISCONNECTED], 0);
    close_show(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_minimum_delay_holds_on_joining_resuming_and_resending),
        cmocka_unit_test(a_recorded_exchange_is_refused_when_sealed_and_only_then),
        cmocka_unit_test(altered_datagrams_are_dropped_as_if_lost),
        cmocka_unit_test(a_client_that_says_no_hello_is_told_so_and_dropped_after_5_s),
        cmocka_unit_test(a_writer_over_its_rate_is_slowed_without_loss_and_another_room_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
