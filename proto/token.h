/* Keys, and the tokens that they make. */
#ifndef CS_TOKEN_H
#define CS_TOKEN_H

#include "proto/bytes.h"
#include "proto/choices.h"

enum {
    CS_KEY_SIZE = 32,
    CS_KEYS_MAX = 16,
    CS_KEY_TEXT = 64,   /* room for a key as text, with its NUL */
    CS_TOKEN_BOX = 256, /* the most bytes in a token's box */
    CS_TOKEN_TEXT = 400 /* room for a token as text, with its NUL */
};

/* The first key makes tokens; any of them opens one. */
typedef struct cs_keys {
    uint32_t count;
    uint8_t key[CS_KEYS_MAX][CS_KEY_SIZE];
} cs_keys;

/* What its bearer may do. */
typedef struct cs_grant {
    char room[CS_NAME_SIZE]; /* empty: every room */
    char name[CS_NAME_SIZE]; /* may be empty */
    cs_role role;
    int64_t expires_unix_us; /* 0: never */
    int64_t min_delay_us;
    bool feed; /* a viewer may read the feed and the level, as the other roles always may */
} cs_grant;

static inline bool cs_grant_reads_feed(const cs_grant *grant) {
    return grant->feed || grant->role != CS_ROLE_VIEWER;
}

/* The box, which only a key opens, is sent to the daemon. The secret, also inside it, never is. */
typedef struct cs_token {
    uint8_t box[CS_TOKEN_BOX];
    size_t box_size;
    uint8_t secret[CS_KEY_SIZE];
} cs_token;

int cs_key_generate(char text[CS_KEY_TEXT], cs_error *error);
/* A key file: one key a line, with blank lines and # comments. Errors never quote it. */
int cs_keys_parse(cs_bytes text, cs_keys *keys, cs_error *error);
/* For text that may be a key given by mistake, and must then not be quoted. */
bool cs_is_key(const char *text);

int cs_token_make(const cs_keys *keys, const cs_grant *grant, char text[CS_TOKEN_TEXT],
                  cs_error *error);
int cs_token_parse(const char *text, cs_token *token, cs_error *error);
/* Checks the box and its expiry. */
int cs_token_open(const cs_keys *keys, cs_bytes box, int64_t unix_us, cs_grant *grant,
                  uint8_t secret[CS_KEY_SIZE], cs_error *error);
/* The same for a whole token, as HTTP and WebSocket carry it: the secret must match too. */
int cs_token_verify(const cs_keys *keys, const char *text, int64_t unix_us, cs_grant *grant,
                    cs_error *error);

#endif
