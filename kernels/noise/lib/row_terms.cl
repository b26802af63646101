// What depends on a window's row alone, in a table: a plane for each term, a line in it for
// each octave, and a column for each of the window's rows.
#include "noise/lib/row_planes.h"
#include "noise/lib/runs.cl"

#define ROW_TERMS(plane, line, index) (terms + INDEX(terms, index, line) + (plane)*terms_view.w)
