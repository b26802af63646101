// Cubic interpolation spreads a step over this many cells each way. So only cells this far inside
// a window have the `cliffs` that any window would give.
enum { DETAIL_MARGIN = 2 };
