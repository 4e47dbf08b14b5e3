/* Set-ups and musical cue sheets, cut short and spoilt at every byte. */
#include "client/formats/setup.h"
#include "client/formats/sheet.h"
#include "tests/formats/text.h"

static const char song[] =
    "{\"t\":1,\"tempo\":120,\"beats_per_bar\":4}\n"
    "{\"bar\":3,\"tempo\":60}\n"
    "{\"bar\":2,\"beat\":2.5,\"camera\":\"a\",\"set\":{},\"blend_beats\":9}\n"
    "{\"t\":4,\"take\":\"a\",\"blend_beats\":1}\n";
static const char setup[] =
    "{\"t\":0,\"roster\":4,\"name\":\"Ada\"}\n"
    "{\"t\":0,\"rail\":\"r\",\"points\":[[0,1,0],[4,1,0]]}\n"
    "{\"t\":0,\"camera\":\"a\",\"set\":{\"target\":4,\"look_at\":\"Bo\",\"group\":\"Cy,Ada\"}}\n"
    "{\"t\":0,\"camera\":\"b\",\"set\":{\"group\":[\"Bo\",7,\"Ada\"],\"weights\":[1,2]}}\n"
    "{\"t\":0,\"take\":\"b\"}\n";

static int read_song(cs_bytes text, cs_fault *fault) {
    cs_buffer log = {0};
    int status = cs_sheet_read(text, &log, fault);
    cs_buffer_free(&log);
    return status;
}

static int read_setup(cs_bytes text, cs_fault *fault) {
    cs_room room = {.roster = &(cs_roster_entry){7, "Ada"}, .roster_count = 1};
    cs_buffer requests = {0}, warnings = {0};
    cs_record request;
    int status = cs_setup_load(text, &room, (cs_setup_options){0}, &requests, &warnings, fault);
    for (cs_reader all = cs_reader_on(cs_written(&requests)); !status && cs_read_more(&all);)
        assert_int_equal(cs_record_decode(cs_read_blob(&all), &request, NULL), CS_OK);
    cs_buffer_free(&requests);
    cs_buffer_free(&warnings);
    return status;
}

static void check(int (*read)(cs_bytes, cs_fault *), const char *text, size_t size) {
    cs_fault fault = {0};
    if (read((cs_bytes){(const uint8_t *)text, size}, &fault) == CS_OK)
        return;
    assert_in_range(fault.line, 1, 6);
    assert_true(*fault.error.text && !strchr(fault.error.text, '\n'));
}

static void sweep(int (*read)(cs_bytes, cs_fault *), const char *whole) {
    char text[512];
    cs_fault fault;
    size_t size = strlen(whole);
    assert_int_equal(read(bytes_of(whole), &fault), CS_OK);
    for (size_t at = 0; at < size; at++) {
        check(read, whole, at);
        for (const char *spoiler = "09-\",[}\n\xff"; *spoiler; spoiler++) {
            memcpy(text, whole, size + 1);
            text[at] = *spoiler;
            check(read, text, size);
        }
    }
}

TEST(a_spoilt_song_is_read_or_refused_with_its_line) {
    sweep(read_song, song);
}

TEST(a_spoilt_set_up_gives_sound_requests_or_is_refused_with_its_line) {
    sweep(read_setup, setup);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spoilt_song_is_read_or_refused_with_its_line),
        cmocka_unit_test(a_spoilt_set_up_gives_sound_requests_or_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
