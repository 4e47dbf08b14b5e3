#include "server/nats/split.h"
#include "tests/support/check.h"

enum { RECORDS = 1500, SNAPSHOT_EVERY = 100 };

/* A mark each second from second 1, and a snapshot after each hundredth. */
static void write_log(cs_buffer *log) {
    cs_room room = {0};
    cs_record record;
    cs_log_write_header(log, &(cs_log_header){.epoch = 7, .room = "r"});
    for (int64_t second = 1; second <= RECORDS; second++) {
        cs_buffer encoded = {0};
        cs_record_init(&record, CS_MARK);
        cs_name_copy(record.name, "m");
        assert_int_equal(cs_room_admit(&room, &record, second * CS_SECOND, NULL), CS_OK);
        cs_record_encode(&record, &encoded);
        assert_int_equal(cs_room_push(&room, cs_written(&encoded), &record, NULL), CS_OK);
        assert_int_equal(cs_room_advance(&room, second * CS_SECOND), CS_OK);
        cs_log_write_record(log, cs_written(&encoded), (cs_request_id){0});
        if (second % SNAPSHOT_EVERY == 0)
            cs_log_write_snapshot(log, &room, (cs_bytes){0});
        cs_buffer_free(&encoded);
    }
    cs_room_free(&room);
}

typedef struct {
    cs_buffer written, body;
    cs_bytes bytes;
    cs_log log;
} fixture;

static void open_fixture(fixture *f) {
    *f = (fixture){0};
    write_log(&f->written);
    f->bytes = cs_written(&f->written);
    assert_int_equal(cs_log_open(&f->log, cs_source_on(&f->bytes), NULL), CS_OK);
}

static void close_fixture(fixture *f) {
    cs_log_close(&f->log);
    cs_buffer_free(&f->written);
    cs_buffer_free(&f->body);
}

TEST(a_first_chunk_starts_at_the_last_snapshot_before_the_longest_delay) {
    fixture f;
    cs_chunk first;
    cs_error error;
    open_fixture(&f);
    assert_int_equal(cs_log_next_chunk(&f.log, NULL, 1450 * CS_SECOND, &first, &f.body, &error), 1);
    assert_true(first.opens);
    assert_int_equal(first.commit_us, 1100 * CS_SECOND);
    close_fixture(&f);
}

TEST(chunks_tile_the_log_and_their_start_trails_by_the_longest_delay) {
    fixture f;
    cs_chunk all[RECORDS / SNAPSHOT_EVERY + 3] = {0};
    cs_error error;
    uint64_t seq = 1;
    open_fixture(&f);
    for (; cs_log_next_chunk(&f.log, seq > 1 ? &all[seq - 1] : NULL, 0, &all[seq], &f.body,
                             &error) > 0;
         seq++) {
        all[seq].seq = seq;
        assert_int_equal(all[seq].offset, seq > 1 ? all[seq - 1].end : f.log.first);
        assert_true(cs_log_holds_chunk(&f.log, &all[seq]));
        const cs_chunk *start = &all[cs_chunk_start(&all[seq])];
        int64_t trail_us = all[seq].commit_us - start->commit_us;
        assert_true(start->opens);
        assert_true(start->seq == 1 || trail_us >= CS_DELAY_MAX);
        assert_true(trail_us <= 2 * (CS_DELAY_MAX + SNAPSHOT_EVERY * CS_SECOND));
    }
    assert_int_equal(all[seq - 1].end, f.bytes.size);
    close_fixture(&f);
}

TEST(publishing_passes_damage_by_way_of_the_last_snapshot) {
    fixture f;
    cs_chunk first, next;
    cs_error error;
    open_fixture(&f);
    assert_int_equal(cs_log_next_chunk(&f.log, NULL, 0, &first, &f.body, &error), 1);
    first.seq = 1;
    f.written.data[first.end + 30] ^= 1;
    cs_log_close(&f.log);
    assert_int_equal(cs_log_next_chunk(&f.log, &first, 0, &next, &f.body, &error), 1);
    assert_true(next.opens && !next.start);
    assert_int_equal(next.commit_us, RECORDS * CS_SECOND);
    close_fixture(&f);
}

TEST(a_rooms_name_is_one_token_of_a_subject) {
    char room[CS_NAME_SIZE];
    cs_subject_name subject = cs_subject_of_room(CS_LOG_SUBJECTS, "a.*> %-_\xc3\xa9");
    assert_string_equal(subject.text, "camsync.log.a%2E%2A%3E%20%25-_%C3%A9");
    assert_true(cs_room_of_subject(subject.text, room));
    assert_string_equal(room, "a.*> %-_\xc3\xa9");
}

TEST(a_chunk_is_read_as_the_manual_lays_it_out) {
    cs_buffer bytes = {0};
    cs_chunk chunk;
    cs_write_varint(&bytes, 1);
    cs_put_number(&bytes, 1, 5);
    cs_put_number(&bytes, 2, 6);
    cs_put_number(&bytes, 4, 100);
    cs_put_number(&bytes, 99, 1);
    cs_put_text(&bytes, 11, "abc");
    assert_true(cs_chunk_decode(cs_written(&bytes), 9, &chunk));
    assert_true(chunk.run == 5 && chunk.epoch == 6 && chunk.end == 103);
    assert_int_equal(cs_chunk_start(&chunk), 9);
    assert_false(cs_chunk_decode((cs_bytes){bytes.data, bytes.size - 1}, 9, &chunk));
    bytes.data[0] = 2;
    assert_false(cs_chunk_decode(cs_written(&bytes), 9, &chunk));
    cs_buffer_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_chunk_starts_at_the_last_snapshot_before_the_longest_delay),
        cmocka_unit_test(chunks_tile_the_log_and_their_start_trails_by_the_longest_delay),
        cmocka_unit_test(publishing_passes_damage_by_way_of_the_last_snapshot),
        cmocka_unit_test(a_rooms_name_is_one_token_of_a_subject),
        cmocka_unit_test(a_chunk_is_read_as_the_manual_lays_it_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
