/* How changes reach viewers: soon, whole, in order, and without waste. */
#include "tests/sim/scene.h"

typedef struct {
    uint32_t count, within;
    double worst;
    uint32_t by_ms[1000];
} arrivals;

static void note_arrival(sim_game *game, const cs_record *record) {
    arrivals *all = game->context;
    double age = sim_room_time(game) - (double)record->commit_us / CS_SECOND;
    all->count++;
    all->within += age <= 0.150;
    all->worst = fmax(all->worst, age);
    all->by_ms[(size_t)fmin(age * 1000, 999)]++;
}

static int percentile_ms(const arrivals *all, double share) {
    int ms = 0;
    for (uint32_t seen = 0; seen < share * all->count; ms++)
        seen += all->by_ms[ms];
    return ms;
}

static void drag_yaw(sim_game *game) {
    ok(camsync_set(game->client, "main", CAMSYNC_YAW, 30 * game->status.play_time));
    ok(camsync_drag(game->client, "main"));
}

static void change_now_and_then(sim_game *game) {
    if (sim_chance(game->world, 1 / game->setup.fps))
        set(game, CAMSYNC_YAW, game->status.play_time, NULL);
}

static void measure_arrivals(void (*write)(sim_game *), double seconds, bool sealed) {
    sim_game *director = open_show(1, sealed);
    sim_world *world = director->world;
    arrivals all = {0};
    for (int i = 0; i < 10; i++)
        JOIN(world, .path = LOSSY)->context = &all;
    director->on_frame = write;
    for (uint32_t i = 1; i < world->game_count; i++)
        run_until(world, is_live(world->games[i]) && world->games[i]->status.loss > 0, 120);
    sim_run(world, 1);
    for (uint32_t i = 1; i < world->game_count; i++)
        world->games[i]->on_record = note_arrival;
    sim_run(world, seconds);
    director->on_frame = NULL;
    figure("%u arrivals: %.2f%% within 150 ms, p99 %d ms, worst %.0f ms\n", all.count,
           100.0 * all.within / all.count, percentile_ms(&all, 0.99), all.worst * 1e3);
    assert_true(all.count > 3000);
    assert_between((double)all.within / all.count, 0.99, 1);
    assert_between(all.worst, 0.05, 1);
    close_show(world);
}

TEST(at_10_percent_loss_99_percent_of_single_changes_arrive_within_150_ms) {
    measure_arrivals(change_now_and_then, 400, false);
}

TEST(at_10_percent_loss_99_percent_of_a_drag_arrives_within_150_ms) {
    measure_arrivals(drag_yaw, 60, true);
}

/* Counts the records and requests on the wire. */
static void count_copies(sim_game *game, int way, int lane, cs_bytes wire) {
    uint32_t *copies = game->context;
    cs_message message;
    if (lane != CS_LANE_FAST ||
        !cs_message_decode((cs_bytes){wire.data + 2, wire.size - 2}, &message) ||
        (message.type != CS_RECORDS && message.type != CS_REQUESTS))
        return;
    for (cs_reader body = cs_reader_on(message.body); cs_read_more(&body); cs_read_blob(&body))
        copies[way]++;
}

static double copies_of_each_change(sim_path path, int way) {
    sim_game *director = open_show(2, false);
    sim_game *writer = settled(JOIN(director->world, .path = path));
    uint64_t rev = writer->status.rev;
    uint32_t copies[2] = {0};
    writer->context = copies;
    writer->on_send = count_copies;
    writer->on_frame = drag_yaw;
    sim_run(writer->world, 20);
    writer->on_frame = change_now_and_then;
    sim_run(writer->world, 60);
    writer->on_frame = NULL;
    sim_run(writer->world, 2);
    /* Letting go is a request too. */
    double each = (double)(copies[way] - (way == SIM_UP)) / (double)(writer->status.rev - rev);
    close_show(writer->world);
    return each;
}

