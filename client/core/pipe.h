/* The former name of client/net/pipe.h, until its last users have moved. */
#include "client/net/pipe.h"
