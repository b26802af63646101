// The radius in cells.
enum { WIDEST_CONE = 10 };
