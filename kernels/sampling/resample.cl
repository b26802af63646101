#include "sampling/lib/interpolate.cl"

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

// `size` is the source's columns and rows, and `wraps` whether each comes round. If `poles` says
// that the first or last row is at one, a row past it and its mirror image add up to `sums`.
kernel void pad_round(GRID, OUTPUT(padded), FIELD(source), int2 size, int margin, int2 wraps,
                      int2 poles, int2 sums)
{
    EACH_VECTOR;
    int y = row - margin;
    bool is_over = (y < 0 && poles.x) || (y >= size.y && poles.y);
    y = is_over ? (y < 0 ? sums.x : sums.y) - y : wraps.y ? (y + margin * size.y) % size.y : y;
    intN x = column + LANE_INDEX - margin;
    x = wraps.x ? (x + (margin * size.x + (is_over ? size.x / 2 : 0))) % size.x
                : min(max(x, 0), size.x - 1);
    STORE(padded, gather(source, INDEX(source, x, min(max(y, 0), size.y - 1))));
}
