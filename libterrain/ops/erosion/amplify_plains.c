#include "ops/erosion/amplify.h"

#define PROGRAM "erosion/amplify_plains"

// Passes, in their order.
enum { AVERAGING = 6, LEVELLING = 6, SMOOTHING = PLAIN_REACH - LEVELLING - AVERAGING - 1 };

field bounded_envelope(op_call *call, field samples, field rise, double scale, int passes)
{
    field spares[] = {op_scratch(call, samples.window), op_scratch(call, samples.window)};
    for (int pass = 0; pass < passes; pass++) {
        field next = reused_for(spares[pass % 2], window_inside(samples.window));
        OP_LAUNCH(call, PROGRAM, "limit_rise", each_vector(next.window), arg_field(next),
                  arg_field(samples), arg_part(rise, next.window), arg_float(scale));
        samples = next;
    }
    op_drop(call, spares[passes % 2].buffer);
    return samples;
}

field bounded_soften(op_call *call, field samples, int passes)
{
    field spares[] = {op_scratch(call, samples.window), op_scratch(call, samples.window)};
    for (int pass = 0; pass < passes; pass++) {
        field next = reused_for(spares[pass % 2], window_inside(samples.window));
        OP_LAUNCH(call, PROGRAM, "soften", each_vector(next.window), arg_field(next),
                  arg_field(samples));
        samples = next;
    }
    op_drop(call, spares[passes % 2].buffer);
    return samples;
}

field bounded_plain(const bounded_level *level, field floors)
{
    op_call *call = level->call;
    field steepness = op_scratch(call, window_inside(level->heights.window));
    OP_LAUNCH(call, PROGRAM, "measure_steepness", each_vector(steepness.window),
              arg_field(steepness), arg_field(level->heights));
    steepness = bounded_soften(call, steepness, AVERAGING);
    window area = steepness.window;
    field plain = op_scratch(call, area);
    field rise = op_scratch(call, area);
    OP_LAUNCH(call, PROGRAM, "heap_sediment", each_vector(area), arg_field(plain), arg_field(rise),
              arg_part(level->heights, area), arg_field(steepness),
              arg_field(op_input_on(call, "deposition", area)), arg_part(level->strength, area));
    plain = bounded_envelope(call, plain, rise, 1, LEVELLING);
    plain = bounded_soften(call, plain, SMOOTHING);
    field floored = op_scratch(call, plain.window);
    OP_LAUNCH(call, PROGRAM, "floor_valleys", each_vector(plain.window), arg_field(floored),
              arg_field(plain), arg_part(floors, plain.window));
    return floored;
}
