/* The feed's codec, its file and the level's mesh, with no daemon. */
#include "proto/feed_file.h"
#include "proto/mesh.h"
#include "proto/presence.h"
#include "proto/seal.h"
#include "tests/support/check.h"

#define TICK_US INT64_C(16667)
enum { THREE_BONES = 1 << CS_BONE_HEAD | 1 << CS_BONE_CHEST | 1 << CS_BONE_ROOT };

/* A person anywhere within that many metres of the origin, aiming anywhere. */
static cs_feed_sample person(uint64_t *seed, uint64_t id, int64_t time_us, double reach) {
    cs_feed_sample sample = {.id = id,
                             .time_us = time_us,
                             .bone_mask = THREE_BONES,
                             .facing = random_between(seed, -720, 720),
                             .aim_pitch = random_between(seed, -89, 89)};
    for (int axis = 0; axis < 3; axis++) {
        double root = sample.bones[CS_BONE_ROOT][axis] = random_between(seed, -reach, reach);
        sample.bones[CS_BONE_HEAD][axis] = root + random_between(seed, 0.1, 1.9);
        sample.bones[CS_BONE_CHEST][axis] = root + random_between(seed, -0.5, 0);
    }
    return sample;
}

/* A publisher and a reader, and the link between them. */
typedef struct {
    cs_feed_publisher publisher;
    cs_feed_reader reader;
    int64_t now_us;
    bool cut;
    size_t bytes, count, restarts;
    cs_feed_sample got[512]; /* in the last tick */
} bench;

static bench rig;

static int clear(void **state) {
    (void)state;
    cs_feed_publisher_free(&rig.publisher);
    cs_feed_reader_free(&rig.reader);
    memset(&rig, 0, sizeof rig);
    return 0;
}

static void publish(cs_feed_sample sample) {
    assert_int_equal(cs_feed_publish(&rig.publisher, &sample, NULL), CS_OK);
}

static void tick(void) {
    cs_feed_codec head;
    rig.count = 0;
    rig.now_us += TICK_US;
    for (cs_bytes packet; cs_feed_publisher_next(&rig.publisher, rig.now_us, &packet);) {
        assert_true(cs_feed_packet_check(packet, &head));
        rig.bytes += packet.size;
        if (rig.cut)
            continue;
        rig.restarts +=
            cs_feed_reader_begin(&rig.reader, &(cs_feed_entry){rig.now_us, head.clock, packet});
        while (cs_feed_reader_next(&rig.reader, &rig.got[rig.count]))
            require(++rig.count < 512);
    }
}

static cs_feed_sample standing(uint64_t id, uint32_t flags) {
    return (cs_feed_sample){.id = id, .time_us = rig.now_us, .bone_mask = 1, .flags = flags};
}

TEST(a_sample_comes_back_within_a_millimetre_in_at_most_32_bytes) {
    uint64_t seed = 1;
    cs_feed_sample sent[256];
    for (uint64_t i = 0; i < 256; i++) {
        sent[i] = person(&seed, UINT64_C(76561197960265728) + 7 * i, -5 * CS_SECOND, 500);
        sent[i].aim_roll = 30;
        publish(sent[i]);
    }
    tick();
    assert_int_equal(rig.count, 256);
    for (size_t i = 0; i < 256; i++) {
        const cs_feed_sample *got = &rig.got[i];
        assert_true(got->id == sent[i].id && got->time_us == -5 * CS_SECOND && !got->flags);
        for (int bone = 0; bone < CS_BONE_COUNT; bone++)
            for (int axis = 0; axis < 3; axis++)
                assert_near(got->bones[bone][axis], sent[i].bones[bone][axis], 0.0005);
        assert_near(remainder(got->facing - sent[i].facing, 360), 0, 0.003);
        assert_near(got->aim_pitch, sent[i].aim_pitch, 0.003);
        assert_near(got->aim_roll, 30, 0.003);
    }
    print_message("      measured: %.1f bytes a sample\n", (double)rig.bytes / 256);
    assert_true(rig.bytes <= (size_t)32 * 256);
}

