/* Names, and the words and numbers that people type. Nothing here depends on the locale. */
#ifndef CS_TEXT_H
#define CS_TEXT_H

#include "proto/error.h"
#include "proto/utf8.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Checks `text` and copies it. `what` is for the error: "camera", "room". */
int cs_name_set(char name[CS_NAME_SIZE], const char *text, const char *what, cs_error *error);

/* Copies a name that is known to be valid, or empty. */
void cs_name_copy(char name[CS_NAME_SIZE], const char *valid);

/* Compares with a lower-case `word`, ignoring case and outer spaces; '-' and ' ' match '_'. */
bool cs_word_is(const char *text, const char *word);

/* The index of `text` in the NULL-ended `words`, or an error that suggests or lists them. */
int cs_word_find(const char *text, const char *const *words, const char *what, cs_error *error);

/* The word that `text` most likely meant, or NULL if none is near. */
const char *cs_word_nearest(const char *text, const char *const *words);

/* A finite decimal number, with optional spaces around it. */
bool cs_parse_number(const char *text, double *number);
bool cs_parse_id(const char *text, uint64_t *id);

#endif
