/* What each path does. */
#ifndef CS_ROUTES_H
#define CS_ROUTES_H

#include "server/http/response.h"
#include "server/http/throttle.h"
#include "server/metrics.h"

typedef struct cs_site {
    cs_hub *hub;
    cs_metrics *metrics;
    const char *hosts;           /* --http-host */
    cs_worker printer, importer; /* two, so that reading a large level delays no download */
    cs_throttle throttle;
    unsigned uploads; /* requests under way that may have a body over CS_BODY_MAX */
} cs_site;

/* Before the body is read: gives the most that it may be. A request whose body may be large is
 * checked now, and refused by filling in `response`. */
uint64_t cs_route_head(cs_site *site, cs_http_request *request, cs_response *response);
/* May take over the request's body. */
void cs_route(cs_site *site, cs_http_request *request, cs_response *response);

#endif
