#include "client/native/platform.h"

#ifdef _WIN32
#include <errno.h>
#include <windows.h>

int64_t cs_monotonic_us(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * 1000000 +
           ticks.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart;
}

int64_t cs_unix_us(void) {
    FILETIME now; /* tenths of a microsecond since 1601 */
    GetSystemTimeAsFileTime(&now);
    return ((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) / 10 -
           INT64_C(11644473600000000);
}

void cs_sleep_us(int64_t duration_us) {
    Sleep((DWORD)((duration_us + 999) / 1000));
}

FILE *cs_file_open(const char *path, const char *mode) {
    wchar_t wide_path[4096], wide_mode[8];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide_path, 4096) ||
        !MultiByteToWideChar(CP_UTF8, 0, mode, -1, wide_mode, 8)) {
        errno = EINVAL;
        return NULL;
    }
    return _wfopen(wide_path, wide_mode);
}

int cs_file_seek(FILE *file, int64_t offset, int whence) {
    return _fseeki64(file, offset, whence);
}

int64_t cs_file_tell(FILE *file) {
    return _ftelli64(file);
}

#else
#include <time.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t cs_monotonic_us(void) {
    return read_clock(CLOCK_MONOTONIC);
}

int64_t cs_unix_us(void) {
    return read_clock(CLOCK_REALTIME);
}

void cs_sleep_us(int64_t duration_us) {
    nanosleep(&(struct timespec){duration_us / 1000000, duration_us % 1000000 * 1000}, NULL);
}

FILE *cs_file_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

int cs_file_seek(FILE *file, int64_t offset, int whence) {
    return fseeko(file, offset, whence);
}

int64_t cs_file_tell(FILE *file) {
    return ftello(file);
}
#endif

#ifdef __linux__
#include <sys/ioctl.h>
#include <sys/time.h>
#ifndef SIOCGSTAMP /* musl has it, and no headers of the kernel's */
#include <linux/sockios.h>
#endif

/* The first call makes the kernel start stamping. The stamp is wall time, which may have been set.
 */
int64_t cs_datagram_age_us(intptr_t socket) {
    struct timeval stamp;
    if (ioctl((int)socket, SIOCGSTAMP, &stamp) != 0)
        return 0;
    int64_t age_us = cs_unix_us() - ((int64_t)stamp.tv_sec * 1000000 + stamp.tv_usec);
    return age_us > 0 && age_us < 1000000 ? age_us : 0;
}
#else
int64_t cs_datagram_age_us(intptr_t socket) {
    (void)socket;
    return 0;
}
#endif