TEST(spare_copies_are_sent_only_on_a_link_that_has_shown_loss) {
    for (int way = SIM_UP; way <= SIM_DOWN; way++) {
        double clean = copies_of_each_change(FAR, way), lossy = copies_of_each_change(LOSSY, way);
        double jittery = copies_of_each_change(JITTERY, way);
        figure("copies of each change going %s: %.3f clean, %.3f with jitter, %.1f at 10%% loss\n",
               way == SIM_UP ? "up" : "down", clean, jittery, lossy);
        assert_near(clean, 1, 0);
        assert_near(jittery, 1, 0.05);
        assert_true(lossy >= 2);
    }
}

static void count_acks(sim_game *game, int way, int lane, cs_bytes wire) {
    cs_message message;
    if (way == SIM_UP && lane == CS_LANE_FAST &&
        cs_message_decode((cs_bytes){wire.data + 2, wire.size - 2}, &message) &&
        message.type == CS_ACK)
        ++*(uint32_t *)game->context;
}

TEST(a_viewer_on_a_clean_link_acknowledges_a_drag_about_once_a_second_at_most) {
    sim_game *director = open_show(7, false);
    sim_game *viewer = settled(JOIN(director->world, .path = FAR));
    uint64_t rev = viewer->status.rev;
    uint32_t acks = 0;
    viewer->context = &acks;
    viewer->on_send = count_acks;
    director->on_frame = drag_yaw;
    sim_run(viewer->world, 30);
    director->on_frame = NULL;
    assert_true(viewer->status.rev - rev > 850);
    assert_between(acks, 10, 30);
    close_show(viewer->world);
}

TEST(a_last_change_that_is_a_links_first_loss_is_sent_again_within_half_a_second) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        sim_game *director = open_show(seed, false);
        sim_world *world = director->world;
        sim_game *viewer = settled(JOIN(world, .path = FAR));
        for (int i = 1; i <= 10; i++) {
            set(director, CAMSYNC_YAW, i, NULL);
            sim_run(world, 0.1);
        }
        uint64_t rev = viewer->status.rev;
        viewer->path.lose_next[SIM_DOWN] = 1;
        set(director, CAMSYNC_YAW, 90, NULL);
        run_until(world, viewer->status.rev > rev && shown(viewer, CAMSYNC_YAW) > 10, 0.6);
        close_show(world);
    }
}

TEST(with_the_last_three_datagrams_of_a_drag_lost_the_final_value_shows_within_1_s) {
    double worst = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        sim_game *director = open_show(seed, false);
        sim_world *world = director->world;
        sim_game *viewer = settled(JOIN(world, .path = seed % 2 ? FAR : LOSSY));
        director->on_frame = drag_yaw;
        sim_run(world, sim_between(world, 1, 2));
        viewer->path.lose_next[SIM_DOWN] = 3;
        run_until(world, !viewer->path.lose_next[SIM_DOWN], 1);
        director->on_frame = NULL;
        ok(camsync_release(director->client, "main"));
        int64_t ended_us = world->now_us;
        double last;
        ok(camsync_get(director->client, "main", CAMSYNC_YAW, &last));
        run_until(world, fabs(shown(viewer, CAMSYNC_YAW) - last) < 0.01, 1);
        worst = fmax(worst, seconds_since(world, ended_us));
        close_show(world);
    }
    figure("the final value is on screen within %.0f ms\n", worst * 1e3);
}

TEST(no_viewer_shows_an_older_value_after_a_newer_one) {
    sim_path bad = {.latency = 0.05, .jitter = 0.04, .loss = 0.2, .doubling = 0.2, .straying = 0.1};
    sim_game *director = open_show(3, false);
    sim_game *writer = settled(JOIN(director->world, .path = bad));
    sim_game *viewer = settled(JOIN(director->world, .path = bad, .fps = 144));
    pace own, other;
    watch_pace(writer, &own, CAMSYNC_HEIGHT);
    watch_pace(viewer, &other, CAMSYNC_HEIGHT);
    for (int i = 1; i <= 900; i++) {
        set(writer, CAMSYNC_HEIGHT, i / 100.0, NULL);
        sim_run(writer->world, 1.0 / 30);
    }
    sim_run(writer->world, 3);
    assert_near(own.least_step, 0, 0);
    assert_near(other.least_step, 0, 0);
    assert_near(other.last, 9, 0);
    close_show(writer->world);
}

