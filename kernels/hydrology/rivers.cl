// Widens lines of river cells into channels. Jump flooding finds each cell's nearest bank; it may
// settle for one that is nearly nearest, but always for the same one.
#define SCALAR_PROGRAM
#include "hydrology/lib/cells.cl"

#define NO_RIVER (-1)

kernel void mark_sea_floor(GRID, OUTPUT(outlets), FIELD(input), float sea)
{
    EACH_CELL;
    STORE(outlets, LOAD(input) <= sea ? 1.0f : 0.0f);
}

// `size` is a river's width over that at its source, and 0 off the rivers.
kernel void start_rivers(GRID, INTEGERS(nearest), OUTPUT(size), FIELD(cells), FIELD(input),
                         float least_cells)
{
    EACH_CELL;
    bool is_river = LOAD(cells) >= least_cells && !is_void(LOAD(input));
    CELL(nearest, column, row) = is_river ? INDEX(nearest, column, row) : NO_RIVER;
    STORE(size, is_river ? sqrt(LOAD(cells) / least_cells) : 0.0f);
}

INLINE float distance_to(int river, int pitch, int column, int row, float2 spacing)
{
    return hypotN((float)(river % pitch - column) * spacing.x,
                  (float)(river / pitch - row) * spacing.y);
}

kernel void find_nearest(GRID, INTEGERS(nearer), INTEGERS(nearest), FIELD(size), float2 spacing,
                         float radius, int jump)
{
    EACH_CELL;
    int best = CELL(nearest, column, row);
    float least = INFINITY;
    // A river's own cells keep their own level, so that its bed never climbs.
    for (int k = 0; k < 9 && LOAD(size) == 0.0f; k++) {
        int x = column + EAST_OF(k) * jump;
        int y = row + SOUTH_OF(k) * jump;
        int river = x >= 0 && x < COLUMNS && y >= 0 && y < ROWS ? CELL(nearest, x, y) : NO_RIVER;
        if (river != NO_RIVER) {
            float gap =
                distance_to(river, PITCH(size), column, row, spacing) - radius * size[river];
            best = gap < least ? river : best;
            least = gap < least ? gap : least;
        }
    }
    CELL(nearer, column, row) = best;
}

// The bed is a parabola, and the banks ease back to the ground over the river's width.
kernel void cut_channels(GRID, OUTPUT(result), OUTPUT(depth), OUTPUT(mask), FIELD(input),
                         FIELD(amount), INTEGERS(nearest), FIELD(size), FIELD(levels),
                         float2 spacing, float radius, float source_depth)
{
    EACH_CELL;
    float ground = LOAD(input);
    float cut = ground;
    float deep = 0.0f;
    float wet = 0.0f;
    int river = CELL(nearest, column, row);
    if (river != NO_RIVER) {
        float cell = maxN(spacing.x, spacing.y);
        float bank = maxN(radius * size[river], 0.5f * cell);
        float across = distance_to(river, PITCH(size), column, row, spacing) / bank;
        deep = source_depth * sqrt(size[river]) * positive(1.0f - across * across);
        wet = minN(positive(0.5f + (1.0f - across) * bank / cell), 1.0f);
        cut = minN(ground, mixN(levels[river] - deep, ground, smoothN(0.5f * (across - 1.0f))));
    }
    float share = minN(positive(LOAD(amount)), 1.0f);
    float nothing = is_void(ground) ? ground : 0.0f;
    STORE(result, cut == ground ? ground : mixN(ground, cut, share));
    STORE(depth, nothing + share * deep);
    STORE(mask, nothing + share * wet);
}
