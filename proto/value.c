#include "proto/params.h"

#include "proto/axes.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_whole(const cs_param *param) {
    return param->type == CS_TYPE_INTEGER || param->type == CS_TYPE_FLAG ||
           param->type == CS_TYPE_CHOICE;
}

static size_t most_items(const cs_param *param) {
    if (param->type == CS_TYPE_GROUP || param->type == CS_TYPE_LIST)
        return CS_GROUP_MAX;
    return param->type == CS_TYPE_VECTOR ? 3 : 1;
}

bool cs_param_allows(const cs_param *param, double steps) {
    return steps >= round(param->min * param->steps) && steps <= round(param->max * param->steps);
}

static int round_number(const cs_param *param, double number, int64_t *steps, cs_error *error) {
    if (!isfinite(number))
        return cs_fail(error, CS_E_INVALID, "%s must be a finite number, not %s", param->name,
                       isnan(number) ? "NaN" : "infinity");
    if (param->type == CS_TYPE_TURN) {
        *steps = cs_wrap_mdeg(llround(fmod(number, 360) * param->steps));
        return CS_OK;
    }
    if (is_whole(param) && number != floor(number))
        return cs_fail(error, CS_E_INVALID, "%s must be a whole number, not %.15g", param->name,
                       number);
    if (!cs_param_allows(param, round(number * param->steps)))
        return cs_fail(error, CS_E_INVALID, "%s %.15g is out of range: %.16g to %.16g", param->name,
                       number, param->min, param->max);
    *steps = llround(number * param->steps);
    return CS_OK;
}

int cs_value_from_numbers(const cs_param *param, const double *numbers, size_t count,
                          cs_value *value, cs_error *error) {
    if (cs_param_holds_ids(param) || param->type == CS_TYPE_NAME)
        return cs_fail(error, CS_E_INVALID, "%s takes %s, not a number", param->name,
                       cs_param_holds_ids(param) ? "player ids" : "a name");
    if (param->type == CS_TYPE_LIST && count > CS_GROUP_MAX)
        return cs_fail(error, CS_E_INVALID, "%s takes at most %d numbers, not %zu", param->name,
                       CS_GROUP_MAX, count);
    if (param->type != CS_TYPE_LIST && count != most_items(param))
        return cs_fail(error, CS_E_INVALID, "%s takes %s, not %zu", param->name,
                       param->type == CS_TYPE_VECTOR ? "three numbers (x,y,z)" : "one number",
                       count);
    value->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        if (round_number(param, numbers[i], &value->steps[i], error))
            return CS_E_INVALID;
    return CS_OK;
}

int cs_value_from_ids(const cs_param *param, const uint64_t *ids, size_t count, cs_value *value,
                      cs_error *error) {
    if (!cs_param_holds_ids(param))
        return cs_fail(error, CS_E_INVALID, "%s does not take player ids", param->name);
    if (count > most_items(param))
        return cs_fail(error, CS_E_INVALID, "%s takes at most %zu player id%s, not %zu",
                       param->name, most_items(param), most_items(param) > 1 ? "s" : "", count);
    value->count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t seen = 0;
        while (seen < value->count && value->ids[seen] != ids[i])
            seen++;
        if (seen == value->count)
            value->ids[value->count++] = ids[i];
    }
    return CS_OK;
}

static int parse_list(int32_t axes, const cs_param *param, const char *text, cs_value *value,
                      cs_error *error) {
    double numbers[CS_GROUP_MAX];
    uint64_t ids[CS_GROUP_MAX];
    size_t count = 0;
    for (const char *at = text;; count++) {
        char item[400] = "";
        size_t size =
            most_items(param) > 1 || cs_param_holds_ids(param) ? strcspn(at, ",") : strlen(at);
        memcpy(item, at, size < sizeof item ? size : 0);
        size_t slot = count % CS_GROUP_MAX; /* too many are refused below, by their count */
        if (cs_param_holds_ids(param) && !cs_parse_id(item, &ids[slot]))
            return cs_fail(
                error, CS_E_INVALID,
                "%s cannot be \"%.40s\": a player id is a whole number from 0 to %" PRIu64,
                param->name, text, UINT64_MAX);
        if (!cs_param_holds_ids(param) && !cs_parse_number(item, &numbers[slot]))
            return cs_fail(error, CS_E_INVALID, "%s must be a finite number, not \"%.40s\"",
                           param->name, item);
        if (!at[size])
            break;
        at += size + 1;
    }
    if (param->type == CS_TYPE_VECTOR && count + 1 == 3)
        cs_axes_point_in(axes, numbers);
    return cs_param_holds_ids(param)
               ? cs_value_from_ids(param, ids, count + 1, value, error)
               : cs_value_from_numbers(param, numbers, count + 1, value, error);
}

int cs_value_from_text(const cs_param *param, const char *text, cs_value *value, cs_error *error) {
    return cs_value_from_text_in(CS_AXES_GLTF, param, text, value, error);
}

