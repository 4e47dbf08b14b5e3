/* Which text is safe to print: UTF-8 with no control characters, line separators or direction
 * overrides. Names and error messages are held to that. */
#ifndef CS_UTF8_H
#define CS_UTF8_H

#include <stdbool.h>
#include <stddef.h>

enum { CS_NAME_SIZE = 64 };

/* 1 to 63 bytes that are safe to print. */
bool cs_name_valid(const char *bytes, size_t size);

/* Replaces with '?' each byte that is not safe to print. */
void cs_text_clean(char *text);

#endif
