/* The names of files in the data folder. Any room's name gives one plain file name, and back. */
#ifndef CS_FILENAME_H
#define CS_FILENAME_H

#include "proto/text.h"
#include "server/hub/file_names.h"

typedef enum {
    CS_FILE_FOREIGN,
    CS_FILE_LOG,
    CS_FILE_ARCHIVE,
    CS_FILE_FEED, /* of a log or an archive */
    CS_FILE_LEVEL
} cs_file_kind;

/* Fills `room`, or for a level gives its hash there, unless the file is foreign: one that no
 * function of file_names.h would name. */
cs_file_kind cs_filename_parse(const char *name, char room[CS_NAME_SIZE]);

/* Decodes the %XX in `size` bytes of `text`. False unless that gives a valid name. */
bool cs_name_unescape(const char *text, size_t size, char name[CS_NAME_SIZE]);

#endif
