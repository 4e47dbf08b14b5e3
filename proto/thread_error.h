/* Where a public call that has no client leaves its error, for camsync_last_error(NULL). */
#ifndef CS_THREAD_ERROR_H
#define CS_THREAD_ERROR_H

#include "proto/error.h"

cs_error *cs_thread_error(void);

#endif
