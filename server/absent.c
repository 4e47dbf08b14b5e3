/* Stands in for each optional part whose library the build did not find. */
#include "server/http/http.h"
#include "server/nats/nats.h"
#include "server/osc/osc.h"

#if !CS_WITH_HTTP
int cs_http_open(uv_loop_t *loop, cs_hub *hub, cs_options *options, cs_metrics *metrics,
                 cs_http **http, cs_error *error) {
    (void)loop, (void)hub, (void)options, (void)metrics, (void)http;
    return cs_fail(error, CS_E_INVALID, "--http: this camsyncd was built without libwebsockets");
}

void cs_http_close(cs_http *http) {
    (void)http;
}

void cs_http_free(cs_http *http) {
    (void)http;
}
#endif

#if !CS_WITH_OSC
int cs_osc_open(uv_loop_t *loop, cs_hub *hub, cs_options *options, cs_osc **osc, cs_error *error) {
    (void)loop, (void)hub, (void)options, (void)osc;
    return cs_fail(error, CS_E_INVALID, "--osc: this camsyncd was built without liblo");
}

void cs_osc_close(cs_osc *osc) {
    (void)osc;
}
#endif

#if !CS_WITH_NATS
int cs_nats_open(uv_loop_t *loop, cs_hub *hub, cs_folder *folder, const cs_options *options,
                 cs_metrics *metrics, cs_nats **nats, cs_error *error) {
    (void)loop, (void)hub, (void)folder, (void)options, (void)metrics, (void)nats;
    return cs_fail(error, CS_E_INVALID, "--nats: this camsyncd was built without libnats");
}

void cs_nats_close(cs_nats *nats) {
    (void)nats;
}
#endif
