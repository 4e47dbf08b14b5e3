#include "client/cli/gltf.h"

#include "client/include/camsync.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

/* glTF's numbers for types of component, and for what a buffer view is bound as. */
enum { UNSIGNED_INT = 5125, FLOAT = 5126, NO_TARGET = 0, VERTICES = 34962, INDICES = 34963 };

void cs_gltf_put_floats(cs_buffer *floats, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        cs_write_raw(floats, &(float){(float)values[i]}, sizeof(float));
}

void cs_gltf_put_rotation(cs_buffer *floats, double last[4], const double rotation[4]) {
    double dot = 0;
    for (int i = 0; i < 4; i++)
        dot += last[i] * rotation[i];
    for (int i = 0; i < 4; i++)
        last[i] = dot < 0 ? -rotation[i] : rotation[i];
    cs_gltf_put_floats(floats, last, 4);
}

static float float_at(cs_bytes floats, size_t index) {
    float value;
    memcpy(&value, floats.data + index * sizeof value, sizeof value);
    return value;
}

static json_object *append(cs_document *d, json_object *parent, const char *key, int64_t *index) {
    json_object *list = json_object_object_get(parent, key);
    list = list ? list : cs_add_list(d, parent, key);
    if (index)
        *index = list ? (int64_t)json_object_array_length(list) : 0;
    return cs_add_object(d, list, NULL);
}

json_object *cs_gltf_add(cs_gltf *gltf, const char *list, int64_t *index) {
    return append(&gltf->document, gltf->document.root, list, index);
}

json_object *cs_gltf_add_node(cs_gltf *gltf, json_object *children, const char *name,
                              int64_t *index) {
    int64_t made;
    json_object *node = cs_gltf_add(gltf, "nodes", &made);
    cs_add_text(&gltf->document, node, "name", name);
    cs_add_whole(&gltf->document, children ? children : gltf->roots, NULL, made);
    if (index)
        *index = made;
    return node;
}

/* `data` is floats or 32-bit indices in this machine's byte order; glTF's is little-endian. */
static int64_t add_buffer_view(cs_gltf *gltf, cs_bytes data, int target) {
    cs_document *d = &gltf->document;
    int64_t index;
    json_object *buffer_view = cs_gltf_add(gltf, "bufferViews", &index);
    cs_add_whole(d, buffer_view, "buffer", 0);
    cs_add_whole(d, buffer_view, "byteOffset", (int64_t)gltf->bytes.size);
    cs_add_whole(d, buffer_view, "byteLength", (int64_t)data.size);
    if (target)
        cs_add_whole(d, buffer_view, "target", target);
    for (size_t at = 0; at < data.size; at += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, data.data + at, sizeof bits);
        cs_write_fixed(&gltf->bytes, bits, sizeof bits);
    }
    return index;
}

static json_object *add_accessor(cs_gltf *gltf, cs_bytes data, size_t width, int target,
                                 int64_t *index) {
    static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};
    cs_document *d = &gltf->document;
    json_object *accessor = cs_gltf_add(gltf, "accessors", index);
    cs_add_whole(d, accessor, "bufferView", add_buffer_view(gltf, data, target));
    cs_add_whole(d, accessor, "componentType", target == INDICES ? UNSIGNED_INT : FLOAT);
    cs_add_whole(d, accessor, "count", (int64_t)(data.size / sizeof(float) / width));
    cs_add_text(d, accessor, "type", types[width]);
    return accessor;
}

/* Times and vertices must state their least and greatest values. */
static int64_t add_bounded(cs_gltf *gltf, cs_bytes floats, size_t width, int target) {
    cs_document *d = &gltf->document;
    int64_t index;
    json_object *accessor = add_accessor(gltf, floats, width, target, &index);
    json_object *least = cs_add_list(d, accessor, "min"), *most = cs_add_list(d, accessor, "max");
    for (size_t axis = 0; axis < width; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = axis; i < floats.size / sizeof(float); i += width) {
            low = fminf(low, float_at(floats, i));
            high = fmaxf(high, float_at(floats, i));
        }
        cs_add_number(d, least, NULL, low);
        cs_add_number(d, most, NULL, high);
    }
    return index;
}

