/* JavaScript cannot make a C function pointer, so it asks for these. */
#include "client/wasm/glue.h"
#include "client/wasm/import.h"

CS_IMPORT(game, cast)
double cs_game_cast(void *client, const double *from, const double *to, double radius);

camsync_cast_fn cs_wasm_game_cast(void) {
    return cs_game_cast;
}

camsync_cast_fn cs_wasm_level_cast(void) {
    return camsync_level_cast;
}
