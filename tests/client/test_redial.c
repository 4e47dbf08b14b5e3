/* The client's ENet pipe, against a bare ENet host that answers late. */
#include "client/native/enet_pipe.h"
#include "tests/support/check.h"

#include <enet/enet.h>
#include <stdio.h>

static void answer_dials(ENetHost *server) {
    ENetEvent event;
    enet_host_service(server, &event, 20);
}

TEST(the_answer_to_an_abandoned_attempt_does_not_end_the_next) {
    char address[32];
    cs_pipe pipe;
    cs_pipe_event event;
    ENetHost *server = enet_host_create(&(ENetAddress){htonl(INADDR_LOOPBACK), 0}, 4, 2, 0, 0);
    require(server);
    snprintf(address, sizeof address, "127.0.0.1:%d", server->address.port);
    require(cs_enet_pipe_open(address, &pipe, NULL) == CS_OK);

    pipe.connect(pipe.context);
    pipe.flush(pipe.context);
    answer_dials(server);
    pipe.connect(pipe.context);
    for (int turns = 0; !pipe.poll(pipe.context, &event); answer_dials(server))
        require(turns++ < 500);
    assert_int_equal(event.type, CS_PIPE_CONNECTED);

    pipe.destroy(pipe.context);
    enet_host_destroy(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_to_an_abandoned_attempt_does_not_end_the_next)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
