// A tally counts heights in this many parts of a cell. A drop carries at most MOST_LOAD cells, and
// lives at most 256 steps, so under 4,400 drops of a batch reach any one cell. Each adds a net of
// at most 8 * 2^14, which keeps the sum below 2^30.
#define PARTS 16384.0f
#define MOST_LOAD 8.0f
