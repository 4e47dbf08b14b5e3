/* The host and a real hub, against bare ENet peers that misbehave. */
#include "server/host.h"
#include "server/store.h"
#include "tests/support/check.h"

#include <enet/enet.h>
#include <sodium.h>
#include <unistd.h>

enum { SLOTS = 1 + 64 };

static struct {
    char path[32];
    uv_loop_t loop;
    cs_metrics metrics;
    cs_address address;
    cs_folder *folder;
    cs_hub *hub;
    cs_host *host;
} server;

static int64_t now_us(void *context) {
    (void)context;
    return (int64_t)(uv_hrtime() / 1000);
}

static void fill_random(void *context, void *bytes, size_t size) {
    (void)context;
    randombytes_buf(bytes, size);
}

static void ignore(void *context, cs_severity severity, const char *room, const char *text) {
    (void)context, (void)severity, (void)room, (void)text;
}

static int start(void **state) {
    (void)state;
    memcpy(server.path, "/tmp/camsync-XXXXXX", sizeof "/tmp/camsync-XXXXXX");
    require(sodium_init() >= 0 && mkdtemp(server.path) && uv_loop_init(&server.loop) == 0);
    require(cs_folder_open(&server.loop, server.path, &server.metrics, &server.folder, NULL) == 0);
    server.hub = cs_hub_create(&(cs_hub_config){.store = cs_folder_store(server.folder),
                                                .limits = CS_HUB_LIMITS,
                                                .now_us = now_us,
                                                .unix_us = now_us,
                                                .random = fill_random,
                                                .report = ignore});
    require(cs_address_parse("0", &server.address, NULL) == CS_OK);
    return cs_host_open(&server.loop, server.hub, &server.address, 1, &server.metrics, &server.host,
                        NULL);
}

static int stop(void **state) {
    (void)state;
    cs_hub_destroy(server.hub);
    cs_host_close(server.host);
    cs_folder_close(server.folder);
    uv_run(&server.loop, UV_RUN_DEFAULT);
    return uv_loop_close(&server.loop) || rmdir(server.path);
}

static void turn(void) {
    uv_run(&server.loop, UV_RUN_NOWAIT);
    cs_hub_flush(server.hub);
    cs_host_flush(server.host);
}

static ENetHost *dial(size_t peers) {
    ENetAddress address = {server.address.sin_addr.s_addr, ntohs(server.address.sin_port)};
    ENetHost *client = enet_host_create(&(ENetAddress){address.host, 0}, peers, 2, 0, 0);
    require(client);
    for (size_t i = 0; i < peers; i++)
        require(enet_host_connect(client, &address, 2, 0));
    enet_host_flush(client);
    turn();
    return client;
}

static ENetEvent await(ENetHost *client, ENetEventType type) {
    ENetEvent event;
    for (int64_t end_us = now_us(NULL) + 25 * CS_SECOND; enet_host_service(client, &event, 1) <= 0;
         turn())
        require(now_us(NULL) < end_us);
    assert_int_equal(event.type, type);
    return event;
}

static void say(ENetHost *client, size_t size) {
    static const uint8_t nonsense[CS_REQUEST_MAX];
    ENetPacket *packet = enet_packet_create(nonsense, size, ENET_PACKET_FLAG_RELIABLE);
    require(enet_peer_send(client->peers, 0, packet) == 0);
    enet_host_flush(client);
}

static void await_refusal(ENetHost *client, const char *cause) {
    ENetPacket *packet = await(client, ENET_EVENT_TYPE_RECEIVE).packet;
    assert_non_null(memmem(packet->data, packet->dataLength, cause, strlen(cause)));
    enet_packet_destroy(packet);
    await(client, ENET_EVENT_TYPE_DISCONNECT);
    enet_host_destroy(client);
}

TEST(a_refusal_that_is_lost_is_sent_again_before_the_goodbye) {
    char lost[2048];
    ENetHost *client = dial(1);
    await(client, ENET_EVENT_TYPE_CONNECT);
    say(client, CS_REQUEST_MAX);
    ssize_t size;
    while ((size = recv(client->socket, lost, sizeof lost, 0)) < 0 ||
           !memmem(lost, (size_t)size, "hello", 5))
        turn();
    await_refusal(client, "not a camsync hello");
}

TEST(a_peer_that_never_says_hello_is_sent_away) {
    ENetHost *client = dial(1);
    await(client, ENET_EVENT_TYPE_CONNECT);
    await_refusal(client, "did not join");
}

/* Left to ENet, they would hold their slots for 31 s, which is longer than `await` waits. */
TEST(half_open_connections_give_up_their_slots) {
    ENetHost *silent = dial(SLOTS), *client = dial(1);
    ENetEvent event;
    assert_int_equal(enet_host_service(client, &event, 50), 0);
    await(client, ENET_EVENT_TYPE_CONNECT);
    enet_host_destroy(client);
    enet_host_destroy(silent);
}

TEST(slots_are_free_again_when_peers_leave) {
    for (int round = 0; round < 3 * SLOTS; round++) {
        ENetHost *client = dial(1);
        await(client, ENET_EVENT_TYPE_CONNECT);
        enet_host_flush(client);
        enet_peer_disconnect(client->peers, 0);
        await(client, ENET_EVENT_TYPE_DISCONNECT);
        enet_host_destroy(client);
    }
}

TEST(a_message_in_needlessly_many_pieces_ends_the_connection) {
    ENetHost *client = dial(1);
    await(client, ENET_EVENT_TYPE_CONNECT);
    client->peers->mtu = 100;
    say(client, CS_REQUEST_MAX);
    await(client, ENET_EVENT_TYPE_DISCONNECT);
    enet_host_destroy(client);
}

int main(void) {
#define CASE(sentence) cmocka_unit_test_setup_teardown(sentence, start, stop)
    const struct CMUnitTest tests[] = {
        CASE(a_refusal_that_is_lost_is_sent_again_before_the_goodbye),
        CASE(a_peer_that_never_says_hello_is_sent_away),
        CASE(half_open_connections_give_up_their_slots),
        CASE(slots_are_free_again_when_peers_leave),
        CASE(a_message_in_needlessly_many_pieces_ends_the_connection)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
