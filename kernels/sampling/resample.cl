#include "lib/maths.cl"
#include "lib/position.cl"
#include "sampling/lib/interpolation.h"

// Splits a distance from the source's first sample into whole steps and a fraction. Both are
// exact, so they do not depend on which sample is the first. `divider` holds the step, the shift
// that leaves it 31 bits, 2^61 over that, and the last index.
INLINE intN split(longN distance, long4 divider, floatN *fraction)
{
    long step = divider.x;
    longN shifted = divider.y >= 0 ? distance >> divider.y : distance << -divider.y;
    longN whole = scale_coordinate(shifted, divider.z) >> 29;
    longN rest = distance - whole * step;
    for (int correction = 0; correction < 2; correction++) {
        longN by = rest < 0 ? (longN)-1 : rest >= step ? (longN)1 : (longN)0;
        whole += by;
        rest -= rest < 0 ? (longN)-step : rest >= step ? (longN)step : (longN)0;
    }
    *fraction = to_metres(rest) / to_metres((longN)step);
    return to_intN(whole);
}

INLINE floatN catmull_rom(floatN a, floatN b, floatN c, floatN d, floatN t)
{
    floatN before = a - b;
    floatN next = c - b;
    floatN after = d - b;
    floatN cubic = fma(next, (floatN)-3.0f, after - before);
    floatN square = fma(next, (floatN)4.0f, fma(before, (floatN)2.0f, -after));
    return fma(0.5f * t, fma(fma(cubic, t, square), t, next - before), b);
}

// A void neighbour takes the nearest sample's value, so that voids grow no moat.
INLINE floatN tap(global const float *source, intN index, floatN nearest)
{
    floatN value = gather(source, index);
    return is_void(value) ? nearest : value;
}

INLINE intN split_x(longN x, long4 edges, long4 across, floatN *fraction)
{
    return split(clamp_coordinate(x, edges.x, edges.z) - edges.x, across, fraction);
}

INLINE intN split_y(longN y, long4 edges, long4 down, floatN *fraction)
{
    return split(edges.w - clamp_coordinate(y, edges.y, edges.w), down, fraction);
}

INLINE floatN interpolate(FIELD(source), intN x, intN y, floatN tx, floatN ty, int2 last,
                          int method)
{
    intN xs[4];
    intN ys[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        xs[i] = min(max(x + (i - 1), 0), last.x);
        ys[i] = INDEX(source, 0, min(max(y + (i - 1), 0), last.y));
    }
    floatN nearest = gather(source, (tx < 0.5f ? xs[1] : xs[2]) + (ty < 0.5f ? ys[1] : ys[2]));
    floatN value = nearest;
    if (method == OP_LINEAR) {
        floatN rows[2];
#pragma unroll
        for (int i = 0; i < 2; i++) {
            floatN west = tap(source, ys[i + 1] + xs[1], nearest);
            rows[i] = fma(tx, tap(source, ys[i + 1] + xs[2], nearest) - west, west);
        }
        value = fma(ty, rows[1] - rows[0], rows[0]);
    } else if (method == OP_CUBIC) {
        floatN rows[4];
        for (int i = 0; i < 4; i++) {
            rows[i] = catmull_rom(
                tap(source, ys[i] + xs[0], nearest), tap(source, ys[i] + xs[1], nearest),
                tap(source, ys[i] + xs[2], nearest), tap(source, ys[i] + xs[3], nearest), tx);
        }
        value = catmull_rom(rows[0], rows[1], rows[2], rows[3], ty);
    }
    return (is_void(nearest) | ((tx == 0.0f) & (ty == 0.0f))) ? nearest : value;
}

kernel void resample(GRID, POSITIONS, OUTPUT(result), FIELD(source), long4 edges, long4 across,
                     long4 down, int method)
{
    EACH_VECTOR;
    floatN tx;
    floatN ty;
    intN x = split_x(POSITION_X, edges, across, &tx);
    intN y = split_y(POSITION_Y, edges, down, &ty);
    STORE(result, interpolate(PASS(source), x, y, tx, ty, (int2)(across.w, down.w), method));
}

#if LANES > 1

typedef struct {
    floatN value, nearest;
} along_row;

