/* All that the library asks of the operating system, beyond ENet and libsodium. */
#ifndef CS_PLATFORM_H
#define CS_PLATFORM_H

#include <stdint.h>
#include <stdio.h>

int64_t cs_monotonic_us(void);
int64_t cs_unix_us(void);
void cs_sleep_us(int64_t duration_us);

/* How long ago the datagram last read from the socket arrived, or 0 where the system cannot say. */
int64_t cs_datagram_age_us(intptr_t socket);

/* fopen with a UTF-8 path, and fseek and ftell past 2 GiB. */
FILE *cs_file_open(const char *path, const char *mode);
int cs_file_seek(FILE *file, int64_t offset, int whence);
int64_t cs_file_tell(FILE *file);

#endif
