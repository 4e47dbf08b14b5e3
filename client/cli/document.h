/* Builds JSON with json-c. Running out of memory is sticky, and shows when the text is asked for.
 */
#ifndef CS_DOCUMENT_H
#define CS_DOCUMENT_H

#include <json-c/json_object.h>
#include <stdbool.h>

/* Starts as {json_object_new_object()}; json_object_put(root) frees it. */
typedef struct cs_document {
    json_object *root;
    bool failed;
} cs_document;

/* Gives `value` to an object, or with a NULL `key` to the end of a list, and returns it. Either
 * of the two may be NULL after a failure. */
json_object *cs_document_add(cs_document *document, json_object *parent, const char *key,
                             json_object *value);

#define cs_add_object(d, parent, key) cs_document_add(d, parent, key, json_object_new_object())
#define cs_add_list(d, parent, key) cs_document_add(d, parent, key, json_object_new_array())
#define cs_add_text(d, parent, key, v) cs_document_add(d, parent, key, json_object_new_string(v))
#define cs_add_whole(d, parent, key, v) cs_document_add(d, parent, key, json_object_new_int64(v))
#define cs_add_number(d, parent, key, v) cs_document_add(d, parent, key, json_object_new_double(v))

/* On one line, and owned by the root; NULL when out of memory. */
const char *cs_document_text(cs_document *document, size_t *size);

#endif
