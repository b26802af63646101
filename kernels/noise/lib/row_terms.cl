// What depends on a window's row alone, in a table: a plane for each of these, a line in it for
// each octave, and a column for each of the window's rows. As ROW_PLANES in noise.c.
#include "noise/lib/runs.cl"

enum { ROW_CELL, ROW_FRACTION, ROW_FADE, ROW_SOUTH_ROOM = ROW_FADE, ROW_NORTH_ROOM };

#define ROW_TERMS(plane, line, index) (terms + INDEX(terms, index, line) + (plane)*terms_view.w)
