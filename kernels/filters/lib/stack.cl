// A work-item that takes a stack of rows, which share the scalar work of finding each tap.
#include "filters/lib/stack_rows.h"
#include "lib/grid.cl"

#define EACH_STACK EACH_BLOCK(LANES, STACK_ROWS)
#define EACH_LAYER _Pragma("unroll") for (int layer = 0; layer < STACK_ROWS; layer++)
// Layers past the last row read it again, and store nothing.
#define LAYER_ROW min(row + layer, ROWS - 1)
#define STORE_LAYER(name, value)                                                                   \
    do {                                                                                           \
        if (row + layer < ROWS) {                                                                  \
            STORE_AT(name, column, row + layer, value);                                            \
        }                                                                                          \
    } while (0)
