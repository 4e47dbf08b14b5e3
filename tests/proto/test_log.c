#include "proto/crc.h"
#include "tests/support/script.h"

static cs_error error;

typedef struct {
    cs_bytes bytes;
    cs_log log;
    cs_room room;
} reading;

static int read_to(reading *r, cs_bytes bytes, int64_t time_us, bool seek) {
    *r = (reading){.bytes = bytes};
    int result = cs_log_open(&r->log, cs_source_on(&r->bytes), &error);
    if (!result)
        result = (seek ? cs_log_seek : cs_log_play)(&r->log, time_us, &r->room, &error);
    cs_log_close(&r->log);
    return result;
}

static script *counting_show(int changes, size_t *last_start) {
    script *show = script_open();
    for (int i = 1; i <= changes; i++) {
        char setting[32];
        snprintf(setting, sizeof setting, "distance=%d", i % 10000);
        *last_start = show->log.size;
        cut(show, i, "a", setting);
    }
    return show;
}

TEST(the_checksum_is_crc32c) {
    assert_int_equal(cs_crc32c((cs_bytes){(const uint8_t *)"123456789", 9}), 0xe3069283);
}

TEST(a_log_cut_at_any_byte_of_its_last_record_has_the_999_before) {
    size_t last;
    script *show = counting_show(1000, &last);
    for (size_t size = last; size < show->log.size; size++) {
        reading r;
        assert_int_equal(read_to(&r, (cs_bytes){show->log.data, size}, CS_TIME_MAX, true), CS_OK);
        assert_int_equal(r.room.rev, 999);
        assert_int_equal(r.log.torn, size > last);
        assert_int_equal(r.log.offset, last);
        cs_room_free(&r.room);
    }
    script_close(show);
}

TEST(blocks_of_zeros_at_the_end_are_a_torn_record) {
    size_t last;
    reading r;
    script *show = counting_show(5, &last);
    for (int i = 0; i < 5000; i++)
        cs_write_fixed(&show->log, 0, 8);
    assert_int_equal(read_to(&r, cs_written(&show->log), CS_TIME_MAX, true), CS_OK);
    assert_true(r.log.torn && r.room.rev == 5);
    cs_room_free(&r.room);
    script_close(show);
}

TEST(any_flipped_bit_is_damage_at_the_offset_of_its_frame_and_is_never_read_as_data) {
    size_t start, unused;
    script *two = counting_show(2, &start), *show = counting_show(5, &unused);
    char offset[32];
    snprintf(offset, sizeof offset, "offset %zu:", start);
    for (size_t bit = start * 8; bit < two->log.size * 8; bit++) {
        reading r;
        show->log.data[bit / 8] ^= 1 << bit % 8;
        assert_int_equal(read_to(&r, cs_written(&show->log), CS_TIME_MAX, true), CS_E_DAMAGED);
        assert_contains(error.text, offset);
        assert_int_equal(r.room.rev, 1);
        show->log.data[bit / 8] ^= 1 << bit % 8;
        cs_room_free(&r.room);
    }
    script_close(two);
    script_close(show);
}

TEST(a_file_that_is_not_a_log_says_so) {
    reading r;
    assert_int_equal(read_to(&r, (cs_bytes){(const uint8_t *)"HIERARCHY\n", 10}, 0, true),
                     CS_E_DAMAGED);
    assert_contains(error.text, "not a camsync log");
}

TEST(seeking_gives_the_state_that_playing_from_the_start_does) {
    script *show = random_show(2, 12000, 0.01);
    uint64_t seed = 3;
    require(show->snapshot_end > 300000);
    for (int i = 0; i < 12; i++) {
        int64_t time_us = us(random_between(&seed, 0, 160));
        reading r[2];
        cs_buffer encoded[2] = {{0}, {0}};
        for (int seek = 0; seek < 2; seek++) {
            require(!read_to(&r[seek], cs_written(&show->log), time_us, seek));
            cs_snapshot_encode(&r[seek].room, &encoded[seek]);
            cs_room_free(&r[seek].room);
        }
        assert_int_equal(r[0].log.offset, r[1].log.offset);
        require(encoded[0].size == encoded[1].size);
        assert_memory_equal(encoded[0].data, encoded[1].data, encoded[0].size);
        cs_buffer_free(&encoded[0]);
        cs_buffer_free(&encoded[1]);
    }
    script_close(show);
}

static uint64_t bytes_read;

static int64_t read_counted(void *context, uint64_t offset, void *buffer, size_t size) {
    int64_t got = cs_source_on(context).read(context, offset, buffer, size);
    bytes_read += (uint64_t)got;
    return got;
}

TEST(a_seek_reads_a_small_part_of_a_long_log) {
    size_t last;
    script *show = counting_show(150000, &last);
    reading r = {.bytes = cs_written(&show->log)};
    cs_source source = cs_source_on(&r.bytes);
    source.read = read_counted;
    require(!cs_log_open(&r.log, source, &error));
    require(!cs_log_seek(&r.log, us(123456.5), &r.room, &error));
    assert_int_equal(r.room.rev, 123456);
    assert_true(bytes_read < show->log.size / 5);
    cs_log_close(&r.log);
    cs_room_free(&r.room);
    script_close(show);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_crc32c),
        cmocka_unit_test(a_log_cut_at_any_byte_of_its_last_record_has_the_999_before),
        cmocka_unit_test(blocks_of_zeros_at_the_end_are_a_torn_record),
        cmocka_unit_test(
            any_flipped_bit_is_damage_at_the_offset_of_its_frame_and_is_never_read_as_data),
        cmocka_unit_test(a_file_that_is_not_a_log_says_so),
        cmocka_unit_test(seeking_gives_the_state_that_playing_from_the_start_does),
        cmocka_unit_test(a_seek_reads_a_small_part_of_a_long_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
