#include "client/native/addresses.h"

#include "client/native/platform.h"
#include "proto/record.h"

#include <string.h>

#define LOOK_AGAIN_US CS_SECOND
enum { DEFAULT_PORT = 7470 };

static bool parse_host(const char *text, size_t size, struct cs_named_host *host) {
    char item[CS_HOST_SIZE + 32] = "";
    uint64_t port = DEFAULT_PORT;
    for (; size && *text == ' '; size--)
        text++;
    while (size && text[size - 1] == ' ')
        size--;
    if (size >= sizeof item)
        return false;
    memcpy(item, text, size);
    size = strcspn(item, ":");
    if (!size || size >= CS_HOST_SIZE ||
        (item[size] && (!cs_parse_id(item + size + 1, &port) || !port || port > UINT16_MAX)))
        return false;
    memcpy(host->name, item, size);
    host->port = (uint16_t)port;
    return true;
}

static uint32_t address_count(const cs_hosts *hosts) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < hosts->count; i++)
        count += hosts->at[i].address_count;
    return count;
}

int cs_addresses_open(cs_addresses *addresses, const char *text, cs_error *error) {
    cs_hosts *hosts = &addresses->hosts;
    for (const char *at = text;; at++) {
        size_t size = strcspn(at, ",");
        if (hosts->count == CS_HOSTS_MAX)
            return cs_fail(error, CS_E_INVALID, "at most %d servers can be listed", CS_HOSTS_MAX);
        struct cs_named_host *host = &hosts->at[hosts->count++];
        if (!parse_host(at, size, host))
            return cs_fail(
                error, CS_E_INVALID,
                "the server \"%.*s\" is not HOST:PORT, with an IPv4 host and a port from "
                "1 to 65535",
                size < 100 ? (int)size : 100, at);
        addresses->has_names |= host->name[strspn(host->name, "0123456789.")] != '\0';
        if (!*(at += size))
            break;
    }
    snprintf(addresses->text, sizeof addresses->text, "%s", text);
    cs_hosts_look_up(hosts);
    addresses->looked_up_us = cs_monotonic_us();
    if (!address_count(hosts))
        return cs_fail(error, CS_E_NETWORK, "no IPv4 address is known for %.100s", text);
    return CS_OK;
}

void cs_addresses_close(cs_addresses *addresses) {
    cs_lookup_release(addresses->lookup);
    addresses->lookup = NULL;
}

void cs_addresses_failed(cs_addresses *addresses, uint32_t turn) {
    int64_t now_us = cs_monotonic_us();
    addresses->turn += addresses->turn == turn;
    if (!addresses->has_names || addresses->lookup ||
        now_us - addresses->looked_up_us < LOOK_AGAIN_US)
        return;
    addresses->looked_up_us = now_us;
    addresses->lookup = cs_lookup_start(&addresses->hosts);
}

void cs_addresses_pick(cs_addresses *addresses, uint32_t *address, uint16_t *port) {
    const cs_hosts *found = addresses->lookup ? cs_lookup_result(addresses->lookup) : NULL;
    if (found && address_count(found))
        addresses->hosts = *found;
    if (found)
        cs_addresses_close(addresses);
    const struct cs_named_host *host = addresses->hosts.at;
    uint32_t count = address_count(&addresses->hosts), index = count ? addresses->turn % count : 0;
    for (; count && index >= host->address_count; host++)
        index -= host->address_count;
    *address = host->addresses[index];
    *port = host->port;
}
