// The quadtree of squares that a stream divides the ground into, and what all its parts agree on.
#pragma once

#include "graph/graph.h"

#include <terrain/stream.h>

enum {
    CHUNK_CELLS = 32,
    CHUNK_SIDE = CHUNK_CELLS + 1,
    CHUNK_VERTICES = CHUNK_SIDE * CHUNK_SIDE,
    MOST_OUTPUTS = 8,
    MOST_VIEWERS = 64,
};

// A square is divided when a viewer is within its quarters' reach. From 1.5 of its sides up,
// neighbours differ by one level at most. From 2, a level has also ended its morph before the next
// begins its own (Strugar, "Continuous Distance-Dependent Level of Detail for Rendering
// Heightmaps", 2009).
enum { LEAST_REACH_CELLS = 2 * 2 * CHUNK_CELLS, MOST_REACH_CELLS = 1024 };

// Columns run east and rows south from the origin, as a lattice's do.
typedef struct {
    int level;
    int64_t column, row;
} square;

typedef struct {
    double x, y;
} spot;

// Fixed when the stream is made.
typedef struct {
    const graph *graph;
    node_link heights, outputs[MOST_OUTPUTS], objects;
    int channels[MOST_OUTPUTS];
    size_t output_count;
    // Floats that all the outputs have for one vertex.
    size_t output_floats;

    // Of the finest level.
    coordinate step;
    double spacing;
    double radius;
    double reach_cells;
    // The coarsest level that has chunks. The roots of the quadtree are the squares above it.
    int top_level;
    // The coarsest level whose chunks have objects, or -1.
    int object_level;
    size_t most_patches;
} stream_layout;

// A viewer counts as having moved once it is this far from where it was.
static inline double layout_slack(const stream_layout *layout)
{
    return 4 * layout->spacing;
}

static inline double layout_spacing(const stream_layout *layout, int level)
{
    return layout->spacing * (double)((int64_t)1 << level);
}

static inline double layout_side(const stream_layout *layout, int level)
{
    return CHUNK_CELLS * layout_spacing(layout, level);
}

// How far from a viewer this level, or a finer one, is sure to reach.
static inline double layout_reach(const stream_layout *layout, int level)
{
    return layout->reach_cells * layout_spacing(layout, level);
}

// The north-west corner.
static inline spot square_corner(const stream_layout *layout, square place)
{
    double side = layout_side(layout, place.level);
    return (spot){(double)place.column * side, (double)-place.row * side};
}

static inline square square_above(square place, int level)
{
    int shift = level - place.level;
    return (square){level, place.column >> shift, place.row >> shift};
}

// Quarters are numbered north-west, north-east, south-west, south-east.
static inline square square_quarter(square place, int quarter)
{
    return (square){place.level - 1, 2 * place.column + quarter % 2, 2 * place.row + quarter / 2};
}

static inline int quarter_of(square place)
{
    return (int)((place.column & 1) + 2 * (place.row & 1));
}

// Coarse before fine, then row by row.
static inline int square_order(square a, square b)
{
    int64_t order = a.level != b.level ? b.level - a.level
                    : a.row != b.row   ? a.row - b.row
                                       : a.column - b.column;
    return (order > 0) - (order < 0);
}

// The image of a spot that lies nearest to another, which is itself unless the map wraps.
spot image_near(const stream_layout *layout, spot original, spot to);

// From a spot to the nearest part of a square, which is 0 inside it.
double square_distance(const stream_layout *layout, square place, spot from);
// The same from the nearest of its images.
double square_distance_round(const stream_layout *layout, square place, spot from);

// Diagonals alternate, so that all those of a 2x2 block of cells meet at its middle. The block's
// triangles then lie within the two of the coarser level's cell, which lets one morph into the
// other, and a vertex in the middle of a block's edge can be left out with no other change.
static inline bool diagonal_runs_south_east(int column, int row)
{
    return (column + row) % 2 == 0;
}