// With no regard for voids, which spread.
INLINE along_row interpolate_row(FIELD(source), intN x, int y, floatN tx, int2 last, int method)
{
    global const float *line = &CELL(source, 0, min(max(y, 0), last.y));
    floatN west = gather(line, min(x, last.x)), east = gather(line, min(x + 1, last.x));
    along_row found = {fma(tx, east - west, west), tx < 0.5f ? west : east};
    if (method == OP_CUBIC) {
        found.value = catmull_rom(gather(line, max(x - 1, 0)), west, east,
                                  gather(line, min(x + 2, last.x)), tx);
    }
    return found;
}

// The same bits as `resample`, on a window only. Gathering is slow on a CPU, so a work-item takes a
// square of samples, whose rows share the rows of the source that lie around them.
kernel void resample_squares(GRID, POSITIONS, OUTPUT(result), FIELD(source), long4 edges,
                             long4 across, long4 down, int method)
{
    EACH_BLOCK(LANES, LANES);
    int2 last = (int2)(across.w, down.w);
    floatN tx;
    floatN ty;
    intN x = split_x(POSITION_X, edges, across, &tx);
    int ys[LANES];
    float tys[LANES];
    store_lanes(split_y(POSITION_Y - to_longN(LANE_INDEX) * window.w, edges, down, &ty), ys);
    store_lanes(ty, tys);
    // Source row y is at (y & 3), and those before `next` are there.
    along_row kept[4];
    int next = -1;
    for (int i = 0; i < LANES && row + i < ROWS; i++) {
        int y = ys[i], wider = method == OP_CUBIC;
        for (next = max(next, y - wider); next <= y + 1 + wider; next++) {
            kept[next & 3] = interpolate_row(PASS(source), x, next, tx, last, method);
        }
        ty = tys[i];
        floatN nearest = kept[(tys[i] < 0.5f ? y : y + 1) & 3].nearest;
        floatN north = kept[y & 3].value, south = kept[(y + 1) & 3].value;
        floatN value = method == OP_CUBIC    ? catmull_rom(kept[(y - 1) & 3].value, north, south,
                                                           kept[(y + 2) & 3].value, ty)
                       : method == OP_LINEAR ? fma(ty, south - north, north)
                                             : nearest;
        value = (is_void(nearest) | ((tx == 0.0f) & (ty == 0.0f))) ? nearest : value;
        if (any_lane(is_void(value) & !is_void(nearest))) {
            value = interpolate(PASS(source), x, (intN)y, tx, ty, last, method);
        }
        STORE_AT(result, column, row + i, value);
    }
}

#endif

kernel void extend_edges(GRID, OUTPUT(result), FIELD(source), int2 shift, int2 last)
{
    EACH_VECTOR;
    int x = column + shift.x;
    int y = min(max(row + shift.y, 0), last.y);
    if (!PITCH(source) || (x >= 0 && x + LANES - 1 <= last.x)) {
        STORE(result, LOAD_AT(source, x, y));
    } else {
        STORE(result, gather(source, INDEX(source, min(max(x + LANE_INDEX, 0), last.x), y)));
    }
}

// Exactly the input where nothing changed, and exactly `changed` on the solved lattice.
kernel void add_change(GRID, OUTPUT(result), FIELD(input), FIELD(original), FIELD(changed))
{
    EACH_VECTOR;
    floatN here = LOAD(input);
    floatN before = LOAD(original);
    floatN after = LOAD(changed);
    floatN value = ((after == before) | is_void(before)) ? here : after + (here - before);
    STORE(result, (is_void(here) & is_void(before)) ? after : value);
}

kernel void zero_outside(GRID, POSITIONS, OUTPUT(result), FIELD(samples), long4 edges)
{
    EACH_VECTOR;
    longN x = POSITION_X;
    longN y = POSITION_Y;
    // A step is rounded, which can put a vertex on the edge a millimetre outside it.
    const long slack = 1L << 22;
    longN inside = (x >= edges.x - slack) & (y >= edges.y - slack) & (x <= edges.z + slack) &
                   (y <= edges.w + slack);
    STORE(result, to_intN(inside) != 0 ? LOAD(samples) : (floatN)0.0f);
}
