#include "lib/maths.cl"
#include "lib/position.cl"

kernel void op_sdf_circle(GRID, POSITIONS, OUTPUT(result), long2 center, FIELD(radius))
{
    EACH_VECTOR;
    floatN x = to_metres(POSITION_X - center.x);
    floatN y = to_metres(POSITION_Y - center.y);
    STORE(result, hypotN(x, y) - LOAD(radius));
}

kernel void op_sdf_box(GRID, POSITIONS, OUTPUT(result), long2 center, float2 size, float rotation,
                       float corner)
{
    EACH_VECTOR;
    floatN x = to_metres(POSITION_X - center.x);
    floatN y = to_metres(POSITION_Y - center.y);
    floatN sine = sin_turns(rotation / 360.0f);
    floatN cosine = cos_turns(rotation / 360.0f);
    floatN rounding = minN(corner, 0.5f * minN(size.x, size.y));
    floatN across = absN(fma(x, cosine, -y * sine)) - (0.5f * size.x - rounding);
    floatN along = absN(fma(x, sine, y * cosine)) - (0.5f * size.y - rounding);
    floatN outside = hypotN(maxN(across, 0.0f), maxN(along, 0.0f));
    STORE(result, outside + minN(maxN(across, along), 0.0f) - rounding);
}

kernel void op_sdf_union(GRID, OUTPUT(result), FIELD(a), FIELD(b), FIELD(smoothness))
{
    EACH_VECTOR;
    STORE(result, smooth_min(LOAD(a), LOAD(b), LOAD(smoothness)));
}

kernel void op_sdf_intersect(GRID, OUTPUT(result), FIELD(a), FIELD(b), FIELD(smoothness))
{
    EACH_VECTOR;
    STORE(result, -smooth_min(-LOAD(a), -LOAD(b), LOAD(smoothness)));
}

kernel void op_sdf_subtract(GRID, OUTPUT(result), FIELD(a), FIELD(b), FIELD(smoothness))
{
    EACH_VECTOR;
    STORE(result, -smooth_min(-LOAD(a), LOAD(b), LOAD(smoothness)));
}
