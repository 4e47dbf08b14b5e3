/* The lanes of a carried connection, in virtual time, over a channel that mistreats datagrams. */
#include "client/net/lanes.h"
#include "tests/support/check.h"

enum { FLYING_MAX = 4096, MTU = 500, MESSAGE_MAX = 300000 };

static struct flying {
    int64_t due_us;
    uint64_t to;
    size_t size;
    uint8_t bytes[MTU];
} flying[FLYING_MAX];
static size_t flying_count;
static cs_lanes ends[2];
static cs_packets out;
static uint8_t pattern[MESSAGE_MAX];
static uint64_t seed, reliable_count, fast_count;
static int64_t now_us;

static void open_ends(void) {
    seed = 1;
    reliable_count = fast_count = flying_count = 0;
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)random_bits(&seed);
    for (uint64_t i = 0; i < 2; i++)
        cs_lanes_init(&ends[i], &(cs_lanes_setup){7, MTU, MESSAGE_MAX, &out, 1 - i});
}

static void close_ends(void) {
    cs_lanes_free(&ends[0]);
    cs_lanes_free(&ends[1]);
    cs_packets_free(&out);
}

static size_t size_of_message(uint64_t index) {
    return index == 20 ? MESSAGE_MAX : 1 + (size_t)(index * 977 % 3000);
}

static void deliver(const struct flying *datagram) {
    cs_bytes message;
    cs_lanes_receive(&ends[datagram->to], (cs_bytes){datagram->bytes, datagram->size}, now_us);
    for (int lane; cs_lanes_next(&ends[datagram->to], &lane, &message);) {
        assert_memory_equal(message.data, pattern, message.size);
        if (lane == CS_LANE_RELIABLE)
            assert_int_equal(message.size, size_of_message(reliable_count++));
        else
            fast_count += message.size == 1400;
    }
}

/* A frame of 10 ms. Datagrams take 50 to 150 ms, and one in ten is doubled. */
static void step(double loss) {
    uint64_t to;
    cs_bytes bytes;
    now_us += 10 * CS_MS;
    cs_lanes_flush(&ends[0], now_us);
    cs_lanes_flush(&ends[1], now_us);
    while (cs_packets_take(&out, &to, &bytes)) {
        require(bytes.size <= MTU && flying_count + 2 <= FLYING_MAX);
        for (int copies = 1 + (random_between(&seed, 0, 1) < 0.1); copies--;) {
            struct flying *datagram = &flying[flying_count];
            *datagram = (struct flying){
                now_us + (int64_t)random_between(&seed, 5e4, 15e4), to, bytes.size, {0}};
            memcpy(datagram->bytes, bytes.data, bytes.size);
            flying_count += random_between(&seed, 0, 1) >= loss;
        }
    }
    for (size_t i = flying_count; i-- > 0;)
        if (flying[i].due_us <= now_us) {
            deliver(&flying[i]);
            flying[i] = flying[--flying_count];
        }
}

TEST(reliable_messages_come_whole_once_and_in_order_under_loss_doubling_and_reordering) {
    open_ends();
    for (uint64_t i = 0; i < 100; i++)
        cs_lanes_send(&ends[0], CS_LANE_RELIABLE, (cs_bytes){pattern, size_of_message(i)});
    for (int frames = 0; cs_lanes_backlog(&ends[0]); frames++) {
        require(frames < 10000);
        step(0.3);
    }
    assert_int_equal(reliable_count, 100);
    close_ends();
}

TEST(a_fast_message_in_parts_comes_whole_and_once) {
    open_ends();
    for (int frames = 0; frames < 1000; frames++) {
        if (frames % 5 == 0 && frames < 900)
            cs_lanes_send(&ends[0], CS_LANE_FAST, (cs_bytes){pattern, 1400});
        step(0);
    }
    assert_int_equal(fast_count, 180);
    close_ends();
}

TEST(random_datagrams_give_no_oversized_message) {
    open_ends();
    for (int i = 0; i < 200000; i++) {
        uint8_t junk[40] = {(uint8_t)(0xc1 + i % 4), 7};
        cs_bytes message;
        for (size_t k = 5; k < sizeof junk; k++)
            junk[k] = (uint8_t)(random_bits(&seed) >> (random_bits(&seed) % 8 + 56));
        cs_lanes_receive(&ends[1], (cs_bytes){junk, random_bits(&seed) % sizeof junk}, i);
        for (int lane; cs_lanes_next(&ends[1], &lane, &message);)
            require(message.size <= MESSAGE_MAX);
        if (ends[1].closed) {
            cs_lanes_setup setup = ends[1].setup;
            cs_lanes_free(&ends[1]);
            cs_lanes_init(&ends[1], &setup);
        }
    }
    close_ends();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            reliable_messages_come_whole_once_and_in_order_under_loss_doubling_and_reordering),
        cmocka_unit_test(a_fast_message_in_parts_comes_whole_and_once),
        cmocka_unit_test(random_datagrams_give_no_oversized_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
