// The rows that one work-item takes: of a lattice, and of any positions.
enum { STRIP_ROWS = 16, PILE_ROWS = 32 };
