/* cmocka, with the headers that it needs first, and comparisons of doubles. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(sentence) static void sentence(void **state __attribute__((unused)))

/* Written so that NaN fails. */
#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        double got_ = (value), low_ = (low), high_ = (high);                                       \
        if (!(got_ >= low_ && got_ <= high_))                                                      \
            fail_msg("%s is %.9g, not within %.9g to %.9g", #value, got_, low_, high_);            \
    } while (0)

#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr((text), (part)))                                                               \
            fail_msg("\"%s\" does not contain \"%s\"", (text), (part));                            \
    } while (0)

/* Ends the program: unlike cmocka's assertions, the static analyser knows that it does. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s does not hold", #condition);                                              \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* A seeded generator (SplitMix64). */
static inline uint64_t random_bits(uint64_t *seed) {
    uint64_t z = *seed += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static inline double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * (double)(random_bits(seed) >> 11) * 0x1p-53;
}

#endif
