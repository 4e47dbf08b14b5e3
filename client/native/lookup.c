#include "client/native/lookup.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#endif

struct cs_lookup {
    long users; /* its thread and its caller; only changed through add_users */
    cs_hosts hosts;
};

static void look_up(struct cs_named_host *host) {
    struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM}, *found;
    if (getaddrinfo(host->name, NULL, &hints, &found) != 0)
        return;
    host->address_count = 0;
    for (const struct addrinfo *each = found; each && host->address_count < CS_HOST_ADDRESSES_MAX;
         each = each->ai_next) {
        struct sockaddr_in address;
        memcpy(&address, each->ai_addr, sizeof address);
        host->addresses[host->address_count++] = address.sin_addr.s_addr;
    }
    freeaddrinfo(found);
}

void cs_hosts_look_up(cs_hosts *hosts) {
#ifdef _WIN32
    WSADATA unused;
    if (WSAStartup(MAKEWORD(2, 2), &unused) != 0)
        return;
#endif
    for (uint32_t i = 0; i < hosts->count; i++)
        look_up(&hosts->at[i]);
#ifdef _WIN32
    WSACleanup();
#endif
}

static void run(cs_lookup *lookup) {
    cs_hosts_look_up(&lookup->hosts);
    cs_lookup_release(lookup);
}

/* The thread may outlive its client, so the library must then stay loaded. On Linux it is linked
 * with -z nodelete. */
#ifdef _WIN32
static long add_users(cs_lookup *lookup, long count) {
    return InterlockedExchangeAdd(&lookup->users, count) + count;
}

static DWORD WINAPI run_thread(void *lookup) {
    run(lookup);
    return 0;
}

static bool start_thread(cs_lookup *lookup) {
    static const wchar_t in_library;
    HMODULE library;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &in_library, &library);
    HANDLE thread = CreateThread(NULL, 0, run_thread, lookup, 0, NULL);
    if (thread)
        CloseHandle(thread);
    return thread != NULL;
}
#else
static long add_users(cs_lookup *lookup, long count) {
    return __atomic_add_fetch(&lookup->users, count, __ATOMIC_ACQ_REL);
}

static void *run_thread(void *lookup) {
    run(lookup);
    return NULL;
}

/* The game's signals go on being handled by its own threads. */
static bool start_thread(cs_lookup *lookup) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, run_thread, lookup) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}
#endif

cs_lookup *cs_lookup_start(const cs_hosts *hosts) {
    cs_lookup *lookup = malloc(sizeof *lookup);
    if (!lookup)
        return NULL;
    *lookup = (cs_lookup){2, *hosts};
    if (start_thread(lookup))
        return lookup;
    free(lookup);
    return NULL;
}

const cs_hosts *cs_lookup_result(cs_lookup *lookup) {
    return add_users(lookup, 0) == 1 ? &lookup->hosts : NULL;
}

void cs_lookup_release(cs_lookup *lookup) {
    if (lookup && add_users(lookup, -1) == 0)
        free(lookup);
}