TEST(a_packet_has_the_bytes_that_the_manual_gives) {
    static const uint8_t expected[] = {0x00, 0x80, 0x89, 0x7a, 0x10, 0x0e, 0x01, 0xd0,
                                       0x0f, 0x80, 0x19, 0x00, 0x00, 0x40, 0x00, 0xe0};
    cs_bytes packet;
    publish((cs_feed_sample){.id = 7,
                             .time_us = CS_SECOND,
                             .bone_mask = 1,
                             .bones = {{1, 1.6, 0}},
                             .facing = 90,
                             .aim_pitch = -45});
    require(cs_feed_publisher_next(&rig.publisher, 0, &packet));
    assert_int_equal(packet.size, sizeof expected);
    assert_memory_equal(packet.data, expected, sizeof expected);
}

TEST(height_and_orientation_travel_and_what_is_not_finite_is_refused) {
    cs_feed_sample sample = standing(1, CS_FEED_ORIENTED);
    sample.height = 2.5;
    memcpy(sample.orientation, (double[]){0, 3, 0, -4}, sizeof sample.orientation);
    publish(sample);
    tick();
    assert_near(rig.got[0].height, 2.5, 0);
    assert_near(rig.got[0].orientation[1], 0.6, 1e-4);
    assert_near(rig.got[0].orientation[3], -0.8, 1e-4);
    sample.bones[0][0] = NAN;
    assert_int_equal(cs_feed_publish(&rig.publisher, &sample, NULL), CS_E_INVALID);
}

TEST(a_warp_and_a_departure_survive_the_loss_of_their_packets) {
    publish(standing(1, 0));
    publish(standing(2, 0));
    tick();
    rig.cut = true;
    int64_t left_us = rig.now_us;
    publish(standing(1, CS_FEED_WARP));
    publish(standing(2, CS_FEED_GONE));
    for (int i = 0; i < 30; i++)
        tick();
    rig.cut = false;
    unsigned warps = 0, departures = 0;
    for (int i = 0; i < 300; i++) {
        publish(standing(1, 0));
        tick();
        for (size_t j = 0; j < rig.count; j++) {
            warps += i == 0 && rig.got[j].flags == CS_FEED_WARP;
            departures += rig.got[j].id == 2 && rig.got[j].time_us == left_us;
            assert_true(i == 0 || rig.got[j].id == 2 || !rig.got[j].flags);
        }
    }
    assert_true(warps == 1 && departures == 1);
}

TEST(a_reader_that_starts_late_soon_has_a_player_who_was_put_once) {
    size_t samples = 0;
    rig.cut = true;
    publish(standing(9, 0));
    for (int i = 0; i < 700; i++) {
        rig.cut = i < 100;
        tick();
        samples += rig.count;
        assert_true(samples == 1 || i < 100 + CS_FEED_PREROLL_US / TICK_US);
    }
}

TEST(a_player_whom_a_restarted_publisher_no_longer_names_is_gone) {
    size_t departures = 0;
    publish(standing(1, 0));
    tick();
    cs_feed_publisher_free(&rig.publisher);
    for (int i = 0; i < 240; i++) {
        publish(standing(2, 0));
        tick();
        departures += rig.count == 2 && rig.got[1].id == 1 && rig.got[1].flags == CS_FEED_GONE;
    }
    assert_int_equal(departures, 1);
}

TEST(a_clock_that_starts_again_is_a_new_run) {
    cs_feed_sample sample = standing(1, 0);
    sample.time_us = 600 * CS_SECOND;
    publish(sample);
    tick();
    publish(standing(1, 0));
    tick();
    assert_true(rig.restarts == 1 && rig.count == 1 && rig.got[0].time_us == TICK_US);
}

