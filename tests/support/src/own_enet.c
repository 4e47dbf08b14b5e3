/* An ENet of a game's own, which has nothing in common with the real one but its names. The game
 * calls each function once as it starts; any other call ends it. */
#include <stdio.h>
#include <stdlib.h>

enum { OWN = 0x600d };

/* clang-format off */
#define FUNCTIONS(X) \
    X(initialize) X(deinitialize) X(linked_version) X(address_set_host) X(host_create) \
    X(host_connect) X(host_service) X(host_flush) X(peer_send) X(packet_create) \
    X(packet_destroy) /* and those that ENet calls within itself: */ X(malloc) X(free) \
    X(list_clear) X(list_insert) X(time_get) X(socket_create) X(socket_send) X(peer_reset)
/* clang-format on */

static int answer(const char *name, int key) {
    if (key == OWN)
        return OWN;
    fprintf(stderr, "someone else called the game's enet_%s\n", name);
    abort();
}

#define DEFINE(name)                                                                               \
    __attribute__((visibility("default"))) int enet_##name(int key);                               \
    int enet_##name(int key) {                                                                     \
        return answer(#name, key);                                                                 \
    }
FUNCTIONS(DEFINE)

/* Through a pointer, so that the call goes wherever the dynamic linker has bound the name. */
static int is_own(int (*volatile function)(int)) {
    return function(OWN) == OWN;
}

__attribute__((constructor, destructor)) static void call_each(void) {
#define CALL(name)                                                                                 \
    if (!is_own(enet_##name))                                                                      \
        abort();
    FUNCTIONS(CALL)
    fprintf(stderr, "the game's ENet is its own\n");
}
