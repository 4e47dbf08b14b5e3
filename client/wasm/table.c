/* The parameter table and the names of choices, for the console's controls. */
#include "client/wasm/glue.h"

int32_t cs_wasm_param_at(uint32_t index, cs_wasm_param *info) {
    static const uint8_t order[] = {
#define CS_EASED(id, ...) (id),
#define CS_RIG CS_EASED
#include "proto/params.def"
#undef CS_EASED
#undef CS_RIG
    };
    if (index >= sizeof order)
        return CS_E_NOT_FOUND;
    const cs_param *row = cs_param_by_id(order[index]);
    *info = (cs_wasm_param){row->id,   row->type,    row->eased,     row->name,
                            row->unit, row->group,   row->help,      row->min,
                            row->max,  row->initial, row->fader_min, row->fader_max};
    return CS_OK;
}

static const char *name_at(const char *const *names, uint32_t index) {
    for (; names && *names; names++)
        if (index-- == 0)
            return *names;
    return "";
}

const char *cs_wasm_choice(int32_t param, uint32_t index) {
    const cs_param *row = cs_param_by_id((uint64_t)param);
    return name_at(row ? row->choices : NULL, index);
}

const char *cs_wasm_ease(uint32_t index) {
    return name_at(cs_ease_names, index);
}

const char *cs_wasm_role(uint32_t index) {
    return name_at(cs_role_names, index);
}
