/* A hub's store in a folder, on any system, with the names that the daemon gives its files. Nothing
 * is ever deleted, and the folder is for one host or daemon at a time. */
#ifndef CS_FOLDER_STORE_H
#define CS_FOLDER_STORE_H

#include "server/hub/config.h"

/* Makes the folder if need be. Free `*context` once the hub has been destroyed. */
int cs_folder_store_open(const char *folder, char **context, cs_store *store, cs_error *error);

#endif
