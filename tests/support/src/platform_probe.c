/* Prints what client/native/platform.c gives on the system that runs it, and writes one file. */
#include "client/native/platform.h"

#include <inttypes.h>

int main(void) {
    int64_t start_us = cs_monotonic_us();
    cs_sleep_us(200000);
    int64_t slept_us = cs_monotonic_us() - start_us;
    FILE *file = cs_file_open("caméra 映像", "wb");
    if (!file)
        return 1;
    cs_file_seek(file, INT64_C(5000000000), SEEK_SET);
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", cs_unix_us(), slept_us, cs_file_tell(file));
    return fclose(file);
}
