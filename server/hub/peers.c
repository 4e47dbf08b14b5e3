#include "server/hub/peers.h"

#include "proto/presence.h"

void cs_peers_free(cs_peers *peers) {
    cs_buffer_free(&peers->list);
    cs_buffer_free(&peers->difference);
}

bool cs_peers_replace(cs_peers *peers, cs_buffer *list, uint32_t count) {
    cs_buffer difference = {0};
    if (!list->failed)
        cs_presence_subtract(cs_written(&peers->list), cs_written(list), &difference);
    if (list->failed || difference.failed) {
        cs_buffer_free(list);
        cs_buffer_free(&difference);
        return false;
    }
    cs_peers_free(peers);
    *peers = (cs_peers){
        .version = peers->version + 1, .count = count, .list = *list, .difference = difference};
    return true;
}