void cs_gltf_begin(cs_gltf *gltf, const cs_buffer *times) {
    *gltf = (cs_gltf){.document.root = json_object_new_object()};
    cs_document *d = &gltf->document;
    json_object *asset = cs_add_object(d, d->root, "asset");
    cs_add_text(d, asset, "version", "2.0");
    cs_add_text(d, asset, "generator", "camsync " CAMSYNC_VERSION);
    cs_add_whole(d, d->root, "scene", 0);
    gltf->roots = cs_add_list(d, cs_gltf_add(gltf, "scenes", NULL), "nodes");
    gltf->animation = cs_gltf_add(gltf, "animations", NULL);
    cs_add_text(d, gltf->animation, "name", "camsync");
    gltf->times = add_bounded(gltf, cs_written(times), 1, NO_TARGET);
}

json_object *cs_gltf_add_channel(cs_gltf *gltf, const cs_buffer *keys, size_t width) {
    cs_document *d = &gltf->document;
    int64_t accessor, index;
    add_accessor(gltf, cs_written(keys), width, NO_TARGET, &accessor);
    json_object *sampler = append(d, gltf->animation, "samplers", &index);
    cs_add_whole(d, sampler, "input", gltf->times);
    cs_add_whole(d, sampler, "output", accessor);
    cs_add_text(d, sampler, "interpolation", "LINEAR");
    json_object *channel = append(d, gltf->animation, "channels", NULL);
    cs_add_whole(d, channel, "sampler", index);
    return cs_add_object(d, channel, "target");
}

void cs_gltf_animate(cs_gltf *gltf, json_object *node, int64_t index, const char *path,
                     const cs_buffer *keys) {
    cs_document *d = &gltf->document;
    size_t width = strcmp(path, "rotation") == 0 ? 4 : 3;
    json_object *rest = cs_add_list(d, node, path),
                *target = cs_gltf_add_channel(gltf, keys, width);
    for (size_t i = 0; i < width; i++)
        cs_add_number(d, rest, NULL, float_at(cs_written(keys), i));
    cs_add_text(d, target, "path", path);
    cs_add_whole(d, target, "node", index);
}

static int64_t add_material(cs_gltf *gltf, const double colour[3]) {
    cs_document *d = &gltf->document;
    int64_t index;
    json_object *surface =
        cs_add_object(d, cs_gltf_add(gltf, "materials", &index), "pbrMetallicRoughness");
    json_object *factor = cs_add_list(d, surface, "baseColorFactor");
    for (int i = 0; i < 4; i++)
        cs_add_number(d, factor, NULL, i < 3 ? colour[i] : 1);
    cs_add_whole(d, surface, "metallicFactor", 0);
    return index;
}

int64_t cs_gltf_add_mesh(cs_gltf *gltf, cs_bytes xyz, cs_bytes indices, const double colour[3]) {
    cs_document *d = &gltf->document;
    int64_t mesh, corners;
    json_object *primitive = append(d, cs_gltf_add(gltf, "meshes", &mesh), "primitives", NULL);
    cs_add_whole(d, cs_add_object(d, primitive, "attributes"), "POSITION",
                 add_bounded(gltf, xyz, 3, VERTICES));
    add_accessor(gltf, indices, 1, INDICES, &corners);
    cs_add_whole(d, primitive, "indices", corners);
    cs_add_whole(d, primitive, "material", add_material(gltf, colour));
    return mesh;
}

static void add_buffer(cs_gltf *gltf) {
    static const char scheme[] = "data:application/octet-stream;base64,";
    const cs_buffer *bytes = &gltf->bytes;
    size_t size = sodium_base64_encoded_len(bytes->size, sodium_base64_VARIANT_ORIGINAL);
    char *uri = bytes->failed ? NULL : malloc(sizeof scheme + size);
    if (!uri) {
        gltf->document.failed = true;
        return;
    }
    sodium_bin2base64(stpcpy(uri, scheme), size, bytes->data, bytes->size,
                      sodium_base64_VARIANT_ORIGINAL);
    json_object *buffer = cs_gltf_add(gltf, "buffers", NULL);
    cs_add_whole(&gltf->document, buffer, "byteLength", (int64_t)bytes->size);
    cs_add_text(&gltf->document, buffer, "uri", uri);
    free(uri);
}

int cs_gltf_end(cs_gltf *gltf) {
    cs_buffer out = {0};
    size_t size = 0;
    add_buffer(gltf);
    cs_buffer_free(&gltf->bytes);
    const char *text = cs_document_text(&gltf->document, &size);
    if (text) {
        cs_write_raw(&out, text, size);
        cs_write_raw(&out, "\n", 1);
    }
    json_object_put(gltf->document.root);
    int status = text ? cs_print(&out) : cs_complain_memory();
    cs_buffer_free(&out);
    return status;
}
