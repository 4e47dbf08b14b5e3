/* A room hosted in the game's process, and clients whose datagrams the game carries, in real time.
 */
#include "camsync_host.h"
#include "camsync_level.h"
#include "tests/client/calls.h"

#include <arpa/inet.h>
#include <glob.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PEER = 77, MTU = 600 };

static camsync_host *host;
static camsync_client *server, *viewer;
static char folder[64], keys[CAMSYNC_TOKEN_SIZE];
static int sockets[2] = {-1, -1}; /* the viewer's and the host's, if the game carries over IPv6 */
static double loss;
static uint64_t seed = 1;

static void arrive(int side, const void *datagram, uint32_t size) {
    ok(side ? camsync_host_receive(host, PEER, datagram, size)
            : camsync_receive(viewer, datagram, size));
}

static void carry(int to, const void *datagram, int32_t size) {
    require(size <= MTU);
    if (random_between(&seed, 0, 1) < loss)
        return;
    if (sockets[0] < 0)
        arrive(to, datagram, (uint32_t)size);
    else
        require(send(sockets[!to], datagram, (size_t)size, 0) == size);
}

static void frame(void) {
    uint8_t datagram[CAMSYNC_DATAGRAM_SIZE];
    uint64_t peer;
    usleep(2000);
    for (int side = 0; side < 2 && sockets[0] >= 0; side++)
        for (ssize_t size;
             (size = recv(sockets[side], datagram, sizeof datagram, MSG_DONTWAIT)) > 0;)
            arrive(side, datagram, (uint32_t)size);
    ok(camsync_update(server, 0.002));
    ok(camsync_update(viewer, 0.002));
    for (int32_t size; (size = camsync_next_datagram(viewer, datagram)) > 0;)
        carry(1, datagram, size);
    ok(camsync_host_update(host));
    for (int32_t size; (size = camsync_host_next_datagram(host, &peer, datagram)) > 0;) {
        assert_int_equal(peer, PEER);
        carry(0, datagram, size);
    }
}

#define until(condition)                                                                           \
    for (int frames_ = 0; !(condition); frame())                                                   \
    require(frames_++ < 15000)

static int shows_fov(double fov) {
    double value[3];
    return camsync_get(viewer, "main", CAMSYNC_FOV, value) == CAMSYNC_OK && value[0] == fov;
}

static void set_fov(camsync_client *client, double fov) {
    ok(camsync_set(client, "main", CAMSYNC_FOV, fov));
    ok(camsync_commit(client, NULL));
}

static void open_host(void) {
    ok(camsync_host_open(&(camsync_host_config){.size = sizeof(camsync_host_config),
                                                .mtu = MTU,
                                                .folder = folder[0] ? folder : NULL,
                                                .keys = keys},
                         &host));
    ok(camsync_host_join(host, &(camsync_config){.size = sizeof(camsync_config), .name = "server"},
                         &server));
}

static void make_token(const char *key, int32_t role, char *token) {
    ok(camsync_make_token(key,
                          &(camsync_grant){.size = sizeof(camsync_grant),
                                           .role = role,
                                           .room = "default",
                                           .flags = CAMSYNC_GRANT_FEED},
                          token));
}

static void open_game(const char *viewers_key, double chance_of_loss) {
    char token[CAMSYNC_TOKEN_SIZE];
    loss = chance_of_loss;
    ok(camsync_make_key(keys));
    make_token(viewers_key ? viewers_key : keys, CAMSYNC_ROLE_VIEWER, token);
    open_host();
    ok(camsync_open_carried(&(camsync_config){.size = sizeof(camsync_config),
                                              .flags = CAMSYNC_OPEN_FEED,
                                              .token = token},
                            MTU, &viewer));
}

static void close_game(void) {
    camsync_host_close(host); /* before its own client, which must survive that */
    ok(camsync_update(server, 0.01));
    camsync_close(server);
    camsync_close(viewer);
}

static void lay_long_rail(void) {
    double points[256 * 3];
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        points[i] = random_between(&seed, -1000, 1000);
    ok(camsync_set_rail(server, "long", points, 256, 0));
}

