/* Datagrams framed and read by the daemon, against ENet's own at the other end. */
#include "tests/support/check.h"
#include "udp/datagrams.h"
#include "udp/enet_client.h"

enum { CHANNEL = 1 };

static ENetHost *server, *client;
static cs_datagrams batch;
static unsigned unwrapped;

static int ENET_CALLBACK unwrap(ENetHost *host, ENetEvent *event) {
    cs_bytes message;
    (void)event;
    if (!cs_datagram_unwrap(host, host->peers, CHANNEL, &message))
        return 0;
    assert_int_equal(message.size, sizeof unwrapped);
    assert_memory_equal(message.data, &unwrapped, sizeof unwrapped);
    unwrapped++;
    return 1;
}

/* The client is the library's if `state` points to anything, and else plain ENet. */
static int connect_pair(void **state) {
    ENetAddress loopback = {htonl(INADDR_LOOPBACK), 0};
    ENetEvent event;
    server = enet_host_create(&loopback, 1, 2, 0, 0);
    client = enet_host_create(&loopback, 1, 2, 0, 0);
    require(server && client &&
            enet_host_connect(client, &server->address, 2, *state ? CS_ENET_TAKES_BARE : 0));
    client->intercept = *state ? cs_enet_intercept : NULL;
    for (int turns = 0; server->peers->state != ENET_PEER_STATE_CONNECTED; turns++)
        require(turns < 5000 && enet_host_service(client, &event, 1) >= 0 &&
                enet_host_service(server, &event, 1) >= 0);
    client->peers->packetThrottleDeceleration = 0;
    enet_peer_ping_interval(client->peers, UINT32_MAX);
    enet_peer_ping_interval(server->peers, UINT32_MAX);
    client->bandwidthThrottleEpoch = server->bandwidthThrottleEpoch = enet_time_get();
    client->recalculateBandwidthLimits = server->recalculateBandwidthLimits = 0;
    server->intercept = unwrap;
    unwrapped = 0;
    return 0;
}

static int close_pair(void **state) {
    (void)state;
    enet_host_destroy(server);
    enet_host_destroy(client);
    return 0;
}

static void expect(ENetHost *host, int channel, const void *bytes, size_t size) {
    ENetEvent event;
    require(enet_host_service(host, &event, 10000) > 0 && event.type == ENET_EVENT_TYPE_RECEIVE);
    assert_int_equal(event.channelID, channel);
    assert_int_equal(event.packet->dataLength, size);
    assert_memory_equal(event.packet->data, bytes, size);
    enet_packet_destroy(event.packet);
}

static void queue(int channel, unsigned number) {
    ENetPacket *packet = enet_packet_create(&number, sizeof number, ENET_PACKET_FLAG_UNSEQUENCED);
    require(enet_peer_send(client->peers, (enet_uint8)channel, packet) == 0);
}

TEST(enet_reads_every_message_of_a_batch_that_overflows) {
    uint8_t bytes[CS_DATAGRAM_MAX];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i * 7);
    for (size_t size = 1; size <= 1090; size += 11)
        assert_true(cs_datagrams_add(&batch, server->peers, CHANNEL, (cs_bytes){bytes, size},
                                     CS_DATAGRAM_MAX));
    assert_false(
        cs_datagrams_add(&batch, server->peers, CHANNEL, (cs_bytes){bytes, 1091}, CS_DATAGRAM_MAX));
    cs_datagrams_send(&batch, server);
    for (size_t size = 1; size <= 1090; size += 11)
        expect(client, CHANNEL, bytes, size);
}

TEST(another_channel_is_left_to_enet) {
    queue(0, 7);
    enet_host_flush(client);
    expect(server, 0, &(unsigned){7}, sizeof(unsigned));
}

/* ENet accepts numbers up to 32,768 ahead of the last that it saw. */
TEST(enet_still_reads_two_in_a_datagram_after_40000_that_it_never_saw) {
    ENetEvent event;
    for (unsigned i = 0; i < 40000; i++) {
        queue(CHANNEL, i);
        enet_host_flush(client);
        for (int turns = 0; unwrapped == i; turns++)
            require(turns < 10000 && enet_host_service(server, &event, turns > 0) == 0);
    }
    queue(CHANNEL, 1);
    queue(CHANNEL, 1);
    enet_host_flush(client);
    for (int i = 0; i < 2; i++)
        expect(server, CHANNEL, &(unsigned){1}, sizeof(unsigned));
}

