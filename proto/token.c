#include "proto/token.h"

#include "proto/record.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#define KEY_PREFIX "camsync-key-"
#define TOKEN_PREFIX "cs1."
#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING

enum {
    NONCE_SIZE = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES,
    BOX_OVERHEAD = NONCE_SIZE + crypto_aead_xchacha20poly1305_ietf_ABYTES
};
enum { TAG_SECRET = 1, TAG_ROOM, TAG_ROLE, TAG_EXPIRES, TAG_NAME, TAG_MIN_DELAY, TAG_FEED };

/* Authenticated with each box, so that a key's boxes serve no other purpose. */
static const uint8_t PURPOSE[] = "camsync token 1";

static int start_sodium(cs_error *error) {
    return sodium_init() < 0 ? cs_fail(error, CS_E_INVALID, "libsodium cannot start") : CS_OK;
}

static void spell(char *text, size_t capacity, const char *prefix, cs_bytes bytes) {
    size_t size = strlen(prefix);
    memcpy(text, prefix, size + 1);
    sodium_bin2base64(text + size, capacity - size, bytes.data, bytes.size, BASE64);
}

/* The number of bytes spelt after `prefix`, or 0. */
static size_t unspell(cs_bytes text, const char *prefix, uint8_t *bytes, size_t capacity) {
    size_t skip = strlen(prefix), size = 0;
    if (text.size <= skip || memcmp(text.data, prefix, skip) != 0 ||
        sodium_base642bin(bytes, capacity, (const char *)text.data + skip, text.size - skip, NULL,
                          &size, NULL, BASE64) != 0)
        return 0;
    return size;
}

