/* One HTTP request and its response, between libwebsockets and the routes. */
#ifndef CS_EXCHANGE_H
#define CS_EXCHANGE_H

#include "server/http/library.h"

/* The context's user pointer is a cs_site. */
extern const struct lws_protocols cs_exchange_protocol;

#endif
