#include "proto/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 48 };

int cs_name_set(char name[CS_NAME_SIZE], const char *text, const char *what, cs_error *error) {
    size_t size = text ? strlen(text) : 0;
    if (size == 0)
        return cs_fail(error, CS_E_INVALID, "the %s name is empty", what);
    if (size >= CS_NAME_SIZE)
        return cs_fail(error, CS_E_INVALID, "the %s name is %zu bytes long; the limit is %d", what,
                       size, CS_NAME_SIZE - 1);
    if (!cs_name_valid(text, size))
        return cs_fail(error, CS_E_INVALID,
                       "the %s name \"%s\" has a control character or is not UTF-8", what, text);
    cs_name_copy(name, text);
    return CS_OK;
}

void cs_name_copy(char name[CS_NAME_SIZE], const char *valid) {
    size_t size = strlen(valid);
    memmove(name, valid, size + 1);
    memset(name + size, 0, CS_NAME_SIZE - size);
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* Lower case, trimmed, with '_' between words. False if it is longer than any word. */
static bool fold(const char *text, char folded[WORD_SIZE]) {
    size_t size = 0;
    for (text = skip_spaces(text); *skip_spaces(text); text++) {
        if (size == WORD_SIZE - 1)
            return false;
        char c = *text;
        folded[size++] = (char)(c >= 'A' && c <= 'Z' ? c + 32 : c == '-' || c == ' ' ? '_' : c);
    }
    folded[size] = '\0';
    return true;
}

bool cs_word_is(const char *text, const char *word) {
    char a[WORD_SIZE], b[WORD_SIZE];
    return fold(text, a) && fold(word, b) && strcmp(a, b) == 0;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits from one word to the other; swapping two neighbours is one. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a), columns = least(strlen(b), WORD_SIZE - 1);
    uint8_t cost[WORD_SIZE][WORD_SIZE];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             (size_t)cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, (size_t)cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    return cost[rows][columns];
}

const char *cs_word_nearest(const char *text, const char *const *words) {
    char folded[WORD_SIZE];
    if (!fold(text, folded))
        return NULL;
    const char *nearest = NULL;
    size_t most = strlen(folded) / 2, best = most + 1;
    for (; *words; words++) {
        size_t distance = edit_distance(folded, *words);
        if (strlen(folded) >= 3 && strstr(*words, folded))
            distance = least(distance, least(most, 2));
        if (distance < best) {
            best = distance;
            nearest = *words;
        }
    }
    return nearest;
}

int cs_word_find(const char *text, const char *const *words, const char *what, cs_error *error) {
    char list[160] = "";
    for (int i = 0; words[i]; i++)
        if (cs_word_is(text, words[i]))
            return i;
    for (size_t i = 0, used = 0; words[i] && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", words[i]);
    return cs_fail(error, CS_E_INVALID, "%s cannot be \"%.40s\"; it is one of: %s", what, text,
                   list);
}

/* strtod takes its decimal point from the locale, which is the game's to set. So it is given the
 * digits with no point, and an exponent that makes up for it. */
bool cs_parse_number(const char *text, double *number) {
    static const char digit[] = "0123456789";
    char plain[400];
    text = skip_spaces(text);
    size_t sign = *text == '-' || *text == '+', whole = strspn(text + sign, digit);
    const char *fraction = text + sign + whole + (text[sign + whole] == '.');
    size_t decimals = strspn(fraction, digit);
    if (whole + decimals == 0 || whole + decimals > sizeof plain - 16)
        return false;
    const char *end = fraction + decimals;
    long exponent = 0;
    if (*end == 'e' || *end == 'E') {
        size_t signed_by = end[1] == '-' || end[1] == '+',
               size = strspn(end + 1 + signed_by, digit);
        if (size == 0 || size > 6)
            return false;
        exponent = strtol(end + 1, NULL, 10);
        end += 1 + signed_by + size;
    }
    memcpy(plain, text, sign + whole);
    memcpy(plain + sign + whole, fraction, decimals);
    snprintf(plain + sign + whole + decimals, 14, "e%d", (int)(exponent - (long)decimals));
    *number = strtod(plain, NULL);
    return !*skip_spaces(end) && isfinite(*number);
}

bool cs_parse_id(const char *text, uint64_t *id) {
    const char *at = text = skip_spaces(text);
    for (*id = 0; *at >= '0' && *at <= '9'; at++) {
        unsigned digit = (unsigned)(*at - '0');
        if (*id > (UINT64_MAX - digit) / 10)
            return false;
        *id = *id * 10 + digit;
    }
    return at != text && !*skip_spaces(at);
}
