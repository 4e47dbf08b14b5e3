/* The names that a store gives its files. Any room's name gives one plain file name. */
#ifndef CS_HUB_FILE_NAMES_H
#define CS_HUB_FILE_NAMES_H

#include <time.h>

#define CS_LOG_SUFFIX ".camlog"
enum { CS_FILENAME_SIZE = 256 };

/* ROOM.camlog */
void cs_filename_of_log(const char *room, char name[CS_FILENAME_SIZE]);
/* ROOM.camlog.20260131T235959Z-001.WHY, which sorts by age and never ends as a log does. */
void cs_filename_of_archive(const char *room, time_t when, unsigned serial, const char *why,
                            char name[CS_FILENAME_SIZE]);
/* The name of a log or an archive, and then .feed */
void cs_filename_of_feed(const char *log, char name[CS_FILENAME_SIZE]);
/* HASH.cammesh */
void cs_filename_of_level(const char *hash, char name[CS_FILENAME_SIZE]);

#endif
