/* The former name of proto/thread_error.h, until its last users have moved. */
#include "proto/thread_error.h"
