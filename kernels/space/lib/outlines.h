// The choices of `falloff`'s shape, in order.
#ifndef SPACE_OUTLINES_H
#define SPACE_OUTLINES_H

enum { FALLOFF_ROUND, FALLOFF_SQUARE };

#endif
