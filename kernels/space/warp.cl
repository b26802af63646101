#include "lib/maths.cl"
#include "lib/position.cl"

kernel void warp_positions(GRID, POSITIONS, OUTPUT(moved), FIELD(dx), FIELD(dy), float limit)
{
    EACH_VECTOR;
    floatN east = clampN(LOAD(dx), -1e9f, 1e9f);
    floatN north = clampN(LOAD(dy), -1e9f, 1e9f);
    floatN square = fma(east, east, north * north);
    floatN share = is_void(square) ? square : (floatN)1.0f;
    if (any_lane(square > limit * limit)) {
        share = square > limit * limit ? limit / sqrt(square) : share;
    }
    store_positions(PASS(moved), column, row, POSITION_X + from_metres(east * share),
                    POSITION_Y + from_metres(north * share));
}

kernel void keep_voids(GRID, OUTPUT(result), FIELD(moved), FIELD(dx), FIELD(dy))
{
    EACH_VECTOR;
    STORE(result, (is_void(LOAD(dx)) | is_void(LOAD(dy))) ? (floatN)NO_DATA : LOAD(moved));
}
