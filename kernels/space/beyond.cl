// Samples beyond the ground that was solved: see libterrain/ops/beyond.h.
#include "lib/maths.cl"
#include "lib/position.cl"

INLINE floatN metres_past(longN x, longN y, long4 edges)
{
    return hypotN(to_metres(x - clamp_coordinate(x, edges.x, edges.z)),
                  to_metres(y - clamp_coordinate(y, edges.y, edges.w)));
}

// Neither field's voids reach where it has no share.
kernel void blend_past_edges(GRID, POSITIONS, OUTPUT(result), FIELD(samples), FIELD(outside),
                             long4 edges, float width)
{
    EACH_VECTOR;
    floatN past = metres_past(POSITION_X, POSITION_Y, edges);
    floatN own = LOAD(samples), other = LOAD(outside);
    floatN blend = fma(smoothN(past / width), other - own, own);
    STORE(result, past > width ? other : past > 0.0f ? blend : own);
}

// From a place on the edge that is outside the shape, the shape lies no nearer than along the edge.
// From one inside it, the shape ends as far out as it is deep there.
kernel void extend_distances(GRID, POSITIONS, OUTPUT(result), FIELD(distances), long4 edges)
{
    EACH_VECTOR;
    floatN past = metres_past(POSITION_X, POSITION_Y, edges), own = LOAD(distances);
    STORE(result, ((own > 0.0f) & (past > 0.0f)) ? hypotN(own, past) : own + past);
}
