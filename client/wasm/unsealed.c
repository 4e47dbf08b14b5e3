/* In place of proto/seal.c and proto/token.c. A bearer pipe seals nothing, so a browser needs no
 * libsodium; were one of these reached, it would refuse rather than send in the clear. */
#include "proto/seal.h"

#include <stdlib.h>

int cs_token_parse(const char *text, cs_token *token, cs_error *error) {
    (void)text, (void)token;
    return cs_fail(error, CS_E_TOKEN, "this build cannot seal a connection");
}

void cs_seal_derive(const uint8_t secret[CS_KEY_SIZE], cs_bytes hello, cs_bytes challenge,
                    uint8_t to_daemon[CS_KEY_SIZE], uint8_t to_client[CS_KEY_SIZE]) {
    (void)secret, (void)hello, (void)challenge, (void)to_daemon, (void)to_client;
    abort();
}

void cs_seal(const uint8_t key[CS_KEY_SIZE], int lane, uint64_t counter, cs_bytes plain,
             uint8_t *sealed) {
    (void)key, (void)lane, (void)counter, (void)plain, (void)sealed;
    abort();
}

bool cs_unseal(const uint8_t key[CS_KEY_SIZE], int lane, uint64_t counter, cs_bytes sealed,
               uint8_t *plain) {
    (void)key, (void)lane, (void)counter, (void)sealed, (void)plain;
    return false;
}
