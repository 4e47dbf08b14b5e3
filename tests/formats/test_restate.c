/* A room that random changes have been made to is the reference for the room that its printed
 * snapshot makes. */
#include "client/formats/sheet.h"
#include "proto/json/print.h"
#include "proto/json/restate.h"
#include "proto/log.h"
#include "tests/formats/text.h"

static const char *const names[] = {"a", "b", "c"};
static cs_record record;

static void maybe_set(uint64_t *seed, cs_param_id id, double low, double high) {
    const cs_param *param = cs_param_by_id(id);
    double numbers[3] = {floor(random_between(seed, low, high)), 1,
                         floor(random_between(seed, 0, 2))};
    cs_value value;
    require(!cs_value_from_numbers(param, numbers, id == CS_ANCHOR ? 3 : 1, &value, NULL));
    if (random_bits(seed) % 4 == 0)
        cs_record_set(&record, id, &value);
}

static void random_request(uint64_t *seed, const cs_room *room) {
    static const cs_kind kinds[] = {CS_SET,  CS_SET,  CS_SET,    CS_SET,    CS_SET,    CS_SET,
                                    CS_TAKE, CS_TAKE, CS_REMOVE, CS_POINTS, CS_ROSTER, CS_CANCEL};
    cs_record_init(&record, kinds[random_bits(seed) % 12]);
    cs_name_copy(record.name, names[random_bits(seed) % 3]);
    record.id = room->rev - random_bits(seed) % 3;
    record.flags = CS_RELATIVE;
    record.time_us = random_bits(seed) % 4 ? 0 : (int64_t)(random_bits(seed) % 3000000);
    cs_record_set_blend(&record, random_bits(seed) % 3 ? random_between(seed, 0.1, 6) : 0,
                        (int)(random_bits(seed) % CS_EASE_COUNT), random_bits(seed) % 8 ? 0 : -2,
                        NULL);
    cs_record_set_points(&record, (double[]){0, 0, 0, 9, 0, 0, 9, 0, 9}, 3, random_bits(seed) % 2,
                         NULL);
    maybe_set(seed, CS_YAW, -180, 180);
    maybe_set(seed, CS_YAW_TRIM, -179, 180);
    maybe_set(seed, CS_SPIN, -50, 50);
    maybe_set(seed, CS_RAIL_AT, 0, 20);
    maybe_set(seed, CS_RAIL_SPEED, -2, 3);
    maybe_set(seed, CS_ANCHOR, 0, 3);
    maybe_set(seed, CS_FOV, 10, 100);
    if (record.blend_us)
        maybe_set(seed, CS_SHAKE_SEED, 0, 1e9);
    if (random_bits(seed) % 8 == 0 && !record.blend_us)
        cs_record_set(&record, CS_RAIL, &(cs_value){.count = 1, .name = "a"});
}

/* Makes changes until `end_us`, and prints each if `cues` is given. */
static void direct(uint64_t *seed, cs_room *room, int64_t start_us, int64_t end_us,
                   cs_buffer *cues) {
    for (int64_t now = start_us; now < end_us; now += (int64_t)(random_bits(seed) % 1000000)) {
        cs_buffer encoded = {0};
        random_request(seed, room);
        if (cs_room_admit(room, &record, now, NULL))
            continue;
        cs_record_encode(&record, &encoded);
        require(!cs_room_push(room, cs_written(&encoded), &record, NULL));
        if (cues)
            cs_json_print_cue(&record, false, 0, cues);
        cs_buffer_free(&encoded);
    }
    cs_room_advance(room, end_us);
}

static void assert_same_camera(const cs_camera *got, const cs_camera *wanted, double time_us,
                               bool layers) {
    cs_shot a, b;
    require(got);
    cs_camera_shot(got, time_us, &a);
    cs_camera_shot(wanted, time_us, &b);
    for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++)
        assert_near(remainder(a.slots[slot] - b.slots[slot], 360), 0,
                    2.1 / cs_param_of_slot(slot)->steps);
    assert_true(cs_rig_equal(cs_camera_rig(got), cs_camera_rig(wanted)));
    for (size_t i = 0; layers && i < b.layer_count; i++) {
        require(a.layer_count == b.layer_count);
        assert_true(cs_rig_equal(a.layers[i].rig, b.layers[i].rig));
        assert_near(a.layers[i].weight, b.layers[i].weight, 1e-12);
    }
}

