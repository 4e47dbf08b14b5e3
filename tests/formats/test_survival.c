/* Each reader, on its sample cut at every byte and with each of its allocations failing. */
#include "client/formats/bvh.h"
#include "client/formats/sheet.h"
#include "client/formats/track.h"
#include "tests/formats/text.h"

static long allocations_left = -1; /* before the one that fails */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these their names. */
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size),
    *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size),
    *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) {
    return allocations_left-- ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return allocations_left-- ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return allocations_left-- ? __real_realloc(old, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int read_sheet(cs_bytes text, cs_fault *fault) {
    cs_writer log = {0};
    int status = cs_sheet_read(text, &log, fault);
    if (!status)
        cs_writer_free(&log);
    return status;
}

static int read_track(cs_bytes text, cs_fault *fault) {
    cs_track track;
    int status = cs_track_read(text, &track, fault);
    if (!status)
        cs_track_free(&track);
    return status;
}

static int read_clip(cs_bytes text, cs_fault *fault) {
    cs_clip clip;
    int status = cs_bvh_read(text, (cs_bvh_options){0}, &clip, fault);
    if (!status)
        cs_motion_free(&clip.motion);
    return status;
}

static const struct {
    int (*read)(cs_bytes text, cs_fault *fault);
    const char *text;
} samples[] = {
    {read_sheet, "\xef\xbb\xbf{\"t\":0,\"camera\":\"m\\u00e9\",\"set\":{\"group\":[1,2],\"anchor\":"
                 "[0,1e0,0]}}\r\n"
                 "{\"t\":3,\"rail\":\"r\",\"points\":[[0,1,0],[4,1,0]]} /* a */\n"
                 "{\"t\":9,\"stored\":4,\"rev\":7,\"mark\":\"a\"}\n{\"t\":5,\"cancel\":7}\n"
                 "{\"t\":6,\"roster\":1,\"name\":\"Ada\"}\n"},
    {read_track, "{\"t\":0,\"player\":2,\"head\":[0,1.6,0],\"facing\":90}\n"
                 "{\"t\":4,\"player\":1,\"root\":[5,0,0],\"warp\":true}\n{\"t\":6,\"player\":1,"
                 "\"gone\":true}\n"},
    {read_clip,
     "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 2 Xposition Yrotation\nJOINT Head\n{\n"
     "OFFSET 0 1 0\nCHANNELS 1 Zrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n}\n"
     "MOTION\nFrames: 2\nFrame Time: .5\n0 1 2\n3 4 5e0\n"},
};
enum { SAMPLE_COUNT = sizeof samples / sizeof *samples };

TEST(a_file_cut_at_any_byte_is_read_or_refused_with_a_cause) {
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        for (size_t size = 1, whole = strlen(samples[i].text); size <= whole; size++) {
            uint8_t *exact = malloc(size); /* so that a sanitizer sees a read past the end */
            cs_fault fault = {0};
            require(exact);
            memcpy(exact, samples[i].text, size);
            int status = samples[i].read((cs_bytes){exact, size}, &fault);
            assert_true(status == CS_OK ||
                        (size < whole && status == CS_E_INVALID && fault.error.text[0]));
            free(exact);
        }
}

TEST(each_failed_allocation_is_reported) {
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        for (long sound = 0;; sound++) {
            cs_fault fault;
            allocations_left = sound;
            int status = samples[i].read(bytes_of(samples[i].text), &fault);
            bool one_failed = allocations_left < 0;
            allocations_left = -1;
            assert_int_equal(status, one_failed ? CS_E_MEMORY : CS_OK);
            assert_true(one_failed || sound >= 3);
            if (!one_failed)
                break;
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_byte_is_read_or_refused_with_a_cause),
        cmocka_unit_test(each_failed_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
