/* The former name of client/api/client.h, until its last users have moved. */
#include "client/api/axes.h"
#include "client/api/client.h"

#include "client/frame/changes.h"

#include <math.h>

#define cs_request_send cs_changes_send
