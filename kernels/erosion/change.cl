#include "erosion/lib/near.cl"

kernel void apply_change(GRID, OUTPUT(changed), OUTPUT(wear), OUTPUT(sediment), FIELD(heights),
                         FIELD(change), FIELD(mask))
{
    EACH_VECTOR;
    floatN height = LOAD(heights);
    floatN rise = or_zero(LOAD(change)) * clampN(LOAD(mask), 0.0f, 1.0f) + (height - height);
    STORE(changed, height + rise);
    STORE(wear, maxN(-rise, 0.0f));
    STORE(sediment, maxN(rise, 0.0f));
}

kernel void apply_layer(GRID, OUTPUT(surface), OUTPUT(depth), OUTPUT(wear), OUTPUT(sediment),
                        FIELD(heights), FIELD(laid), FIELD(lying), FIELD(mask))
{
    EACH_VECTOR;
    floatN height = LOAD(heights);
    floatN acts = clampN(LOAD(mask), 0.0f, 1.0f) + (height - height);
    floatN now = maxN(LOAD(lying), 0.0f) * acts;
    floatN rise = now - or_zero(maxN(LOAD(laid), 0.0f)) * acts;
    STORE(surface, height + now);
    STORE(depth, now);
    STORE(wear, maxN(-rise, 0.0f));
    STORE(sediment, maxN(rise, 0.0f));
}

kernel void sum_bands(GRID, OUTPUT(sums), FIELD(samples), int band)
{
    EACH_BLOCK(LANES, band);
    floatN sum = 0.0f;
    for (int at = row; at < min(row + band, ROWS); at++) {
        sum += or_zero(LOAD_AT(samples, column, at));
    }
    STORE_AT(sums, column, row / band, sum);
}