int cs_value_from_text_in(int32_t axes, const cs_param *param, const char *text, cs_value *value,
                          cs_error *error) {
    static const char *const flags[] = {"false", "true", "0", "1", "no", "yes", "off", "on", NULL};
    bool nothing = cs_word_is(text, "none") || cs_word_is(text, "");
    if (nothing && cs_param_may_be_empty(param)) {
        cs_value_initial(param, value);
        return CS_OK;
    }
    if (param->type == CS_TYPE_NAME) {
        value->count = (uint32_t)strlen(text);
        return cs_name_set(value->name, text, param->name, error);
    }
    if (param->type != CS_TYPE_CHOICE && param->type != CS_TYPE_FLAG)
        return parse_list(axes, param, text, value, error);
    int index = cs_word_find(text, param->choices ? param->choices : flags, param->name, error);
    if (index < 0)
        return index;
    value->count = 1;
    value->steps[0] = param->choices ? index : index % 2;
    return CS_OK;
}

void cs_value_initial(const cs_param *param, cs_value *value) {
    memset(value, 0, sizeof *value);
    if (cs_param_may_be_empty(param))
        return;
    for (; value->count < most_items(param); value->count++)
        value->steps[value->count] = llround(param->initial * param->steps);
}

bool cs_value_is_initial(const cs_param *param, const cs_value *value) {
    cs_value initial;
    cs_value_initial(param, &initial);
    return cs_value_equal(param, value, &initial);
}

bool cs_value_equal(const cs_param *param, const cs_value *a, const cs_value *b) {
    size_t item = param->type == CS_TYPE_NAME ? 1 : sizeof(int64_t);
    return a->count == b->count && memcmp(a->ids, b->ids, a->count * item) == 0;
}

static bool travels_as_bytes(const cs_param *param) {
    return cs_param_may_be_empty(param) || param->type == CS_TYPE_VECTOR;
}

void cs_value_put(cs_buffer *out, unsigned tag, const cs_param *param, const cs_value *value) {
    if (!travels_as_bytes(param)) {
        cs_write_varint(out, tag << 1);
        cs_write_varint(out, cs_zigzag(value->steps[0]));
        return;
    }
    size_t opened = cs_put_open(out, tag);
    if (param->type == CS_TYPE_NAME)
        cs_write_raw(out, value->name, value->count);
    else
        for (size_t i = 0; i < value->count; i++)
            cs_write_varint(out,
                            cs_param_holds_ids(param) ? value->ids[i] : cs_zigzag(value->steps[i]));
    cs_put_close(out, opened);
}

bool cs_value_get(const cs_field *field, const cs_param *param, cs_value *value) {
    cs_reader reader = cs_reader_on(field->bytes);
    if (field->is_bytes != travels_as_bytes(param))
        return false;
    if (param->type == CS_TYPE_NAME) {
        cs_field_name(&reader, field, value->name);
        value->count = (uint32_t)field->bytes.size;
        return !reader.failed || !value->count;
    }
    uint64_t items[CS_GROUP_MAX] = {field->number};
    size_t count = !field->is_bytes;
    while (cs_read_more(&reader) && count < CS_GROUP_MAX)
        items[count++] = cs_read_varint(&reader);
    if (reader.failed || cs_read_more(&reader))
        return false;
    if (cs_param_holds_ids(param))
        return cs_value_from_ids(param, items, count, value, NULL) == CS_OK;
    if (param->type != CS_TYPE_LIST && count != most_items(param))
        return false;
    for (value->count = 0; value->count < count; value->count++) {
        int64_t steps = cs_unzigzag(items[value->count]);
        if (!cs_param_allows(param, (double)steps))
            return false;
        value->steps[value->count] = param->type == CS_TYPE_TURN ? cs_wrap_mdeg(steps) : steps;
    }
    return true;
}

void cs_rig_get(const cs_rig *rig, const cs_param *param, cs_value *value) {
    const void *field = (const char *)rig + param->offset;
    if (cs_param_holds_ids(param)) {
        const uint64_t *count_then_ids = field;
        value->count = (uint32_t)count_then_ids[0];
        memcpy(value->ids, count_then_ids + 1, value->count * sizeof(uint64_t));
    } else if (param->type == CS_TYPE_NAME) {
        cs_name_copy(value->name, field);
        value->count = (uint32_t)strlen(value->name);
    } else if (param->type == CS_TYPE_LIST) {
        const cs_list *list = field;
        for (value->count = 0; value->count < list->count; value->count++)
            value->steps[value->count] = llround(list->at[value->count] * param->steps);
    } else {
        value->count = 1;
        value->steps[0] = is_whole(param) ? *(const int64_t *)field
                                          : llround(*(const double *)field * param->steps);
    }
}

void cs_rig_set(cs_rig *rig, const cs_param *param, const cs_value *value) {
    void *field = (char *)rig + param->offset;
    if (cs_param_holds_ids(param)) {
        uint64_t *count_then_ids = field;
        count_then_ids[0] = value->count;
        for (size_t i = 0; i < most_items(param); i++)
            count_then_ids[1 + i] = i < value->count ? value->ids[i] : 0;
    } else if (param->type == CS_TYPE_NAME) {
        cs_name_copy(field, value->name);
    } else if (param->type == CS_TYPE_LIST) {
        cs_list *list = field;
        *list = (cs_list){.count = value->count};
        for (size_t i = 0; i < value->count; i++)
            list->at[i] = (double)value->steps[i] / param->steps;
    } else if (is_whole(param)) {
        *(int64_t *)field = value->steps[0];
    } else {
        *(double *)field = (double)value->steps[0] / param->steps;
    }
}

bool cs_rig_equal(const cs_rig *a, const cs_rig *b) {
    /* Its doubles come from integers, so equal ones have equal bytes. */
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}