static bool is_space(uint8_t byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static cs_bytes trim(cs_bytes text) {
    if (text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0)
        text = (cs_bytes){text.data + 3, text.size - 3};
    while (text.size && is_space(text.data[0]))
        text = (cs_bytes){text.data + 1, text.size - 1};
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

int cs_key_generate(char text[CS_KEY_TEXT], cs_error *error) {
    uint8_t key[CS_KEY_SIZE];
    if (start_sodium(error))
        return CS_E_INVALID;
    randombytes_buf(key, sizeof key);
    spell(text, CS_KEY_TEXT, KEY_PREFIX, (cs_bytes){key, sizeof key});
    sodium_memzero(key, sizeof key);
    return CS_OK;
}

int cs_keys_parse(cs_bytes text, cs_keys *keys, cs_error *error) {
    keys->count = 0;
    if (text.size && memchr(text.data, 0, text.size))
        return cs_fail(error, CS_E_INVALID, "this is UTF-16 or not text: save the key as UTF-8");
    for (size_t start = 0, end = 0, number = 1; start < text.size; start = ++end, number++) {
        while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r')
            end++;
        const uint8_t *comment = memchr(text.data + start, '#', end - start);
        cs_bytes line = trim(
            (cs_bytes){text.data + start, (comment ? (size_t)(comment - text.data) : end) - start});
        end += end + 1 < text.size && memcmp(text.data + end, "\r\n", 2) == 0;
        if (!line.size)
            continue;
        if (keys->count == CS_KEYS_MAX)
            return cs_fail(error, CS_E_LIMIT, "there are more than %d keys", CS_KEYS_MAX);
        if (unspell(line, KEY_PREFIX, keys->key[keys->count++], CS_KEY_SIZE) != CS_KEY_SIZE)
            return cs_fail(error, CS_E_INVALID, "line %zu is not a key from `camsync keygen`",
                           number);
    }
    if (!keys->count)
        return cs_fail(error, CS_E_INVALID, "there is no key: make one with `camsync keygen`");
    return start_sodium(error);
}

bool cs_is_key(const char *text) {
    cs_keys keys;
    return cs_keys_parse((cs_bytes){(const uint8_t *)text, strlen(text)}, &keys, NULL) == CS_OK;
}

int cs_token_make(const cs_keys *keys, const cs_grant *grant, char text[CS_TOKEN_TEXT],
                  cs_error *error) {
    if (grant->min_delay_us && grant->role != CS_ROLE_VIEWER)
        return cs_fail(error, CS_E_INVALID,
                       "only a viewer can have a minimum delay: a writer learns the room's "
                       "present state from what is refused");
    uint8_t plain[CS_TOKEN_BOX - BOX_OVERHEAD], token[CS_TOKEN_BOX + CS_KEY_SIZE];
    uint8_t secret[CS_KEY_SIZE];
    randombytes_buf(secret, sizeof secret);
    randombytes_buf(token, NONCE_SIZE);
    cs_buffer out = cs_buffer_on(plain, sizeof plain);
    cs_put_bytes(&out, TAG_SECRET, (cs_bytes){secret, sizeof secret});
    cs_put_text(&out, TAG_ROOM, grant->room);
    cs_put_number(&out, TAG_ROLE, grant->role);
    cs_put_number(&out, TAG_EXPIRES, (uint64_t)grant->expires_unix_us);
    cs_put_text(&out, TAG_NAME, grant->name);
    cs_put_number(&out, TAG_MIN_DELAY, (uint64_t)grant->min_delay_us);
    /* Left out where the role implies it, since an older daemon refuses a token that has it. */
    cs_put_number(&out, TAG_FEED, grant->feed && grant->role == CS_ROLE_VIEWER);
    crypto_aead_xchacha20poly1305_ietf_encrypt(token + NONCE_SIZE, NULL, plain, out.size, PURPOSE,
                                               sizeof PURPOSE - 1, NULL, token, keys->key[0]);
    size_t box_size = out.size + BOX_OVERHEAD;
    memcpy(token + box_size, secret, sizeof secret);
    spell(text, CS_TOKEN_TEXT, TOKEN_PREFIX, (cs_bytes){token, box_size + sizeof secret});
    return CS_OK;
}

int cs_token_parse(const char *text, cs_token *token, cs_error *error) {
    uint8_t bytes[CS_TOKEN_BOX + CS_KEY_SIZE];
    size_t size = unspell(trim((cs_bytes){(const uint8_t *)text, strlen(text)}), TOKEN_PREFIX,
                          bytes, sizeof bytes);
    if (size <= BOX_OVERHEAD + CS_KEY_SIZE)
        return cs_fail(error, CS_E_TOKEN,
                       "the token is altered or cut short: it is not one from `camsync token`");
    token->box_size = size - CS_KEY_SIZE;
    memcpy(token->box, bytes, token->box_size);
    memcpy(token->secret, bytes + token->box_size, CS_KEY_SIZE);
    return start_sodium(error);
}

static bool read_grant(cs_bytes plain, cs_grant *grant, uint8_t secret[CS_KEY_SIZE]) {
    cs_reader reader = cs_reader_on(plain);
    bool has_secret = false;
    *grant = (cs_grant){0};
    for (cs_field field; cs_read_field(&reader, &field);) {
        if (field.tag == TAG_SECRET && (has_secret = field.bytes.size == CS_KEY_SIZE))
            memcpy(secret, field.bytes.data, CS_KEY_SIZE);
        else if (field.tag == TAG_ROOM || field.tag == TAG_NAME)
            cs_field_name(&reader, &field, field.tag == TAG_ROOM ? grant->room : grant->name);
        else if (field.tag == TAG_ROLE)
            grant->role = (cs_role)cs_field_number(&reader, &field, CS_ROLE_COUNT - 1);
        else if (field.tag == TAG_EXPIRES)
            grant->expires_unix_us = cs_field_number(&reader, &field, INT64_MAX / 2);
        else if (field.tag == TAG_MIN_DELAY)
            grant->min_delay_us = cs_field_number(&reader, &field, CS_DELAY_MAX);
        else if (field.tag == TAG_FEED)
            grant->feed = cs_field_number(&reader, &field, 1);
        else
            return false; /* a restriction that this version would not enforce */
    }
    return has_secret && !reader.failed;
}

static bool open_box(const cs_keys *keys, cs_bytes box, uint8_t *plain) {
    if (box.size <= BOX_OVERHEAD || box.size > CS_TOKEN_BOX)
        return false;
    for (uint32_t i = 0; i < keys->count; i++)
        if (crypto_aead_xchacha20poly1305_ietf_decrypt(
                plain, NULL, NULL, box.data + NONCE_SIZE, box.size - NONCE_SIZE, PURPOSE,
                sizeof PURPOSE - 1, box.data, keys->key[i]) == 0)
            return true;
    return false;
}

int cs_token_open(const cs_keys *keys, cs_bytes box, int64_t unix_us, cs_grant *grant,
                  uint8_t secret[CS_KEY_SIZE], cs_error *error) {
    uint8_t plain[CS_TOKEN_BOX];
    if (!open_box(keys, box, plain))
        return cs_fail(error, CS_E_TOKEN,
                       "the token is altered, or was not made with this daemon's key");
    if (!read_grant((cs_bytes){plain, box.size - BOX_OVERHEAD}, grant, secret))
        return cs_fail(error, CS_E_TOKEN, "the token is from a later version of camsync");
    if (grant->expires_unix_us && unix_us >= grant->expires_unix_us)
        return cs_fail(error, CS_E_TOKEN, "the token expired %" PRId64 " s ago",
                       (unix_us - grant->expires_unix_us) / CS_SECOND);
    return CS_OK;
}

int cs_token_verify(const cs_keys *keys, const char *text, int64_t unix_us, cs_grant *grant,
                    cs_error *error) {
    cs_token token;
    uint8_t secret[CS_KEY_SIZE];
    if (cs_token_parse(text, &token, error) ||
        cs_token_open(keys, (cs_bytes){token.box, token.box_size}, unix_us, grant, secret, error))
        return CS_E_TOKEN;
    if (sodium_memcmp(secret, token.secret, sizeof secret) != 0)
        return cs_fail(error, CS_E_TOKEN, "the token is altered");
    return CS_OK;
}
