/* What the two modules share: standing between ioquake3 and one of the game's own modules.
 *
 * The engine loads a module, hands its dllEntry one variadic system call, and then calls its
 * vmMain for everything. Each module here is loaded in place of the game's, loads the game's in
 * turn, and so sees the calls that go each way. The layouts below name only the fields in use. */
#ifndef OPENARENA_ENGINE_H
#define OPENARENA_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

typedef intptr_t (*system_call)(intptr_t number, ...);

#define EXPORTED __attribute__((visibility("default")))
EXPORTED void dllEntry(system_call call);
EXPORTED intptr_t vmMain(int command, int a, int b, int c);

/* The numbers of these calls are the same on the server and the client. */
enum { CALL_PRINT = 0, CALL_ERROR = 1, CALL_OPEN = 10, CALL_READ = 11, CALL_CLOSE = 13 };

extern system_call engine;
extern intptr_t (*game)(int command, int a, int b, int c);

/* Sees each call that the game makes, and may rewrite `arguments`. To answer a call in place of
 * the engine, it sets `*answer` and returns true. */
typedef bool (*call_filter)(intptr_t number, intptr_t *arguments, intptr_t *answer);

/* Sets `engine`, and `game` from Debian's module of this file name. */
void load_game(system_call call, const char *module, call_filter filter);
void unload_game(void);
/* Prints the cause to the game's console, unless it was also the last one printed. */
void complain(const char *cause);

static inline void *as_pointer(intptr_t argument) {
    return (void *)argument; /* NOLINT(performance-no-int-to-ptr): how the engine passes them */
}

enum { CLIENTS_MAX = 64, SNAPSHOT_ENTITIES_MAX = 256 };
enum { ENTITY_PLAYER = 1, ENTITY_INVISIBLE = 10 }; /* a player who was blown apart is invisible */
enum { ENTITY_DEAD = 1, ENTITY_TELEPORT_TOGGLE = 4 };

typedef struct {
    int32_t type, start_ms, duration_ms;
    float base[3], velocity[3];
} trajectory;

/* An entity as the server sends it. */
typedef struct {
    int32_t number, type, flags;
    trajectory position, angles;
    int32_t time_ms, unused1[4];
    float portal_view[3];
    int32_t unused2[15];
    int32_t packed_box;
    int32_t unused3[7];
} entity_state;

/* A client's own state. */
typedef struct {
    int32_t command_ms, movement, unused1, movement_flags, unused2;
    float origin[3];
    int32_t unused3[33];
    int32_t view_height;
    int32_t unused4[75];
} player_state;

_Static_assert(sizeof(entity_state) == 208 && sizeof(player_state) == 468, "the engine's layouts");

#endif
