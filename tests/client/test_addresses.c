/* Finding the daemon: a list of addresses, and a name that moves. The resolver is this file's own.
 */
#include "client/native/addresses.h"
#include "tests/support/check.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_uint named_address = 1; /* the last byte of 127.0.0.x, or 0 for no answer */
static atomic_bool resolver_hangs;
static atomic_int questions;

typedef struct answer {
    struct addrinfo info;
    struct sockaddr_in address;
} answer;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found) {
    struct in_addr address;
    (void)service;
    (void)hints;
    questions++;
    while (resolver_hangs)
        usleep(1000);
    if (!inet_aton(name, &address))
        address.s_addr = htonl(0x7f000000 | named_address);
    answer *made = address.s_addr == htonl(0x7f000000) ? NULL : calloc(1, sizeof *made);
    if (!made)
        return EAI_NONAME;
    made->address.sin_addr = address;
    made->info.ai_addr = (struct sockaddr *)&made->address;
    *found = &made->info;
    return 0;
}

void freeaddrinfo(struct addrinfo *found) {
    free(found);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* The last byte of the address, and then the port. */
static unsigned pick(cs_addresses *addresses) {
    uint32_t address;
    uint16_t port;
    cs_addresses_pick(addresses, &address, &port);
    return (ntohl(address) & 0xff) * 100000 + port;
}

static unsigned pick_next(cs_addresses *addresses) {
    cs_addresses_failed(addresses, addresses->turn);
    return pick(addresses);
}

TEST(a_list_is_tried_in_turn_and_a_name_that_is_not_found_is_passed_over) {
    cs_addresses addresses = {0};
    named_address = 0;
    require(cs_addresses_open(&addresses, "127.0.0.2:5, daemon.test ,127.0.0.3", NULL) == CS_OK);
    assert_int_equal(pick(&addresses), 200005);
    assert_int_equal(pick(&addresses), 200005);
    assert_int_equal(pick_next(&addresses), 307470);
    assert_int_equal(pick_next(&addresses), 200005);
    cs_addresses_close(&addresses);
}

TEST(a_name_is_followed_to_its_new_address_and_a_resolver_that_hangs_holds_nothing_up) {
    cs_addresses addresses = {0};
    named_address = 1;
    require(cs_addresses_open(&addresses, "daemon.test:9", NULL) == CS_OK);
    named_address = 2;
    resolver_hangs = true;
    for (int asked = questions, turns = 0; questions == asked; usleep(1000)) {
        require(turns++ < 20000);
        assert_int_equal(pick_next(&addresses), 100009);
    }
    assert_int_equal(pick_next(&addresses), 100009);
    resolver_hangs = false;
    for (int turns = 0; pick(&addresses) != 200009; usleep(1000))
        require(turns++ < 20000);
    cs_addresses_close(&addresses);
}

TEST(a_bad_item_is_named) {
    static const char *const lists[] = {"127.0.0.1,", "127.0.0.1,b:0", "[::1]:7470",
                                        "a,b,c,d,e,f,g,h,i"};
    static const char *const causes[] = {"\"\" is not", "\"b:0\" is not", "IPv4", "at most 8"};
    for (size_t i = 0; i < 4; i++) {
        cs_addresses addresses = {0};
        cs_error error;
        assert_int_equal(cs_addresses_open(&addresses, lists[i], &error), CS_E_INVALID);
        assert_contains(error.text, causes[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_is_tried_in_turn_and_a_name_that_is_not_found_is_passed_over),
        cmocka_unit_test(
            a_name_is_followed_to_its_new_address_and_a_resolver_that_hangs_holds_nothing_up),
        cmocka_unit_test(a_bad_item_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
