/* The cryptography of a connection. With token.c, seal.c is all that uses libsodium. */
#ifndef CS_SEAL_H
#define CS_SEAL_H

#include "proto/token.h"

enum { CS_RANDOM_SIZE = 16, CS_SEAL_SIZE = 16 };

/* One key for each direction, from a token's secret and the bytes of the HELLO and CHALLENGE. */
void cs_seal_derive(const uint8_t secret[CS_KEY_SIZE], cs_bytes hello, cs_bytes challenge,
                    uint8_t to_daemon[CS_KEY_SIZE], uint8_t to_client[CS_KEY_SIZE]);

/* `sealed` takes CS_SEAL_SIZE more bytes than `plain`. A (lane, counter) is used once. */
void cs_seal(const uint8_t key[CS_KEY_SIZE], int lane, uint64_t counter, cs_bytes plain,
             uint8_t *sealed);
bool cs_unseal(const uint8_t key[CS_KEY_SIZE], int lane, uint64_t counter, cs_bytes sealed,
               uint8_t *plain);

/* The id under which a writer is logged. It does not give away the id that the writer joins with,
 * so a reader of the log cannot pose as that writer. Never 0. */
uint64_t cs_seal_writer(uint64_t writer);

/* The name of an encoded level: its 16-byte BLAKE2b, as 32 lower-case hex digits. */
void cs_seal_hash(cs_bytes bytes, char hash[CS_NAME_SIZE]);

/* The same for bytes that come in parts. */
typedef struct cs_hasher {
    uint8_t state[384];
} cs_hasher;

void cs_hasher_start(cs_hasher *hasher);
void cs_hasher_add(cs_hasher *hasher, cs_bytes part);
void cs_hasher_finish(const cs_hasher *hasher, char hash[CS_NAME_SIZE]);

#endif