static void check_fov_matches_distance(sim_game *game) {
    assert_near(shown(game, CAMSYNC_FOV), 24 * shown(game, CAMSYNC_DISTANCE), 1e-9);
}

TEST(no_frame_shows_one_half_of_a_change_at_20_or_150_ms_of_latency) {
    sim_game *director = open_show(4, false);
    sim_world *world = director->world;
    settled(JOIN(world, .path = {.latency = 0.02}))->on_frame = check_fov_matches_distance;
    settled(JOIN(world, .path = {.latency = 0.15}))->on_frame = check_fov_matches_distance;
    for (int i = 0; i < 40; i++) {
        ok(camsync_set(director->client, "main", CAMSYNC_DISTANCE, 1 + i % 5));
        set(director, CAMSYNC_FOV, 24 * (1 + i % 5), i % 2 ? BLEND(.seconds = 0.2) : NULL);
        sim_run(world, 0.31);
    }
    close_show(world);
}

TEST(a_blend_that_arrives_late_is_caught_up_with_and_does_not_pop) {
    sim_game *director = open_show(5, false);
    sim_game *viewer = settled(JOIN(director->world, .path = {.latency = 0.6}, .fps = 144));
    pace steps;
    watch_pace(viewer, &steps, CAMSYNC_YAW);
    set(director, CAMSYNC_YAW, 90, BLEND(.seconds = 2, .ease = CAMSYNC_EASE_LINEAR));
    sim_run(viewer->world, 1.1);
    double since = viewer->status.play_time - director->last[CAMSYNC_EVENT_STORED].time;
    assert_near(shown(viewer, CAMSYNC_YAW), 45 * since, 1e-6);
    figure("half a second late, the largest step is %.2f degrees, where a pop is 22.5\n",
           steps.most_step);
    assert_between(steps.most_step, 0, 22.5 / 10);
    assert_near(steps.least_step, 0, 0);
    close_show(viewer->world);
}

TEST(the_game_can_read_the_state_round_trip_loss_and_bytes_of_its_link) {
    sim_game *director = open_show(6, false);
    sim_game *viewer = JOIN(director->world, .path = LOSSY);
    assert_int_equal(status_of(viewer->client).state, CAMSYNC_STATE_CONNECTING);
    director->on_frame = drag_yaw;
    sim_run(viewer->world, 30);
    director->on_frame = NULL;
    assert_true(is_live(viewer));
    assert_near(viewer->status.round_trip, 0.1, 0.02);
    assert_near(viewer->status.loss, 0.1, 0.06);
    assert_true(status_of(viewer->client).bytes_sent == viewer->bytes[SIM_UP]);
    assert_true(status_of(viewer->client).bytes_received == viewer->bytes[SIM_DOWN]);
    close_show(viewer->world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_10_percent_loss_99_percent_of_single_changes_arrive_within_150_ms),
        cmocka_unit_test(at_10_percent_loss_99_percent_of_a_drag_arrives_within_150_ms),
        cmocka_unit_test(spare_copies_are_sent_only_on_a_link_that_has_shown_loss),
        cmocka_unit_test(a_viewer_on_a_clean_link_acknowledges_a_drag_about_once_a_second_at_most),
        cmocka_unit_test(
            a_last_change_that_is_a_links_first_loss_is_sent_again_within_half_a_second),
        cmocka_unit_test(
            with_the_last_three_datagrams_of_a_drag_lost_the_final_value_shows_within_1_s),
        cmocka_unit_test(no_viewer_shows_an_older_value_after_a_newer_one),
        cmocka_unit_test(no_frame_shows_one_half_of_a_change_at_20_or_150_ms_of_latency),
        cmocka_unit_test(a_blend_that_arrives_late_is_caught_up_with_and_does_not_pop),
        cmocka_unit_test(the_game_can_read_the_state_round_trip_loss_and_bytes_of_its_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
