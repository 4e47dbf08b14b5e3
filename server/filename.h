/* The names of files in the data folder. Any room's name gives one plain file name, and back. */
#ifndef CS_FILENAME_H
#define CS_FILENAME_H

#include "proto/text.h"

#include <time.h>

enum { CS_FILENAME_SIZE = 256 };

typedef enum {
    CS_FILE_FOREIGN,
    CS_FILE_LOG,
    CS_FILE_ARCHIVE,
    CS_FILE_FEED, /* of a log or an archive */
    CS_FILE_LEVEL
} cs_file_kind;

/* ROOM.camlog */
void cs_filename_of_log(const char *room, char name[CS_FILENAME_SIZE]);
/* ROOM.camlog.20260131T235959Z-001.WHY, which sorts by age and never ends as a log does. */
void cs_filename_of_archive(const char *room, time_t when, unsigned serial, const char *why,
                            char name[CS_FILENAME_SIZE]);
/* The name of a log or an archive, and then .feed */
void cs_filename_of_feed(const char *log, char name[CS_FILENAME_SIZE]);
/* HASH.cammesh */
void cs_filename_of_level(const char *hash, char name[CS_FILENAME_SIZE]);
/* Fills `room`, or for a level gives its hash there, unless the file is foreign: one that no
 * function above would name. */
cs_file_kind cs_filename_parse(const char *name, char room[CS_NAME_SIZE]);

/* Decodes the %XX in `size` bytes of `text`. False unless that gives a valid name. */
bool cs_name_unescape(const char *text, size_t size, char name[CS_NAME_SIZE]);

#endif
