#include "lib/wrapping.cl"

enum { ROUND, SQUARE };

kernel void falloff(GRID, POSITIONS, OUTPUT(result), FIELD(input), FIELD(level), FIELD(span),
                    int shape, long4 edges, int2 spared)
{
    EACH_VECTOR;
    floatN half_x = 0.5f * to_metres((longN)(edges.z - edges.x));
    floatN half_y = 0.5f * to_metres((longN)(edges.w - edges.y));
    floatN x = absN(to_metres(POSITION_X - edges.x) - half_x);
    floatN y = absN(to_metres(POSITION_Y - edges.y) - half_y);
    floatN width = maxN(LOAD(span), 1e-6f);
    floatN kept =
        shape == ROUND
            ? smoothN((1.0f - hypotN(x / half_x, y / half_y)) * minN(half_x, half_y) / width)
            : smoothN((half_x - x) / width) * smoothN((half_y - y) / width);
    if (spared.x || spared.y) {
        kept = smoothN((spared.x ? half_y - y : half_x - x) / width);
    }
    STORE(result, mixN(LOAD(level), LOAD(input), kept));
}

// The far copy's share: 0 until the blend begins, and 1 at the far edge. An inward copy takes half
// of the blend at each edge.
INLINE floatN far_share(longN along, long extent, float blend, int is_inward)
{
    floatN place = to_metres(along) / to_metres((longN)extent);
    place = is_inward ? absN(2.0f * place - 1.0f) : place;
    return smoothN((place - (1.0f - blend)) / blend);
}

// Where the far copy has no share it stays in place, so that it needs nothing outside the blend.
INLINE longN copy_coordinate(longN coordinate, long start, long end, float blend, int is_inward,
                             int is_far)
{
    long extent = end - start;
    longN along = within_period(coordinate - start, extent);
    longN far = is_inward ? within_period(along + extent / 2, extent) : along - extent;
    longN has_share = to_longN((far_share(along, extent, blend, is_inward) > 0.0f) & 1);
    return start + along + (is_far ? has_share * (far - along) : (longN)0);
}

kernel void wrapped_positions(GRID, POSITIONS, OUTPUT(moved), long4 edges, float blend,
                              int is_inward, int copy)
{
    EACH_VECTOR;
    store_positions(PASS(moved), column, row,
                    copy_coordinate(POSITION_X, edges.x, edges.z, blend, is_inward, copy & 1),
                    copy_coordinate(POSITION_Y, edges.y, edges.w, blend, is_inward, copy & 2));
}

kernel void blend_copies(GRID, POSITIONS, OUTPUT(result), FIELD(own), FIELD(west), FIELD(south),
                         FIELD(both), long4 edges, float blend, int is_inward)
{
    EACH_VECTOR;
    long2 extent = edges.zw - edges.xy;
    floatN across =
        far_share(within_period(POSITION_X - edges.x, extent.x), extent.x, blend, is_inward);
    floatN up =
        far_share(within_period(POSITION_Y - edges.y, extent.y), extent.y, blend, is_inward);
    STORE(result,
          mixN(mixN(LOAD(own), LOAD(west), across), mixN(LOAD(south), LOAD(both), across), up));
}
