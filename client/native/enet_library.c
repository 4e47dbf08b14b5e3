#include "client/native/enet_library.h"

#ifdef CS_ENET_NAME
#include <dlfcn.h>

/* ELF has one namespace: linked in the usual way, our calls and ENet's calls to itself would both
 * land in a game's enet_* functions. DEEPBIND makes ENet look in itself first, and LOCAL keeps it
 * from the game. Sanitizers end a program that gives DEEPBIND to dlopen, because memory might pass
 * between two allocators; ENet frees all that it allocates, and dlmopen is the same call unchecked.
 */
static void *load(const char *name) {
    return dlmopen(LM_ID_BASE, name, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
}

/* By its path first, since a game's own ENet may go by the same name. */
static int find_functions(cs_enet *enet, cs_error *error) {
    if (!(enet->library = load(CS_ENET_FOLDER "/" CS_ENET_NAME)) &&
        !(enet->library = load(CS_ENET_NAME)))
        return cs_fail(error, CS_E_NETWORK, "ENet cannot be loaded: %s", dlerror());
#define FIND(result, name, arguments)                                                              \
    if (!(enet->name = dlsym(enet->library, "enet_" #name)))                                       \
        return cs_fail(error, CS_E_NETWORK, CS_ENET_NAME " lacks enet_" #name);
    CS_ENET_FUNCTIONS(FIND)
    return CS_OK;
}

static void unload(cs_enet *enet) {
    if (enet->library)
        dlclose(enet->library);
}
#else
static int find_functions(cs_enet *enet, cs_error *error) {
    (void)error;
#define FIND(result, name, arguments) enet->name = enet_##name;
    CS_ENET_FUNCTIONS(FIND)
    return CS_OK;
}

static void unload(cs_enet *enet) {
    (void)enet;
}
#endif

int cs_enet_open(cs_enet *enet, cs_error *error) {
    int result = find_functions(enet, error);
    if (result)
        return result;
    ENetVersion found = enet->linked_version();
    if (found >> 8 != ENET_VERSION >> 8)
        return cs_fail(error, CS_E_VERSION, "ENet %d.%d is needed, not %u.%u", ENET_VERSION_MAJOR,
                       ENET_VERSION_MINOR, ENET_VERSION_GET_MAJOR(found),
                       ENET_VERSION_GET_MINOR(found));
    enet->started = enet->initialize() == 0;
    return enet->started ? CS_OK : cs_fail(error, CS_E_NETWORK, "ENet cannot start");
}

void cs_enet_close(cs_enet *enet) {
    if (enet->started)
        enet->deinitialize();
    unload(enet);
}
