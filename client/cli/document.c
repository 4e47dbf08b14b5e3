#include "client/cli/document.h"

json_object *cs_document_add(cs_document *document, json_object *parent, const char *key,
                             json_object *value) {
    if (parent && value &&
        (key ? json_object_object_add(parent, key, value) : json_object_array_add(parent, value)) ==
            0)
        return value;
    json_object_put(value);
    document->failed = true;
    return NULL;
}

const char *cs_document_text(cs_document *document, size_t *size) {
    if (document->failed)
        return NULL;
    const char *text =
        json_object_to_json_string_length(document->root, JSON_C_TO_STRING_NOSLASHESCAPE, size);
    return text && *size && text[*size - 1] == '}' ? text : NULL;
}
