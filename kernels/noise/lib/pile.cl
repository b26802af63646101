// Perlin and value noise with no period, at any positions.
#include "noise/lib/runs.cl"
#include "noise/lib/strip_rows.h"

// On a CPU a work-item takes a pile of rows, since even displaced ones mostly stay in the cells of
// the row before.
#if LANES == 1
#define PILE 1
#else
#define PILE PILE_ROWS
#endif

typedef struct {
    halves x, y;
    run_place across, up;
    // All ones where the first octave's cell is not that of the row before.
    uintN moved;
    floatN sum, damping;
} pile_row;

// Each step is a loop of its own: a CPU overlaps the rows of a short loop, and not of a long one.
#define OVER_PILE _Pragma("nounroll") for (int i = 0; i < rows; i++)

INLINE void start_run(pile_row *pile, int rows, float frequency)
{
    OVER_PILE
    {
        pile[i].across = run_place_of(pile[i].x, frequency);
        pile[i].up = run_place_of(pile[i].y, frequency);
    }
    pile[0].moved = ~0u;
    for (int i = 1; i < rows; i++) {
        intN is_same = (pile[i].across.cell == pile[i - 1].across.cell) &
                       (pile[i].up.cell == pile[i - 1].up.cell);
        pile[i].moved = is_same ? (uintN)0 : (uintN)~0u;
    }
}

// Where a row lies in its cells of one octave.
typedef struct {
    floatN x, y, faded_x, faded_y;
} in_cell;

// Returns a bit for each row that has left any cell of the row before.
INLINE uint place_rows(in_cell *places, const pile_row *pile, int rows, int doublings, octave level)
{
    uint crossings = 0;
    uintN last_x = 0;
    uintN last_y = 0;
    OVER_PILE
    {
        uintN x = run_way(pile[i].across.fraction, doublings, OFFSET_X(level));
        uintN y = run_way(pile[i].up.fraction, doublings, OFFSET_Y(level));
        crossings |= (uint)any_lane(((x ^ last_x) | (y ^ last_y) | pile[i].moved) > FRACTION_MASK)
                     << i;
        last_x = x;
        last_y = y;
        places[i].x = run_fraction(x);
        places[i].y = run_fraction(y);
    }
    OVER_PILE
    {
        places[i].faded_x = fade(places[i].x);
        places[i].faded_y = fade(places[i].y);
    }
    return crossings;
}

INLINE void add_squares(pile_row *pile, int rows, int doublings, octave level, uint seed, int basis,
                        int fractal)
{
    in_cell places[PILE];
    floatN noises[PILE];
    uint crossings = place_rows(places, pile, rows, doublings, level);
    lattice_side south = {(floatN)0.0f, (floatN)0.0f, (floatN)0.0f, (floatN)0.0f};
    lattice_side north = south;
    OVER_PILE
    {
        if (PILE == 1 || crossings >> i & 1) {
            intN across = octave_place_of(pile[i].across, doublings, OFFSET_X(level)).cell;
            intN up = octave_place_of(pile[i].up, doublings, OFFSET_Y(level)).cell;
            uintN west = cell_term(across, 0, CELL_COLUMN);
            south = side_of(west, west + CELL_COLUMN, cell_term(up, 0, CELL_ROW), seed);
            north = side_of(west, west + CELL_COLUMN, cell_term(up, 0, CELL_ROW), seed + CELL_ROW);
        }
        noises[i] = between_edges(edge_at(south, places[i].x, places[i].faded_x, basis),
                                  edge_at(north, places[i].x, places[i].faded_x, basis),
                                  places[i].y, places[i].faded_y);
    }
    OVER_PILE
    {
        pile[i].sum =
            add_octave(pile[i].sum, &pile[i].damping, noises[i], WEIGHT(level), basis, fractal);
    }
}

INLINE void fill_pile(GRID, POSITIONS, OUTPUT(result), FIELD(amplitude), OCTAVES, int basis,
                      int fractal)
{
    EACH_BLOCK(LANES, PILE);
    int rows = PILE == 1 ? 1 : min(PILE, ROWS - row);
    pile_row pile[PILE];
    OVER_PILE
    {
        pile[i].x = halves_x(PASS_POSITIONS, column, row + i);
        pile[i].y = halves_y(PASS_POSITIONS, column, row + i);
        pile[i].sum = 0.0f;
        pile[i].damping = 1.0f;
    }
    EACH_OCTAVE
    {
        if (doublings == 0) {
            start_run(pile, rows, FREQUENCY(level));
        }
        add_squares(pile, rows, doublings, level, seed, basis, fractal);
    }
    OVER_PILE
    {
        STORE_AT(result, column, row + i, pile[i].sum * LOAD_AT(amplitude, column, row + i));
    }
}
