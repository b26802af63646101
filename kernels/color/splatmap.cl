#include "lib/grid.cl"
#include "lib/maths.cl"

enum { LAYERS = 8 };
enum { SHARE, STACK };

// Each layer covers its share of whatever lies below it, and the first fills the rest.
INLINE void stack_layers(floatN *weights)
{
    floatN uncovered = 1.0f;
#pragma unroll
    for (int i = LAYERS - 1; i > 0; i--) {
        weights[i] = minN(weights[i], 1.0f) * uncovered;
        uncovered -= weights[i];
    }
    weights[0] = is_void(weights[0]) ? weights[0] : uncovered;
}

// Rounding the running total, not each weight, makes the codes sum to 255 and leaves zeros alone.
INLINE void round_to_codes(floatN *weights)
{
    floatN total = 0.0f;
#pragma unroll
    for (int i = 0; i < LAYERS; i++) {
        total += weights[i];
    }
    floatN so_far = 0.0f;
    floatN given = 0.0f;
#pragma unroll
    for (int i = 0; i < LAYERS; i++) {
        so_far += weights[i];
        floatN due = total == 0.0f ? (floatN)255.0f : nearestN(so_far / total * 255.0f);
        weights[i] = (due - given) / 255.0f;
        given = due;
    }
}

kernel void op_splatmap(GRID, OUTPUT(to_a), OUTPUT(to_b), OUTPUT(to_c), OUTPUT(to_d), OUTPUT(to_e),
                        OUTPUT(to_f), OUTPUT(to_g), OUTPUT(to_h), FIELD(a), FIELD(b), FIELD(c),
                        FIELD(d), FIELD(e), FIELD(f), FIELD(g), FIELD(h), int mode)
{
    EACH_VECTOR;
    floatN weights[LAYERS] = {LOAD(a), LOAD(b), LOAD(c), LOAD(d),
                              LOAD(e), LOAD(f), LOAD(g), LOAD(h)};
#pragma unroll
    for (int i = 0; i < LAYERS; i++) {
        weights[i] = clampN(weights[i], 0.0f, 1e30f);
    }
    if (mode == STACK) {
        stack_layers(weights);
    }
    round_to_codes(weights);
    STORE(to_a, weights[0]);
    STORE(to_b, weights[1]);
    STORE(to_c, weights[2]);
    STORE(to_d, weights[3]);
    STORE(to_e, weights[4]);
    STORE(to_f, weights[5]);
    STORE(to_g, weights[6]);
    STORE(to_h, weights[7]);
}