/* Entry n came at n ms, and has game time n ms in run 0, or from 500 on n - 500 ms in run 1. */
static cs_buffer make_file(void) {
    cs_buffer file = {0};
    for (int64_t n = 0; n < 1000; n++) {
        uint8_t bytes[300] = {0};
        cs_buffer packet = cs_buffer_on(bytes, sizeof bytes);
        cs_feed_write_head(&(cs_feed_codec){0}, &packet, 0, n % 500 * CS_MS);
        cs_feed_file_write(&file, 0, 5, &(cs_feed_entry){n * CS_MS, n >= 500, {bytes, 300}});
    }
    return file;
}

static int64_t next_ms(cs_feed_file *file) {
    cs_feed_entry entry;
    return cs_feed_file_next(file, &entry, NULL) == 1 ? entry.room_us / CS_MS : -1;
}

TEST(the_file_is_sought_by_room_time_and_by_game_time) {
    cs_buffer data = make_file();
    cs_bytes bytes = cs_written(&data);
    cs_feed_file file;
    assert_int_equal(cs_feed_file_open(&file, cs_source_on(&bytes), NULL), CS_OK);
    assert_int_equal(file.epoch, 5);
    for (int64_t n = 0; n <= 1000; n++) {
        assert_int_equal(cs_feed_file_seek(&file, n * CS_MS - 1, NULL), CS_OK);
        assert_int_equal(next_ms(&file), n < 1000 ? n : -1);
        assert_int_equal(cs_feed_file_seek_game(&file, n / 500, n % 500 * CS_MS, NULL), CS_OK);
        assert_int_equal(next_ms(&file), n < 1000 ? n : -1);
    }
    cs_feed_file_close(&file);
    cs_buffer_free(&data);
}

TEST(a_file_cut_anywhere_reads_to_its_last_whole_entry_and_on_as_it_grows) {
    cs_buffer data = make_file();
    cs_bytes bytes = {data.data, 0};
    cs_feed_file file, scanner;
    int64_t count = 0;
    assert_int_equal(cs_feed_file_open(&file, cs_source_on(&bytes), NULL), CS_OK);
    for (; bytes.size < (size_t)3 * CS_FEED_PAGE; bytes.size += 7) {
        cs_feed_entry last;
        for (int64_t n; (n = next_ms(&file)) >= 0; count++)
            assert_int_equal(n, count);
        assert_int_equal(cs_feed_file_open(&scanner, cs_source_on(&bytes), NULL), CS_OK);
        assert_int_equal(cs_feed_file_last(&scanner, CS_TIME_MAX, &last, NULL), count > 0);
        assert_true(!count || last.room_us == (count - 1) * CS_MS);
        cs_feed_file_close(&scanner);
    }
    assert_true(count > 150 && !file.damaged_pages);
    cs_feed_file_close(&file);
    cs_buffer_free(&data);
}

TEST(damage_costs_at_most_the_rest_of_its_page) {
    cs_buffer data = make_file();
    cs_bytes bytes = cs_written(&data);
    cs_feed_file file;
    int count = 0;
    data.data[3 * CS_FEED_PAGE + 100] ^= 1;
    assert_int_equal(cs_feed_file_open(&file, cs_source_on(&bytes), NULL), CS_OK);
    while (next_ms(&file) >= 0)
        count++;
    assert_between(count, 1000 - CS_FEED_PAGE / 300.0, 999);
    assert_int_equal(file.damaged_pages, 1);
    cs_feed_file_close(&file);
    cs_buffer_free(&data);
}

