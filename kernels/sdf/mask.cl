// A sample's gap is the number of rows to the nearest sample of the other side in its column,
// negative inside. The result holds gaps, as integers, until the last kernel makes them distances.
#include "lib/grid.cl"
#include "lib/maths.cl"
#include "sdf/lib/parabola.h"

#define NO_EDGE (1 << 30)

// `gap` once the sample above or below it is taken into account.
INLINE intN shortened(intN gap, intN neighbour)
{
    intN offered = (gap ^ neighbour) < 0 ? (intN)1 : max(neighbour, -neighbour) + 1;
    return gap < 0 ? max(gap, -offered) : min(gap, offered);
}

// Each of these two takes the rows from band.x up to band.y.
kernel void gaps_from_north(GRID, OUTPUT(gaps), FIELD(input), float threshold, int2 band)
{
    EACH_VECTOR;
    intN gap = band.x ? as_intN(LOAD_AT(gaps, column, band.x - 1)) : (intN)0;
    for (int y = band.x; y < band.y; y++) {
        intN alone = LOAD_AT(input, column, y) > threshold ? (intN)-NO_EDGE : (intN)NO_EDGE;
        gap = y ? shortened(alone, gap) : alone;
        store_samples(as_floatN(gap), &CELL(gaps, column, y));
    }
}

kernel void gaps_from_south(GRID, OUTPUT(gaps), int2 band)
{
    EACH_VECTOR;
    intN gap = as_intN(LOAD_AT(gaps, column, band.y));
    for (int y = band.y - 1; y >= band.x; y--) {
        gap = shortened(as_intN(LOAD_AT(gaps, column, y)), gap);
        store_samples(as_floatN(gap), &CELL(gaps, column, y));
    }
}

// The parabolas that are lowest somewhere, from west to east. The last stays out of memory.
typedef struct {
    global parabola *earlier;
    int count;
    parabola last;
} envelope;

INLINE void add_parabola(envelope *lowest, int column, float gap, float squared_aspect)
{
    parabola next = {column, gap, -1.0f, 0.0f};
    while (lowest->count > 0) {
        parabola last = lowest->last;
        float apart = (float)(column - last.column);
        float lift = (gap - last.gap) * (gap + last.gap) * squared_aspect;
        next.rise = fma(-apart, apart, lift);
        next.stride = apart + apart;
        if (lowest->count == 1 || fma(apart, apart, lift) * last.stride > last.rise * next.stride) {
            lowest->earlier[lowest->count - 1] = last;
            break;
        }
        lowest->last = lowest->earlier[--lowest->count - 1];
    }
    lowest->last = next;
    lowest->count++;
}

// A run's samples are on one side and those next to it on the other, so nothing farther along the
// row can be nearer. This finds where the run ends, too.
INLINE int2 scan_run(envelope *lowest, global const int *gaps, int first, int columns,
                     float squared_aspect)
{
    int2 run = (int2)(first, first);
    while (run.y < columns && (gaps[run.y] ^ gaps[first]) >= 0) {
        run.y++;
    }
    if (first > 0) {
        add_parabola(lowest, first - 1, 0.0f, squared_aspect);
    }
    bool is_bounded = first > 0 && run.y < columns;
    for (int x = first; x < run.y; x++) {
        // What lies outside the circle through both ends of the run is never nearer than they are.
        float gap = (float)gaps[x], circle = (float)(x - first + 1) * (float)(run.y - x);
        if (fabs(gap) < NO_EDGE && (!is_bounded || gap * gap * squared_aspect < circle)) {
            add_parabola(lowest, x, gap, squared_aspect);
        }
    }
    if (run.y < columns) {
        add_parabola(lowest, run.y, 0.0f, squared_aspect);
    }
    return run;
}

// `cell` holds the spacings, the square of their ratio, and the distance to no edge at all.
kernel void distances_along_rows(GRID, OUTPUT(result), FIELD(input), global parabola *room,
                                 float4 cell)
{
    if (get_global_id(0) > 0) {
        return;
    }
    EACH_CELL;
    global int *line = (global int *)&CELL(result, 0, row);
    float half_cell = 0.5f * (cell.x < cell.y ? cell.x : cell.y);
    for (int2 run = (int2)(0, 0); run.y < COLUMNS;) {
        envelope lowest = {room + (long)row * COLUMNS, 0, {0, 0.0f, -1.0f, 0.0f}};
        float sign = line[run.y] < 0 ? -1.0f : 1.0f;
        run = scan_run(&lowest, line, run.y, COLUMNS, cell.z);
        for (int x = run.y - 1; x >= run.x; x--) {
            while ((float)(x - lowest.last.column) * lowest.last.stride < lowest.last.rise) {
                lowest.last = lowest.earlier[--lowest.count - 1];
            }
            float across = (float)(x - lowest.last.column) * cell.x,
                  down = lowest.last.gap * cell.y;
            float size = lowest.count ? sqrt(fma(across, across, down * down)) - half_cell : cell.w;
            float value = VALUE_AT(input, x, row);
            line[x] = as_int(value != value ? NO_DATA : sign * size);
        }
    }
}
