#include "shapes/lib/strokes.cl"

kernel void stroke_distance(GRID, POSITIONS, OUTPUT(distances), OUTPUT(alongs), OUTPUT(values),
                            TREE)
{
    EACH_VECTOR;
    place at = place_at(POSITION_X, POSITION_Y);
    hit found = nothing_within(INFINITY);
    // The root of no rings is a leaf with no strokes.
    if (as_int(ENTRY(RINGS_ROOT)[CHILDREN]) | as_int(ENTRY(RINGS_ROOT)[LAST])) {
        found = nearest_stroke(tree, RINGS_ROOT, &at, INFINITY);
        found.distance = is_enclosed(tree, &at) ? -found.distance : found.distance;
    }
    hit line = nearest_stroke(tree, LINES_ROOT, &at, found.distance);
    found.along = line.stroke < 0 ? found.along : line.along;
    found.stroke = line.stroke < 0 ? found.stroke : line.stroke;
    STORE(distances, found.stroke < 0 ? (floatN)NOWHERE : line.distance);
    STORE(alongs, member_at_hit(tree, &found, ALONG));
    STORE(values, member_at_hit(tree, &found, HEIGHT));
}