/* Returns the bytes of UDP payload that it took. */
static unsigned send_copies(unsigned number, int copies) {
    cs_bytes message = {(const uint8_t *)&number, sizeof number};
    server->totalSentData = 0;
    for (int i = 0; i < copies; i++)
        require(cs_datagrams_add(&batch, server->peers, CHANNEL, message, CS_DATAGRAM_MAX));
    cs_datagrams_send(&batch, server);
    return server->totalSentData;
}

TEST(plain_enet_is_sent_no_bare_datagram) {
    assert_int_equal(send_copies(7, 1), 2 + 8 + 4);
    expect(client, CHANNEL, &(unsigned){7}, sizeof(unsigned));
}

/* The numbers of the pairs pass through several of ENet's windows of 1,024. */
TEST(a_lone_message_goes_bare_and_none_is_taken_for_a_repeat) {
    for (unsigned i = 0; i < 6000; i++) {
        int copies = i % 3 ? 1 : 2;
        assert_int_equal(send_copies(i, copies), copies == 1 ? 2 + 4 : 2 + 2 * (8 + 4));
        for (int k = 0; k < copies; k++)
            expect(client, CHANNEL, &i, sizeof i);
    }
}

TEST(a_bare_message_stays_behind_a_reliable_one) {
    require(enet_peer_send(server->peers, 0,
                           enet_packet_create("first", 5, ENET_PACKET_FLAG_RELIABLE)) == 0);
    enet_host_flush(server);
    send_copies(2, 1);
    expect(client, 0, "first", 5);
    expect(client, CHANNEL, &(unsigned){2}, sizeof(unsigned));
}

TEST(a_client_sends_bare_only_once_it_has_received_one_and_only_its_own_socket_counts) {
    uint8_t datagram[CS_BARE_MAX];
    cs_bytes message = {(const uint8_t *)&unwrapped, sizeof unwrapped};
    ENetEvent event;
    assert_int_equal(cs_enet_frame_bare(client->peers, message, datagram), 0);
    send_copies(7, 1);
    expect(client, CHANNEL, &(unsigned){7}, sizeof(unsigned));
    ENetBuffer buffer = {.data = datagram,
                         .dataLength = cs_enet_frame_bare(client->peers, message, datagram)};
    assert_int_equal(buffer.dataLength, 2 + 4);
    ENetSocket stranger = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    server->totalReceivedPackets = 0;
    enet_socket_send(stranger, &server->address, &buffer, 1);
    enet_socket_send(client->socket, &server->address, &buffer, 1);
    for (int turns = 0; server->totalReceivedPackets < 2; turns++)
        require(turns < 10000 && enet_host_service(server, &event, 1) == 0);
    assert_int_equal(unwrapped, 1);
    enet_socket_destroy(stranger);
}

int main(void) {
#define CASE(sentence) cmocka_unit_test_setup_teardown(sentence, connect_pair, close_pair)
#define BARE_CASE(sentence)                                                                        \
    cmocka_unit_test_prestate_setup_teardown(sentence, connect_pair, close_pair, &batch)
    const struct CMUnitTest tests[] = {
        CASE(plain_enet_is_sent_no_bare_datagram),
        BARE_CASE(enet_reads_every_message_of_a_batch_that_overflows),
        BARE_CASE(a_lone_message_goes_bare_and_none_is_taken_for_a_repeat),
        BARE_CASE(a_bare_message_stays_behind_a_reliable_one),
        BARE_CASE(a_client_sends_bare_only_once_it_has_received_one_and_only_its_own_socket_counts),
        CASE(enet_reads_every_message_of_a_batch_that_overflows),
        CASE(another_channel_is_left_to_enet),
        CASE(enet_still_reads_two_in_a_datagram_after_40000_that_it_never_saw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
