#include "client/wasm/glue.h"

#include <stdlib.h>

void *cs_wasm_allocate(uint32_t bytes) {
    return malloc(bytes ? bytes : 1);
}

void cs_wasm_free(void *memory) {
    free(memory);
}
