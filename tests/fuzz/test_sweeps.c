/* Each target on its sample cut at every byte, and with each allocation failing in turn. The
 * targets abort on a broken promise; the sanitizer build adds leaks and stray reads. */
#include "tests/fuzz/targets.h"
#include "tests/support/check.h"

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

static bool is_typed(const fuzz_target *target) {
    return target == &fuzz_cues || target == &fuzz_track || target == &fuzz_bvh;
}

TEST(a_sample_is_taken_whole_and_survived_when_cut_at_any_byte) {
    for (const fuzz_target *const *target = fuzz_targets; *target; target++) {
        cs_buffer sample = {0};
        size_t refused = 0;
        (*target)->sample(&sample);
        for (size_t size = 1; size < sample.size; size++) {
            uint8_t *exact = malloc(size); /* so that a sanitizer sees a read past the end */
            require(exact);
            memcpy(exact, sample.data, size);
            int result = (*target)->run((cs_bytes){exact, size});
            assert_true(!is_typed(*target) || result == CS_OK || result == CS_E_INVALID);
            refused += result != CS_OK;
            free(exact);
        }
        print_message("%s: %zu of %zu cuts refused\n", (*target)->name, refused, sample.size - 1);
        assert_true(refused > sample.size / 2);
        assert_int_equal((*target)->run(cs_written(&sample)), CS_OK);
        cs_buffer_free(&sample);
    }
}

/* A reader of typed files allocates only what it needs; the others may do without, or try again. */
TEST(each_failed_allocation_is_survived_and_a_reader_reports_it) {
    for (const fuzz_target *const *target = fuzz_targets; *target; target++) {
        cs_buffer sample = {0};
        long sound = 0, reported = 0;
        (*target)->sample(&sample);
        for (bool failed = true; failed; sound++) {
            allocations_left = sound;
            int result = (*target)->run(cs_written(&sample));
            failed = allocations_left < 0;
            allocations_left = -1;
            reported += result == CS_E_MEMORY;
            if (!failed || (is_typed(*target) && (result || *target != &fuzz_cues)))
                assert_int_equal(result, failed ? CS_E_MEMORY : CS_OK);
        }
        print_message("%s: %ld allocations failed in turn\n", (*target)->name, sound - 1);
        assert_true(reported > 0 || sound == 1);
        cs_buffer_free(&sample);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_is_taken_whole_and_survived_when_cut_at_any_byte),
        cmocka_unit_test(each_failed_allocation_is_survived_and_a_reader_reports_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
