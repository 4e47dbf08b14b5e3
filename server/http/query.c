#include "server/http/query.h"

#include "server/filename.h"

#include <stdio.h>
#include <string.h>

typedef struct pair {
    char key[CS_NAME_SIZE];
    char value[4 * CS_NAME_SIZE]; /* still percent-encoded; cut short, it is too long for a name */
} pair;

static bool next_pair(const char **query, pair *found) {
    const char *at = *query + strspn(*query, "&");
    size_t size = strcspn(at, "&"), key_size = strcspn(at, "=&");
    size_t skipped = key_size + (key_size < size);
    snprintf(found->key, sizeof found->key, "%.*s", (int)key_size, at);
    snprintf(found->value, sizeof found->value, "%.*s", (int)(size - skipped), at + skipped);
    for (char *plus = found->value; (plus = strchr(plus, '+'));)
        *plus = ' ';
    *query = at + size;
    return size > 0;
}

int cs_query_text(const char *query, const char *key, char value[CS_NAME_SIZE], cs_error *error) {
    for (pair each; next_pair(&query, &each);) {
        if (!cs_word_is(each.key, key))
            continue;
        if (cs_name_unescape(each.value, strlen(each.value), value))
            return 1;
        return cs_fail(
            error, CS_E_INVALID,
            "?%s= takes 1 to 63 bytes of UTF-8 with no control character, percent-encoded", key);
    }
    return 0;
}

int cs_query_number(const char *query, const char *key, double *number, cs_error *error) {
    char text[CS_NAME_SIZE];
    int found = cs_query_text(query, key, text, error);
    if (found > 0 && !cs_parse_number(text, number))
        return cs_fail(error, CS_E_INVALID, "?%s= takes a number, not \"%s\"", key, text);
    return found < 0 ? found : CS_OK;
}

int cs_query_check(const char *query, const char *const *keys, cs_error *error) {
    for (pair each; next_pair(&query, &each);)
        if (cs_word_find(each.key, keys, "a key of the query", error) < 0)
            return CS_E_INVALID;
    return CS_OK;
}