TEST(a_mesh_comes_back_whole_and_a_bad_one_says_what_is_wrong) {
    float xyz[] = {0, 0, 0, 1.5F, 0, 0, 0, -2, 0};
    cs_buffer out = {0};
    cs_error error;
    cs_mesh mesh;
    assert_int_equal(cs_mesh_encode(xyz, 3, (uint32_t[]){2, 0, 1}, 1, &out, NULL), CS_OK);
    assert_int_equal(cs_mesh_decode(cs_written(&out), &mesh, NULL), CS_OK);
    assert_memory_equal(mesh.xyz, xyz, sizeof xyz);
    assert_true(mesh.triangle_count == 1 && mesh.indices[0] == 2);
    cs_mesh_free(&mesh);
    assert_int_equal(cs_mesh_decode((cs_bytes){out.data, out.size - 1}, &mesh, NULL), CS_E_INVALID);
    cs_mesh_encode(xyz, 3, (uint32_t[]){0, 1, 3}, 1, &out, &error);
    assert_non_null(strstr(error.text, "vertex 3 of 3"));
    xyz[4] = INFINITY;
    cs_mesh_encode(xyz, 3, (uint32_t[]){0, 1, 2}, 1, &out, &error);
    assert_non_null(strstr(error.text, "not finite"));
    cs_buffer_free(&out);
}

/* The expected value is that of `printf abc | b2sum -l 128`. */
TEST(a_level_is_named_by_its_blake2b) {
    char hash[CS_NAME_SIZE];
    cs_seal_hash((cs_bytes){(const uint8_t *)"abc", 3}, hash);
    assert_string_equal(hash, "cf4ab791c62b8d2b2109c90275287816");
    assert_true(cs_mesh_is_hash(hash) && !cs_mesh_is_hash("../default.camlog"));
}

static void list_some_peers(uint64_t *seed, cs_buffer *list) {
    cs_buffer_clear(list);
    for (uint64_t role = CS_ROLE_COUNT; role-- > 0;)
        for (uint64_t peer = 1 + role; peer < 60; peer += CS_ROLE_COUNT)
            if (random_bits(seed) % 4)
                cs_item_write(
                    list, &(cs_message){.type = CS_PEER, .role = role, .peer = peer, .name = "n"});
}

TEST(differences_bring_a_list_of_peers_up_to_date) {
    cs_buffer held = {0}, list = {0}, difference = {0};
    uint64_t seed = 2;
    for (int round = 0; round < 50; round++) {
        list_some_peers(&seed, &list);
        cs_buffer_clear(&difference);
        cs_presence_subtract(cs_written(&held), cs_written(&list), &difference);
        assert_true(cs_presence_apply(
            &held, &(cs_message){.flags = CS_PEERS_DIFFER, .body = cs_written(&difference)}));
        assert_int_equal(held.size, list.size);
        assert_memory_equal(held.data, list.data, list.size);
    }
    cs_buffer_free(&held);
    cs_buffer_free(&list);
    cs_buffer_free(&difference);
}

int main(void) {
#define CASE(sentence) cmocka_unit_test_teardown(sentence, clear)
    const struct CMUnitTest tests[] = {
        CASE(a_sample_comes_back_within_a_millimetre_in_at_most_32_bytes),
        CASE(a_packet_has_the_bytes_that_the_manual_gives),
        CASE(height_and_orientation_travel_and_what_is_not_finite_is_refused),
        CASE(a_warp_and_a_departure_survive_the_loss_of_their_packets),
        CASE(a_reader_that_starts_late_soon_has_a_player_who_was_put_once),
        CASE(a_player_whom_a_restarted_publisher_no_longer_names_is_gone),
        CASE(a_clock_that_starts_again_is_a_new_run),
        CASE(the_file_is_sought_by_room_time_and_by_game_time),
        CASE(a_file_cut_anywhere_reads_to_its_last_whole_entry_and_on_as_it_grows),
        CASE(damage_costs_at_most_the_rest_of_its_page),
        CASE(a_mesh_comes_back_whole_and_a_bad_one_says_what_is_wrong),
        CASE(a_level_is_named_by_its_blake2b),
        CASE(differences_bring_a_list_of_peers_up_to_date)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
