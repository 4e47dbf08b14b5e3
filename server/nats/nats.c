#include "server/nats/nats.h"

#include "server/nats/edge.h"
#include "server/nats/origin.h"

int cs_nats_open(uv_loop_t *loop, cs_hub *hub, cs_folder *folder, const cs_options *options,
                 cs_metrics *metrics, cs_nats **nats, cs_error *error) {
    const cs_nats_role *role = options->edge ? &cs_edge_role : &cs_origin_role;
    int result = cs_nats_link_open(loop, hub, options->nats, role, &metrics->nats, nats, error);
    return result ? result : role->open(*nats, folder, error);
}

void cs_nats_close(cs_nats *nats) {
    cs_nats_link_close(nats);
}
