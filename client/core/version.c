#include "camsync.h"
#include "proto/error.h"

const char *camsync_version(void) {
    return CAMSYNC_VERSION;
}

const char *camsync_error_message(int32_t code) {
    return cs_error_message(code);
}
