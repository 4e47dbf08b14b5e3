#ifndef CS_CRC_H
#define CS_CRC_H

#include "proto/bytes.h"

/* CRC-32C (Castagnoli), which guards a log's frames against damage, not against forgery. */
uint32_t cs_crc32c(cs_bytes bytes);

#endif