static double share_of(const cs_room *room, const char *camera, double time_us) {
    double share = 0;
    for (uint32_t i = 0; i < room->take_count; i++) {
        double weight = i ? cs_blend_weight(&room->takes[i].blend, time_us) : 1;
        share += weight * ((strcmp(room->takes[i].camera, camera) == 0) - share);
    }
    return share;
}

static void assert_sheet_gives(const cs_buffer *cues, const cs_room *wanted, int64_t time_us) {
    cs_buffer made = {0};
    cs_room got = {0};
    cs_fault fault;
    cs_log log;
    if (cs_sheet_read(cs_written(cues), &made, &fault))
        fail_msg("line %zu: %s\n%.*s", fault.line, fault.error.text, (int)cues->size, cues->data);
    cs_bytes bytes = cs_written(&made);
    require(!cs_log_open(&log, cs_source_on(&bytes), NULL) &&
            !cs_log_seek(&log, time_us, &got, NULL));
    assert_int_equal(got.camera_count, wanted->camera_count);
    assert_int_equal(got.rail_count, wanted->rail_count);
    assert_int_equal(got.roster_count, wanted->roster_count);
    for (size_t i = 0; i < wanted->camera_count; i++) {
        const char *name = wanted->cameras[i]->name;
        assert_same_camera(cs_room_camera(&got, name), wanted->cameras[i], (double)time_us, true);
        assert_near(share_of(&got, name, (double)time_us), share_of(wanted, name, (double)time_us),
                    1e-12);
    }
    cs_log_close(&log);
    cs_room_free(&got);
    cs_buffer_free(&made);
}

static void check_printed_from(int64_t join_us) {
    for (uint64_t run = 0; run < 400; run++) {
        uint64_t seed = run;
        cs_room room = {0};
        cs_buffer cues = {0};
        direct(&seed, &room, 0, join_us, NULL);
        cs_json_print_snapshot(&room, join_us, 0, &cues);
        for (int64_t now = join_us; now < join_us + 6 * CS_SECOND; now += CS_SECOND) {
            assert_sheet_gives(&cues, &room, now);
            direct(&seed, &room, now + 1, now + CS_SECOND, &cues);
        }
        cs_room_free(&room);
        cs_buffer_free(&cues);
    }
}

TEST(printed_changes_read_back_to_the_same_shots) {
    check_printed_from(0);
}

TEST(a_printed_snapshot_and_the_changes_after_it_read_back_to_the_same_shots) {
    check_printed_from(12 * CS_SECOND);
}

TEST(a_rebased_room_is_told_from_now_and_starts_where_it_had_got_to) {
    const int64_t now_us = 12 * CS_SECOND;
    for (uint64_t run = 0; run < 400; run++) {
        uint64_t seed = run;
        cs_room room = {0}, rebased = {0}, told = {0};
        cs_buffer records = {0};
        direct(&seed, &room, 0, now_us, NULL);
        require(!cs_room_copy(&rebased, &room));
        cs_restate_rebase(&rebased, now_us);
        cs_restate(&rebased, now_us, &records);
        for (cs_reader reader = cs_reader_on(cs_written(&records)); cs_read_more(&reader);) {
            require(!cs_record_decode(cs_read_blob(&reader), &record, NULL));
            assert_int_equal(record.time_us, now_us);
            cs_room_apply(&told, &record);
        }
        for (size_t i = 0; i < room.camera_count; i++)
            assert_same_camera(cs_room_camera(&told, room.cameras[i]->name), room.cameras[i],
                               (double)now_us, false);
        cs_room_free(&room);
        cs_room_free(&rebased);
        cs_room_free(&told);
        cs_buffer_free(&records);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_changes_read_back_to_the_same_shots),
        cmocka_unit_test(a_printed_snapshot_and_the_changes_after_it_read_back_to_the_same_shots),
        cmocka_unit_test(a_rebased_room_is_told_from_now_and_starts_where_it_had_got_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
