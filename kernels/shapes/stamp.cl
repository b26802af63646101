// A stamp is a dot in the tree: its radius is the stamp's, and its height is its angle in turns.
#include "shapes/lib/strokes.cl"

// Where the sample falls in the stamp of this rank among those that cover it.
kernel void stamp_positions(GRID, POSITIONS, OUTPUT(moved), TREE, int rank, float radius)
{
    EACH_VECTOR;
    place at = place_at(POSITION_X, POSITION_Y);
    hit found = nothing_within(-INFINITY);
    for (int layer = 0; layer <= rank && any_lane(found.distance < 0.0f); layer++) {
        found = next_stroke(tree, LINES_ROOT, &at, found, 0.0f);
    }
    floatN east = (at.coarse_x - stroke_member(tree, &found, 0, COARSE_X)) +
                  (at.fine_x - stroke_member(tree, &found, 0, FINE_X));
    floatN north = (at.coarse_y - stroke_member(tree, &found, 0, COARSE_Y)) +
                   (at.fine_y - stroke_member(tree, &found, 0, FINE_Y));
    floatN angle = member_at_hit(tree, &found, HEIGHT);
    floatN shrink = found.stroke < 0 ? (floatN)0.0f : radius / member_at_hit(tree, &found, RADIUS);
    floatN cosine = cos_turns(angle) * shrink, sine = sin_turns(angle) * shrink;
    store_positions(PASS(moved), column, row, from_metres(east * cosine - north * sine),
                    from_metres(east * sine + north * cosine));
}

enum { ADD, HIGHEST, LOWEST };

kernel void stamp_blend(GRID, POSITIONS, OUTPUT(result), TREE, FIELD(first), FIELD(second),
                        FIELD(third), FIELD(fourth), int layers, int blend, float radius,
                        float fade)
{
    EACH_VECTOR;
    place at = place_at(POSITION_X, POSITION_Y);
    floatN heights[4] = {LOAD(first), LOAD(second), LOAD(third), LOAD(fourth)};
    floatN total = 0.0f;
    hit found = nothing_within(-INFINITY);
    for (int layer = 0; layer < layers && any_lane(found.distance < 0.0f); layer++) {
        found = next_stroke(tree, LINES_ROOT, &at, found, 0.0f);
        floatN size = member_at_hit(tree, &found, RADIUS);
        floatN weight = smoothN(-found.distance / maxN(fade * size, 1e-6f)) * (size / radius);
        floatN height = found.stroke < 0 ? (floatN)0.0f : heights[layer] * weight;
        total = blend == ADD       ? total + height
                : blend == HIGHEST ? maxN(total, height)
                                   : minN(total, height);
    }
    STORE(result, total);
}
