// Lifts the land back to its target's broad shape, so that a level adds valleys without sinking.
#include "erosion/lib/restore.h"
#include "erosion/lib/rock.cl"

kernel void sum_columns(GRID, OUTPUT(sums), FIELD(target), FIELD(heights), int rows)
{
    EACH_VECTOR;
    floatN sum = 0.0f;
    for (int i = 0; i < BLOCK; i++) {
        int at = row * BLOCK + i < rows ? row * BLOCK + i : rows - 1;
        floatN loss = LOAD_AT(target, column, at) - LOAD_AT(heights, column, at);
        sum += is_void(loss) ? (floatN)0.0f : loss;
    }
    STORE(sums, sum);
}

// Weights of the three blocks around a position, by a quadratic B-spline.
INLINE float3 spline_weights(int position)
{
    float t = ((float)(position % BLOCK) + 0.5f) / BLOCK;
    float before = 0.5f * (1.0f - t) * (1.0f - t);
    float after = 0.5f * t * t;
    return (float3)(before, 1.0f - before - after, after);
}

// An item averages its block and the two beside it, and writes its block's part of the spline.
kernel void smooth_rows(GRID, OUTPUT(smooth), FIELD(sums))
{
    EACH_BLOCK(BLOCK, 1);
    float means[3];
    for (int block = 0; block < 3; block++) {
        float sum = 0.0f;
        for (int i = 0; i < BLOCK; i++) {
            int at = column + (block - 1) * BLOCK + i;
            sum += CELL(sums, at < 0 ? 0 : at < COLUMNS ? at : COLUMNS - 1, row);
        }
        means[block] = sum / (BLOCK * BLOCK);
    }
    for (int i = 0; i < BLOCK; i++) {
        float3 weights = spline_weights(i);
        CELL(smooth, column + i, row) =
            weights.x * means[0] + weights.y * means[1] + weights.z * means[2];
    }
}

kernel void lift(GRID, OUTPUT(heights), FIELD(smooth), FIELD(ground), FIELD(water), float sea)
{
    EACH_VECTOR;
    int block = row / BLOCK;
    float3 weights = spline_weights(row);
    floatN loss =
        weights.x * LOAD_AT(smooth, column, block ? block - 1 : 0) +
        weights.y * LOAD_AT(smooth, column, block) +
        weights.z * LOAD_AT(smooth, column, (block + 1) * BLOCK < ROWS ? block + 1 : block);
    // Lifting a stream's bed would dam it, and lifting the shore would leave a step.
    loss *= 200.0f / (200.0f + minN(LOAD(water), 1024.0f));
    loss = minN(loss, 0.05f * (LOAD(heights) - sea));
    STORE(heights, keep_coast(LOAD(heights) + loss, LOAD(ground), sea));
}
