#include "shapes/lib/strokes.cl"

kernel void nearest_height(GRID, POSITIONS, OUTPUT(heights), TREE, FIELD(raised))
{
    EACH_VECTOR;
    place at = place_at(POSITION_X, POSITION_Y);
    hit found = nearest_stroke(tree, LINES_ROOT, &at, INFINITY);
    STORE(heights, member_at_hit(tree, &found, HEIGHT) + LOAD(raised));
}

kernel void flatten(GRID, OUTPUT(result), OUTPUT(pads), FIELD(input), FIELD(shape), FIELD(level),
                    FIELD(blend))
{
    EACH_VECTOR;
    floatN outside = LOAD(shape);
    floatN kept = smoothN(outside / maxN(LOAD(blend), 1e-6f));
    STORE(result, mixN(LOAD(level), LOAD(input), kept));
    STORE(pads, outside > 0.0f ? (floatN)0.0f : is_void(outside) ? outside : (floatN)1.0f);
}
