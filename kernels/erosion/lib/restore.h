// In cells: the side of the squares over which a level's loss of height is averaged.
enum { BLOCK = 8 };
