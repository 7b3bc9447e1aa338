/* Whirlpool's eight tables as `ptw` takes them: a cache line for each index. */
#include <hashscalar/ptlu_tables.h>

#include "../whirlpool.h"

#define TABLE_ROW(u, unused)                                                                      \
    {{WHIRLPOOL_ENTRY(u, 0), WHIRLPOOL_ENTRY(u, 1), WHIRLPOOL_ENTRY(u, 2), WHIRLPOOL_ENTRY(u, 3), \
      WHIRLPOOL_ENTRY(u, 4), WHIRLPOOL_ENTRY(u, 5), WHIRLPOOL_ENTRY(u, 6), WHIRLPOOL_ENTRY(u, 7)}}

static const ptlu_row whirlpool_rows[256] = {EVERY_BYTE(TABLE_ROW, 0)};
