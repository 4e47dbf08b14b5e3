/* What each path does. */
#ifndef CS_ROUTES_H
#define CS_ROUTES_H

#include "server/http/response.h"
#include "server/metrics.h"

typedef struct cs_site {
    cs_hub *hub;
    cs_metrics *metrics;
    const char *hosts; /* --http-host */
} cs_site;

void cs_route(const cs_site *site, const cs_http_request *request, cs_response *response);

#endif
