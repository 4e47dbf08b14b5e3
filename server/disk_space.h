/* How much space the data folder's disk has left. */
#ifndef CS_DISK_SPACE_H
#define CS_DISK_SPACE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/statvfs.h>

/* UINT64_MAX if the file system does not say. */
static inline uint64_t cs_disk_free_bytes(int directory) {
    struct statvfs disk;
    if (fstatvfs(directory, &disk) || !disk.f_blocks)
        return UINT64_MAX;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}

/* Whether even the largest change might not fit. */
static inline bool cs_disk_is_full(int directory) {
    return cs_disk_free_bytes(directory) < 8192;
}

#endif
