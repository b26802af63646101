#include "lib/grid.cl"

// Bit for bit, and never past the end of a row, since `to` may be part of a larger field.
kernel void copy_cells(GRID, OUTPUT(to), FIELD(from))
{
    EACH_VECTOR;
    if (column + LANES <= COLUMNS) {
        store_lanes(LOAD(from), &CELL(to, column, row));
        return;
    }
    for (int at = column; at < COLUMNS; at++) {
        CELL(to, at, row) = VALUE_AT(from, at, row);
    }
}

kernel void clear_words(GRID, global uint *words, uint value)
{
    EACH_ITEM;
    words[item] = value;
}

// A block of voids gives a least value above its greatest.
kernel void block_extremes(GRID, global float2 *blocks, FIELD(samples), int side, int across)
{
    EACH_BLOCK(side, side);
    float least = INFINITY;
    float greatest = -INFINITY;
    for (int y = row; y < min(row + side, ROWS); y++) {
        for (int x = column; x < min(column + side, COLUMNS); x++) {
            float value = VALUE_AT(samples, x, y);
            least = value < least ? value : least;
            greatest = value > greatest ? value : greatest;
        }
    }
    blocks[row / side * across + column / side] = (float2)(least, greatest);
}
