/* The console's files, which assets.cmake puts in the program. */
#ifndef CS_ASSETS_H
#define CS_ASSETS_H

#include "server/http/response.h"

typedef struct cs_asset {
    const char *name;
    const uint8_t *start, *end;
} cs_asset;

/* Ends with a NULL name. */
extern const cs_asset cs_assets[];

/* The assembler takes a megabyte at once, where the compiler would parse it as numbers. */
#define CS_EMBED(symbol, path)                                                                     \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" path "\"\n" #symbol "_end:\n"          \
            ".popsection");                                                                        \
    extern const uint8_t symbol[] __attribute__((visibility("hidden"))),                           \
        symbol##_end[] __attribute__((visibility("hidden")))

/* False if nothing has that path. */
bool cs_asset_serve(const char *path, cs_response *response);

#endif
