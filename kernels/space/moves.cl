#include "lib/wrapping.cl"

// `anchors` holds a point of the result, and then the point of the input that lands there.
kernel void transform_positions(GRID, POSITIONS, OUTPUT(moved), long4 matrix, long4 anchors)
{
    EACH_VECTOR;
    longN x = POSITION_X - anchors.x;
    longN y = POSITION_Y - anchors.y;
    store_positions(PASS(moved), column, row,
                    anchors.z + scale_coordinate(x, matrix.x) + scale_coordinate(y, matrix.y),
                    anchors.w + scale_coordinate(x, matrix.z) + scale_coordinate(y, matrix.w));
}

INLINE longN within_tile(longN coordinate, long center, long size, int mirror)
{
    long start = center - size / 2;
    longN along = within_period(coordinate - start, mirror ? 2 * size : size);
    return start + (along > size ? 2 * size - along : along);
}

kernel void grid_positions(GRID, POSITIONS, OUTPUT(moved), long2 center, long2 size, int mirror)
{
    EACH_VECTOR;
    store_positions(PASS(moved), column, row, within_tile(POSITION_X, center.x, size.x, mirror),
                    within_tile(POSITION_Y, center.y, size.y, mirror));
}

kernel void wedge_positions(GRID, POSITIONS, OUTPUT(moved), long2 center, int count, int mirror)
{
    EACH_VECTOR;
    floatN x = to_metres(POSITION_X - center.x);
    floatN y = to_metres(POSITION_Y - center.y);
    floatN wedges = atan2N(x, y) * ((float)count / (2.0f * PI));
    floatN whole = nearestN(wedges);
    intN is_mirrored = (to_intN(whole) & mirror) != 0;
    floatN turns = (is_mirrored ? whole - wedges : wedges - whole) / (float)count;
    store_positions(PASS(moved), column, row,
                    center.x + from_metres(hypotN(x, y) * sin_turns(turns)),
                    center.y + from_metres(hypotN(x, y) * cos_turns(turns)));
}
