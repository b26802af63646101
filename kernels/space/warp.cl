#include "lib/maths.cl"
#include "lib/position.cl"

kernel void warp_positions(GRID, POSITIONS, OUTPUT(moved), FIELD(dx), FIELD(dy), float limit)
{
    EACH_VECTOR;
    floatN east = LOAD(dx), north = LOAD(dy);
    // Also true of voids.
    if (any_lane(!(fma(east, east, north * north) < min(limit * limit, 1e17f)))) {
        east = clampN(east, -1e9f, 1e9f);
        north = clampN(north, -1e9f, 1e9f);
        floatN square = fma(east, east, north * north);
        floatN share = square <= limit * limit ? (floatN)1.0f : limit / sqrt(square);
        east = bounded_metres(east * share);
        north = bounded_metres(north * share);
    }
    store_halves(PASS(moved), column, row,
                 add_halves(halves_x(PASS_POSITIONS, column, row), halves_from_metres(east)),
                 add_halves(halves_y(PASS_POSITIONS, column, row), halves_from_metres(north)));
}

kernel void keep_voids(GRID, OUTPUT(result), FIELD(moved), FIELD(dx), FIELD(dy))
{
    EACH_VECTOR;
    STORE(result, (is_void(LOAD(dx)) | is_void(LOAD(dy))) ? (floatN)NO_DATA : LOAD(moved));
}