static void play_a_match(void) {
    camsync_rail_info rail = {.size = sizeof rail};
    camsync_level *level;
    set_fov(server, 33);
    ok(camsync_level_create((float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, (uint32_t[]){0, 1, 2}, 1,
                            &level));
    ok(camsync_set_level(server, level));
    camsync_level_close(level);
    until(shows_fov(33) && camsync_room_level(viewer));
    lay_long_rail();
    until(camsync_rail_at(viewer, 0, &rail) == CAMSYNC_OK);
    assert_int_equal(rail.count, 256);
    set_fov(viewer, 90);
    until(!status_of(viewer).unsent);
    assert_int_equal(last_event(viewer, CAMSYNC_EVENT_REFUSED).code, CAMSYNC_E_FORBIDDEN);
    assert_near(status_of(viewer).room_time, status_of(server).room_time, 0.05);
}

TEST(a_keyed_room_in_memory_reaches_a_viewer_over_a_channel_that_loses_a_fifth) {
    open_game(NULL, 0.2);
    play_a_match();
    close_game();
}

TEST(the_game_can_carry_it_over_ipv6) {
    struct sockaddr_in6 addresses[2];
    for (int side = 0; side < 2; side++) {
        socklen_t size = sizeof *addresses;
        addresses[side] =
            (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
        int opened = socket(AF_INET6, SOCK_DGRAM, 0);
        if (opened < 0 || bind(opened, (struct sockaddr *)&addresses[side], size) != 0) {
            print_message("this machine has no IPv6 loopback\n");
            skip();
            return;
        }
        require(getsockname(opened, (struct sockaddr *)&addresses[side], &size) == 0);
        sockets[side] = opened;
    }
    for (int side = 0; side < 2; side++)
        require(connect(sockets[side], (struct sockaddr *)&addresses[!side], sizeof *addresses) ==
                0);
    open_game(NULL, 0.1);
    play_a_match();
    close_game();
    close(sockets[0]);
    close(sockets[1]);
    sockets[0] = sockets[1] = -1;
}

TEST(a_refused_client_is_told_why_and_gets_in_with_a_new_token) {
    char other_key[CAMSYNC_TOKEN_SIZE], token[CAMSYNC_TOKEN_SIZE];
    ok(camsync_make_key(other_key));
    open_game(other_key, 0);
    until(status_of(viewer).state == CAMSYNC_STATE_REFUSED);
    assert_int_equal(last_event(viewer, CAMSYNC_EVENT_DISCONNECTED).code, CAMSYNC_E_TOKEN);
    assert_int_equal(camsync_set_token(viewer, "not a token"), CAMSYNC_E_TOKEN);
    make_token(keys, CAMSYNC_ROLE_OPERATOR, token);
    ok(camsync_set_token(viewer, token));
    until(status_of(viewer).state == CAMSYNC_STATE_LIVE);
    assert_int_equal(status_of(viewer).role, CAMSYNC_ROLE_OPERATOR);
    close_game();
}

/* The only file in the folder that matches, or "". */
static const char *find_file(const char *pattern) {
    static char path[256];
    glob_t found;
    snprintf(path, sizeof path, "%s/%s", folder, pattern);
    int none = glob(path, 0, NULL, &found);
    snprintf(path, sizeof path, "%s", none ? "" : found.gl_pathv[0]);
    globfree(&found);
    return path;
}

TEST(a_room_in_a_folder_outlives_its_host_and_leaves_a_log_that_replays) {
    snprintf(folder, sizeof folder, "%s", "/tmp/camsync-host-XXXXXX");
    require(mkdtemp(folder));
    open_game(NULL, 0);
    play_a_match();
    uint64_t epoch = status_of(viewer).epoch;
    camsync_close(server);
    camsync_host_close(host);
    open_host();
    set_fov(server, 44);
    until(shows_fov(44));
    assert_int_equal(status_of(viewer).epoch, epoch);
    ok(camsync_reset(server));
    until(status_of(viewer).epoch != epoch);
    close_game();

    ok(camsync_open(&(camsync_config){.size = sizeof(camsync_config),
                                      .flags = CAMSYNC_OPEN_FEED_IF_ANY,
                                      .log = find_file("default.camlog.*.reset")},
                    &viewer));
    ok(camsync_seek(viewer, status_of(viewer).end_time));
    ok(camsync_update(viewer, 0.1));
    assert_true(shows_fov(44) && camsync_room_level(viewer));
    camsync_close(viewer);
    while (*find_file("*"))
        require(unlink(find_file("*")) == 0);
    assert_int_equal(rmdir(folder), 0);
    folder[0] = '\0';
}

static void assert_refused(camsync_host_config config, const char *cause) {
    config.size = sizeof config;
    assert_true(camsync_host_open(&config, &host) < 0 && !host);
    assert_contains(camsync_last_error(NULL), cause);
}

TEST(a_bad_config_is_refused_with_its_cause) {
    uint8_t datagram[CAMSYNC_DATAGRAM_SIZE];
    assert_refused((camsync_host_config){.mtu = 100}, "at least 500");
    assert_refused((camsync_host_config){.keys = "nonsense"}, "key");
    assert_refused((camsync_host_config){.folder = "/dev/null/logs"}, "/dev/null/logs");
    assert_refused((camsync_host_config){.server = "127.0.0.1", .folder = "logs"}, "no folder");
    ok(camsync_open(&(camsync_config){.size = sizeof(camsync_config)}, &viewer));
    assert_int_equal(camsync_next_datagram(viewer, datagram), CAMSYNC_E_INVALID);
    assert_contains(camsync_last_error(viewer), "camsync_open_carried");
    camsync_close(viewer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_keyed_room_in_memory_reaches_a_viewer_over_a_channel_that_loses_a_fifth),
        cmocka_unit_test(the_game_can_carry_it_over_ipv6),
        cmocka_unit_test(a_refused_client_is_told_why_and_gets_in_with_a_new_token),
        cmocka_unit_test(a_room_in_a_folder_outlives_its_host_and_leaves_a_log_that_replays),
        cmocka_unit_test(a_bad_config_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
