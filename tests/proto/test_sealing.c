#include "proto/channel.h"
#include "tests/support/check.h"

#include <stdio.h>

static cs_error error;
static const cs_grant GRANT = {"final", "Ada", CS_ROLE_OPERATOR, 5000 * CS_SECOND, 0, false};

static cs_bytes text_bytes(const char *text) {
    return (cs_bytes){(const uint8_t *)text, strlen(text)};
}

static cs_keys new_keys(char text[CS_KEY_TEXT]) {
    cs_keys keys;
    require(!cs_key_generate(text, NULL) && !cs_keys_parse(text_bytes(text), &keys, NULL));
    return keys;
}

TEST(a_token_opens_to_its_grant_until_it_expires) {
    char key[CS_KEY_TEXT], token[CS_TOKEN_TEXT];
    cs_keys keys = new_keys(key);
    cs_grant grant;
    require(!cs_token_make(&keys, &GRANT, token, NULL));
    require(!cs_token_verify(&keys, token, 4999 * CS_SECOND, &grant, &error));
    assert_string_equal(grant.room, "final");
    assert_string_equal(grant.name, "Ada");
    assert_int_equal(grant.role, CS_ROLE_OPERATOR);
    assert_int_equal(cs_token_verify(&keys, token, 5007 * CS_SECOND, &grant, &error), CS_E_TOKEN);
    assert_contains(error.text, "expired 7 s ago");
}

TEST(the_longest_grant_fits_a_token) {
    char key[CS_KEY_TEXT], token[CS_TOKEN_TEXT];
    cs_keys keys = new_keys(key);
    cs_grant longest = {.expires_unix_us = INT64_MAX / 2, .min_delay_us = CS_DELAY_MAX}, grant;
    memset(longest.room, 'r', CS_NAME_SIZE - 1);
    memset(longest.name, 'n', CS_NAME_SIZE - 1);
    require(!cs_token_make(&keys, &longest, token, NULL));
    require(!cs_token_verify(&keys, token, 0, &grant, &error));
    assert_true(grant.min_delay_us == CS_DELAY_MAX);
}

TEST(a_token_with_any_character_changed_is_refused) {
    char key[CS_KEY_TEXT], token[CS_TOKEN_TEXT];
    cs_keys keys = new_keys(key);
    cs_grant grant;
    require(!cs_token_make(&keys, &GRANT, token, NULL));
    for (char *at = token; *at; at++) {
        char was = *at;
        *at = was == 'A' ? 'Q' : 'A';
        assert_int_equal(cs_token_verify(&keys, token, 0, &grant, &error), CS_E_TOKEN);
        assert_contains(error.text, "altered");
        *at = was;
    }
}

TEST(any_key_of_a_file_as_people_save_it_opens_a_token) {
    char old[CS_KEY_TEXT], fresh[CS_KEY_TEXT], file[300], token[CS_TOKEN_TEXT];
    cs_keys old_keys = new_keys(old), fresh_keys = new_keys(fresh), both;
    cs_grant grant;
    require(!cs_token_make(&old_keys, &GRANT, token, NULL));
    snprintf(file, sizeof file, "\xef\xbb\xbf# keys\r\n\r\n  %s  # new\r\n%s", fresh, old);
    require(!cs_keys_parse(text_bytes(file), &both, &error));
    assert_int_equal(cs_token_verify(&both, token, 0, &grant, &error), CS_OK);
    assert_int_equal(cs_token_verify(&fresh_keys, token, 0, &grant, &error), CS_E_TOKEN);
    file[strlen(file) - 1] = '\0';
    assert_int_equal(cs_keys_parse(text_bytes(file), &both, &error), CS_E_INVALID);
    assert_string_equal(error.text, "line 4 is not a key from `camsync keygen`");
}

typedef struct {
    cs_channel sender, receiver;
    uint8_t buffers[2][128];
} pair;

static pair sealed_pair(const char *challenge) {
    static const uint8_t secret[CS_KEY_SIZE] = {1};
    pair p = {.sender.sealed = true, .receiver.sealed = true};
    cs_seal_derive(secret, text_bytes("hello"), text_bytes(challenge), p.sender.send_key,
                   p.sender.receive_key);
    memcpy(p.receiver.receive_key, p.sender.send_key, CS_KEY_SIZE);
    return p;
}

typedef struct {
    uint8_t bytes[64];
    size_t size;
} datagram;

static datagram send_one(pair *p) {
    datagram sent;
    cs_buffer scratch = cs_buffer_on(p->buffers[0], 128), wire = cs_buffer_on(sent.bytes, 64);
    require(cs_channel_wrap(&p->sender, CS_LANE_FAST, &(cs_message){.type = CS_ACK, .rev = 9},
                            &scratch, &wire));
    sent.size = wire.size;
    return sent;
}

static bool opens(cs_channel *channel, datagram sent) {
    uint8_t buffer[128];
    cs_buffer scratch = cs_buffer_on(buffer, sizeof buffer);
    cs_message message;
    return cs_channel_unwrap(channel, CS_LANE_FAST, (cs_bytes){sent.bytes, sent.size}, &scratch,
                             &message) &&
           message.rev == 9;
}

TEST(a_sealed_message_opens_once_unaltered_and_only_on_its_own_connection_and_way) {
    pair p = sealed_pair("one"), other = sealed_pair("two");
    datagram sent = send_one(&p);
    for (size_t bit = 0; bit < sent.size * 8; bit++) {
        datagram altered = sent;
        altered.bytes[bit / 8] ^= 1 << bit % 8;
        assert_false(opens(&p.receiver, altered));
    }
    assert_false(opens(&other.receiver, sent));
    assert_false(opens(&p.sender, sent));
    assert_true(opens(&p.receiver, sent));
    assert_false(opens(&p.receiver, sent));
}

TEST(a_gap_is_loss_until_it_is_filled_or_256_datagrams_old) {
    pair p = sealed_pair("one");
    datagram late = send_one(&p), lost = send_one(&p);
    assert_true(opens(&p.receiver, send_one(&p)) && opens(&p.receiver, send_one(&p)));
    assert_near(cs_channel_loss(&p.receiver), 0.5, 0);
    assert_true(opens(&p.receiver, late));
    assert_near(cs_channel_loss(&p.receiver), 0.25, 0);
    for (int i = 0; i < 70000; i++)
        require(opens(&p.receiver, send_one(&p)) && !opens(&p.receiver, late));
    assert_near(cs_channel_loss(&p.receiver), 0, 0);
    assert_false(opens(&p.receiver, lost));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_token_opens_to_its_grant_until_it_expires),
        cmocka_unit_test(the_longest_grant_fits_a_token),
        cmocka_unit_test(a_token_with_any_character_changed_is_refused),
        cmocka_unit_test(any_key_of_a_file_as_people_save_it_opens_a_token),
        cmocka_unit_test(
            a_sealed_message_opens_once_unaltered_and_only_on_its_own_connection_and_way),
        cmocka_unit_test(a_gap_is_loss_until_it_is_filled_or_256_datagrams_old),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
