#include "proto/mesh.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = 4, MAGIC_SIZE = 8, ITEM_SIZE = 3 * WORD /* of a vertex, or of a triangle */ };
#define FLOAT_EXPONENT UINT32_C(0x7f800000)

static const uint8_t MAGIC[MAGIC_SIZE] = {0x89, 'C', 'A', 'M', 'M', 'S', 'H', '\n'};

bool cs_mesh_has_magic(cs_bytes start) {
    return start.size >= MAGIC_SIZE && memcmp(start.data, MAGIC, MAGIC_SIZE) == 0;
}

bool cs_mesh_is_hash(const char *text) {
    return strspn(text, "0123456789abcdef") == CS_MESH_HASH_DIGITS && !text[CS_MESH_HASH_DIGITS];
}

static uint64_t encoded_size(uint64_t vertex_count, uint64_t triangle_count) {
    return CS_MESH_HEAD + ITEM_SIZE * (vertex_count + triangle_count);
}

static int check_size(uint64_t size, cs_error *error) {
    if (size > CS_MESH_MAX)
        return cs_fail(error, CS_E_LIMIT, "the level takes %" PRIu64 " MiB; the limit is %d MiB",
                       (size >> 20) + 1, CS_MESH_MAX >> 20);
    return size > CS_MESH_HEAD ? CS_OK : cs_fail(error, CS_E_INVALID, "the level has no triangles");
}

/* Checks the word that ends at the checker's offset. */
static int check_word(cs_mesh_checker *checker, cs_error *error) {
    uint32_t word = checker->word;
    if (checker->offset < CS_MESH_HEAD) {
        checker->vertex_count = word;
    } else if (checker->offset == CS_MESH_HEAD) {
        if (!word)
            return cs_fail(error, CS_E_INVALID, "the level has no triangles");
        if (encoded_size(checker->vertex_count, word) != checker->size)
            return cs_fail(error, CS_E_INVALID, "the level's counts do not match its size");
    } else if (checker->offset <= encoded_size(checker->vertex_count, 0)) {
        if ((word & FLOAT_EXPONENT) == FLOAT_EXPONENT)
            return cs_fail(error, CS_E_INVALID, "a vertex of the level is not finite");
    } else if (word >= checker->vertex_count) {
        return cs_fail(error, CS_E_INVALID,
                       "a triangle of the level names vertex %" PRIu32 " of %" PRIu32, word,
                       checker->vertex_count);
    }
    return CS_OK;
}

int cs_mesh_check(cs_mesh_checker *checker, cs_bytes part, cs_error *error) {
    int result = check_size(checker->size, error);
    if (!result && part.size > checker->size - checker->offset)
        return cs_fail(error, CS_E_INVALID, "the level is longer than was announced");
    for (size_t i = 0; i < part.size && !result; i++) {
        if (checker->offset < MAGIC_SIZE && part.data[i] != MAGIC[checker->offset])
            return cs_fail(error, CS_E_INVALID,
                           "this is not a camsync mesh: it lacks the signature");
        checker->word = checker->word >> 8 | (uint32_t)part.data[i] << 24;
        if (++checker->offset % WORD == 0)
            result = check_word(checker, error);
    }
    return result;
}

int cs_mesh_encode(const float *xyz, uint32_t vertex_count, const uint32_t *indices,
                   uint32_t triangle_count, cs_buffer *out, cs_error *error) {
    cs_mesh_checker checker = {.size = encoded_size(vertex_count, triangle_count)};
    size_t start = out->size;
    int result = check_size(checker.size, error);
    if (result)
        return result;
    cs_write_raw(out, MAGIC, MAGIC_SIZE);
    cs_write_fixed(out, vertex_count, WORD);
    cs_write_fixed(out, triangle_count, WORD);
    for (size_t i = 0; i < 3 * (size_t)vertex_count; i++) {
        uint32_t bits;
        memcpy(&bits, &xyz[i], WORD);
        cs_write_fixed(out, bits, WORD);
    }
    for (size_t i = 0; i < 3 * (size_t)triangle_count; i++)
        cs_write_fixed(out, indices[i], WORD);
    if (out->failed)
        return cs_fail_memory(error);
    return cs_mesh_check(&checker, (cs_bytes){out->data + start, out->size - start}, error);
}

int cs_mesh_decode(cs_bytes bytes, cs_mesh *mesh, cs_error *error) {
    *mesh = (cs_mesh){0};
    int result = cs_mesh_check(&(cs_mesh_checker){.size = bytes.size}, bytes, error);
    if (result)
        return result;
    cs_reader reader = cs_reader_on(bytes);
    cs_read_raw(&reader, MAGIC_SIZE);
    mesh->vertex_count = (uint32_t)cs_read_fixed(&reader, WORD);
    mesh->triangle_count = (uint32_t)cs_read_fixed(&reader, WORD);
    mesh->xyz = malloc((size_t)mesh->vertex_count * ITEM_SIZE);
    mesh->indices = malloc((size_t)mesh->triangle_count * ITEM_SIZE);
    if (!mesh->xyz || !mesh->indices)
        return cs_fail_memory(error);
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        uint32_t bits = (uint32_t)cs_read_fixed(&reader, WORD);
        memcpy(&mesh->xyz[i], &bits, WORD);
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        mesh->indices[i] = (uint32_t)cs_read_fixed(&reader, WORD);
    return CS_OK;
}

void cs_mesh_free(cs_mesh *mesh) {
    free(mesh->xyz);
    free(mesh->indices);
    *mesh = (cs_mesh){0};
}
