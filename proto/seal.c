#include "proto/seal.h"

#include <sodium.h>
#include <string.h>

enum { NONCE_SIZE = crypto_aead_chacha20poly1305_ietf_NPUBBYTES };
_Static_assert(CS_SEAL_SIZE == crypto_aead_chacha20poly1305_ietf_ABYTES, "the size of a tag");

static void hash_blob(crypto_generichash_state *state, cs_bytes bytes) {
    uint8_t size[4];
    cs_buffer out = cs_buffer_on(size, sizeof size);
    cs_write_fixed(&out, bytes.size, sizeof size);
    crypto_generichash_update(state, size, sizeof size);
    crypto_generichash_update(state, bytes.data, bytes.size);
}

void cs_seal_derive(const uint8_t secret[CS_KEY_SIZE], cs_bytes hello, cs_bytes challenge,
                    uint8_t to_daemon[CS_KEY_SIZE], uint8_t to_client[CS_KEY_SIZE]) {
    uint8_t keys[2 * CS_KEY_SIZE];
    crypto_generichash_state state;
    crypto_generichash_init(&state, secret, CS_KEY_SIZE, sizeof keys);
    hash_blob(&state, hello);
    hash_blob(&state, challenge);
    crypto_generichash_final(&state, keys, sizeof keys);
    memcpy(to_daemon, keys, CS_KEY_SIZE);
    memcpy(to_client, keys + CS_KEY_SIZE, CS_KEY_SIZE);
    sodium_memzero(keys, sizeof keys);
}

static void make_nonce(uint8_t nonce[NONCE_SIZE], int lane, uint64_t counter) {
    cs_buffer out = cs_buffer_on(nonce, NONCE_SIZE);
    cs_write_fixed(&out, (uint64_t)lane, 4);
    cs_write_fixed(&out, counter, 8);
}

void cs_seal(const uint8_t key[CS_KEY_SIZE], int lane, uint64_t counter, cs_bytes plain,
             uint8_t *sealed) {
    uint8_t nonce[NONCE_SIZE];
    make_nonce(nonce, lane, counter);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed, NULL, plain.data, plain.size, NULL, 0, NULL,
                                              nonce, key);
}

bool cs_unseal(const uint8_t key[CS_KEY_SIZE], int lane, uint64_t counter, cs_bytes sealed,
               uint8_t *plain) {
    uint8_t nonce[NONCE_SIZE];
    make_nonce(nonce, lane, counter);
    return crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, sealed.data, sealed.size,
                                                     NULL, 0, nonce, key) == 0;
}

uint64_t cs_seal_writer(uint64_t writer) {
    uint8_t id[8], hash[crypto_generichash_BYTES_MIN];
    cs_buffer encoder = cs_buffer_on(id, sizeof id);
    cs_write_fixed(&encoder, writer, sizeof id);
    crypto_generichash(hash, sizeof hash, id, sizeof id, NULL, 0);
    cs_reader reader = cs_reader_on((cs_bytes){hash, sizeof hash});
    return cs_read_fixed(&reader, 8) >> 1 | 1;
}

enum { HASH_SIZE = 16 };

/* libsodium's state needs more alignment than malloc gives, so it is used through a copy. */
_Static_assert(sizeof(cs_hasher) == sizeof(crypto_generichash_state), "the hasher holds a state");

void cs_hasher_start(cs_hasher *hasher) {
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, HASH_SIZE);
    memcpy(hasher->state, &state, sizeof state);
}

void cs_hasher_add(cs_hasher *hasher, cs_bytes part) {
    crypto_generichash_state state;
    memcpy(&state, hasher->state, sizeof state);
    crypto_generichash_update(&state, part.data, part.size);
    memcpy(hasher->state, &state, sizeof state);
}

void cs_hasher_finish(const cs_hasher *hasher, char hash[CS_NAME_SIZE]) {
    crypto_generichash_state state;
    uint8_t digest[HASH_SIZE];
    memcpy(&state, hasher->state, sizeof state);
    crypto_generichash_final(&state, digest, sizeof digest);
    sodium_bin2hex(hash, CS_NAME_SIZE, digest, sizeof digest);
}

void cs_seal_hash(cs_bytes bytes, char hash[CS_NAME_SIZE]) {
    cs_hasher hasher;
    cs_hasher_start(&hasher);
    cs_hasher_add(&hasher, bytes);
    cs_hasher_finish(&hasher, hash);
}
