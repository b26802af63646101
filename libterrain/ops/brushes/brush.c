// Sculpting and painting with strokes, which are applied in order at each position on its own.
//
// Smoothing alone needs neighbours, and after many strokes its margin would have no bound. So
// `solve` samples the ground as it is before each smoothing stroke, in patches along it on a
// lattice that follows from its radius, and smooths those. The stroke then levels the ground
// towards them. The result depends on no resolution, and two nodes in a row give the bits of one
// with all strokes.
#include "launchers/brushes/strokes.h"
#include "ops/brushes/buckets.h"
#include "ops/directions.h"
#include "ops/sampling.h"
#include "ops/solution.h"

#include <math.h>
#include <stdlib.h>

enum { SLOT_STROKES = OP_MOST_PORTS, SLOT_SEGMENTS, SLOT_INDEX, SLOT_PATCHES };
// Patches' lattices have steps of 2^0 to 2^62 units.
enum { SHIFTS = 63 };

// Strokes on the device.
typedef struct {
    device_buffer *strokes, *segments, *index;
    field patches;
    int cell_shift;
} brushwork;

// About how many passes a sample costs, if the strokes spread over the world.
static double weight_of(const op_call *call)
{
    const stroke_list *list = call->node->data;
    window whole = call->world->window;
    double area =
        window_samples(whole) * lattice_spacing_x(whole.lattice) * lattice_spacing_y(whole.lattice);
    return 4 + 2 * fmin(list->covered / area, (double)list->segments.count);
}

static field mask_at(op_call *call, domain where)
{
    bool has_mask = op_setting_index(call->node->op, "mask") >= 0;
    return has_mask ? op_input_at(call, "mask", where) : field_constant(where.window, 1);
}

// The inputs on a window, or on the call's own samples.
typedef struct {
    field ground, mask;
} inputs;

static inputs inputs_at(op_call *call, domain where)
{
    field ground = op_input_at(call, "input", where);
    return (inputs){ground, mask_at(call, where)};
}

static void apply(op_call *call, const brushwork *work, op_grid grid, positions_argument at,
                  field result, inputs given, int stroke_count)
{
    launch_brush_strokes(call, grid, at, result, given.ground, given.mask, work->index,
                         arg_int(work->cell_shift), arg_int(stroke_count), work->strokes,
                         work->segments, work->patches.buffer,
                         arg_int((int)(work->patches.window.rows / PATCH_SIDE)), arg_seed(call),
                         arg_long4(call->world->bounds.west, call->world->bounds.south,
                                   world_period(call->world, 0), world_period(call->world, 1)));
}

static bool is_smoothed(const brush_patch *patch)
{
    return patch->reach > 0;
}

static window ground_needed(const brush_patch *patch)
{
    return window_grow(patch->area, PATCH_BLUR, PATCH_BLUR);
}

// Patches of one lattice that crowd together read their inputs in one request. `shared` is by
// shift.
static void share_inputs(op_call *call, const stroke_list *list, inputs *shared)
{
    window covered[SHIFTS] = {0};
    double needed[SHIFTS] = {0};
    for (size_t i = 0; i < list->patches.count; i++) {
        const brush_patch *patch = &list->patches.items[i];
        int shift = list->strokes.items[patch->stroke].patch_shift;
        window area = ground_needed(patch);
        if (is_smoothed(patch)) {
            covered[shift] = needed[shift] > 0 ? window_union(covered[shift], area) : area;
            needed[shift] += window_samples(area);
        }
    }
    for (int shift = 0; shift < SHIFTS; shift++) {
        if (needed[shift] > 0 && window_samples(covered[shift]) <= 2 * needed[shift]) {
            shared[shift] = inputs_at(call, domain_of(covered[shift]));
        }
    }
}

static double biweight(double share)
{
    double inside = fmax(1 - share * share, 0);
    return inside * inside;
}

// The ground on a window, as the strokes before a patch's own left it.
static field ground_before(op_call *call, const brushwork *work, const brush_patch *patch,
                           window area, inputs shared)
{
    inputs given = window_contains(shared.ground.window, area)
                       ? (inputs){field_crop(shared.ground, area), field_crop(shared.mask, area)}
                       : inputs_at(call, domain_of(area));
    field ground = op_scratch(call, area);
    apply(call, work, each_vector(area),
          world_is_closed(call->world) ? arg_home_positions(call, domain_of(area))
                                       : arg_window(area),
          ground, given, patch->before);
    return ground;
}

// The height at a level stroke's first point that has one.
static float starting_height(op_call *call, const brushwork *work, const brush_patch *patch)
{
    const stroke_list *list = call->node->data;
    window area = patch->area;
    float height = NAN;
    for (size_t i = patch->first_start;
         i < patch->end_start && isnan(height) && op_may_continue(call); i++) {
        area.lattice.x = coordinate_from_metres(list->starts.items[i].at[0]);
        area.lattice.y = coordinate_from_metres(list->starts.items[i].at[1]);
        op_scope scope = op_scope_begin(call);
        op_read_field(call, ground_before(call, work, patch, area, (inputs){0}), &height);
        op_scope_end(scope);
    }
    return height;
}

static void fill_patch(op_call *call, const brushwork *work, size_t index, inputs shared)
{
    const stroke_list *list = call->node->data;
    const brush_patch *patch = &list->patches.items[index];
    op_scope scope = op_scope_begin(call);
    field kept =
        field_crop(work->patches, window_part(work->patches.window, 0, (int64_t)index * PATCH_SIDE,
                                              patch->area.columns, patch->area.rows));
    if (is_smoothed(patch)) {
        launch_brush_patch(call, each_vector(patch->area), kept,
                           ground_before(call, work, patch, ground_needed(patch), shared),
                           arg_float4(1, biweight(1 / patch->reach), biweight(2 / patch->reach),
                                      biweight(3 / patch->reach)));
    } else {
        op_copy(call, kept, field_constant(kept.window, starting_height(call, work, patch)));
    }
    op_scope_end(scope);
}

// A device takes no empty buffer.
static device_buffer *upload_list(op_call *call, const void *items, size_t bytes)
{
    return bytes ? op_upload(call, items, bytes) : op_buffer(call, sizeof(int32_t));
}

static brushwork upload(op_call *call, const stroke_list *list)
{
    brushwork work = {0};
    size_t entries = 0;
    int32_t *index = stroke_buckets_fill(list, &work.cell_shift, &entries);
    if (!index) {
        fail_no_memory(op_error(call));
    }
    work.index = upload_list(call, index, index ? entries * sizeof *index : 0);
    free(index);
    work.strokes =
        upload_list(call, list->strokes.items, list->strokes.count * sizeof(brush_stroke));
    work.segments =
        upload_list(call, list->segments.items, list->segments.count * sizeof(brush_segment));
    int64_t rows = greater((int64_t)list->patches.count, 1) * PATCH_SIDE;
    work.patches = op_zeros(call, (window){lattice_of_level(0), 0, 0, PATCH_SIDE, rows});
    return work;
}

static void brush_solve(op_call *call)
{
    const stroke_list *list = call->node->data;
    brushwork work = upload(call, list);
    inputs shared[SHIFTS] = {0};
    share_inputs(call, list, shared);
    for (size_t i = 0; i < list->patches.count && op_is_live(call); i++) {
        op_progress(call, (double)i / (double)list->patches.count);
        int shift = list->strokes.items[list->patches.items[i].stroke].patch_shift;
        fill_patch(call, &work, i, shared[shift]);
    }
    op_keep_buffer(call, SLOT_STROKES, work.strokes);
    op_keep_buffer(call, SLOT_SEGMENTS, work.segments);
    op_keep_buffer(call, SLOT_INDEX, work.index);
    op_keep_field(call, SLOT_PATCHES, work.patches);
    int *shift = malloc(sizeof *shift);
    if (shift) {
        *shift = work.cell_shift;
    }
    op_keep_data(call, SLOT_INDEX, shift, sizeof *shift);
}

// The solution is the same on every world.
static window brush_window(const node *self, const world *place)
{
    (void)self;
    (void)place;
    return (window){lattice_of_level(0), 0, 0, 1, 1};
}

static void brush_run(op_call *call)
{
    const solution *solved = op_solution(call);
    const int *shift = solved->data[SLOT_INDEX].bytes;
    brushwork work = {solved->buffers[SLOT_STROKES], solved->buffers[SLOT_SEGMENTS],
                      solved->buffers[SLOT_INDEX], solved->fields[SLOT_PATCHES],
                      shift ? *shift : 0};
    const stroke_list *list = call->node->data;
    inputs given = inputs_at(call, call->domain);
    positions_argument at = arg_positions(call);
    apply(call, &work, weighing(each_vector(call->domain.window), weight_of(call)), at,
          op_output(call, "output"), given, (int)list->strokes.count);
}

#define STROKES_FILE                                                                               \
    {                                                                                              \
        "file", OP_FILE, .optional = true,                                                         \
                         .help = "A JSON list of strokes, which are applied before `strokes`."     \
    }

static const op_setting sculpt_settings[] = {
    OP_INPUT("Heights to sculpt."),
    {"strokes", OP_POINTS, "m", .initial_json = "[]",
     .help =
         "Applied in order. Each has a `tool` (raise, lower, level, smooth or roughen), a "
         "`radius`, an `amount` and `points`, and may have `strength`, `hardness` and, to level "
         "to, a `height`."},
    STROKES_FILE,
    OP_MASK,
    OP_OWN_SEED,
};

const op op_sculpt = {
    .name = "sculpt",
    .summary = "Raises, lowers, levels, smooths and roughens the ground along brush strokes.",
    .revision = 1,
    OP_SETTINGS(sculpt_settings),
    .load = strokes_load,
    .unload = strokes_unload,
    .solve = brush_solve,
    .solved_window = brush_window,
    .run = brush_run,
    .sample =
        "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"basis\": \"simplex\", \"amplitude\": 150},"
        "\"sample\": {\"op\": \"sculpt\", \"input\": \"@hills\", \"strokes\": ["
        "{\"tool\": \"raise\", \"radius\": 800, \"amount\": 450,"
        " \"points\": [[-1300, 500, 0.4], [-400, 1000], [500, 800], [1300, 1100, 0.5]]},"
        "{\"tool\": \"roughen\", \"radius\": 700, \"amount\": 110,"
        " \"points\": [[-1100, 600], [-400, 1000], [1100, 900]]},"
        "{\"tool\": \"lower\", \"radius\": 260, \"amount\": 140,"
        " \"points\": [[-1700, -400], [-700, -700], [0, -400], [700, -500]]},"
        "{\"tool\": \"smooth\", \"radius\": 600, \"points\": [[-1300, -1300], [0, -1300]]},"
        "{\"tool\": \"level\", \"radius\": 600, \"hardness\": 0.6, \"points\": [[1200, "
        "-1100]]}]}}}",
};

static const op_setting paint_settings[] = {
    {"input", OP_FIELD, .min = 0, .max = 1, .help = "The mask to paint over."},
    {"strokes", OP_POINTS, "m", .initial_json = "[]",
     .help = "Applied in order. Each has a `radius` and `points`, and may have `strength`, "
             "`hardness` and a `value` other than 1, such as 0 to erase."},
    STROKES_FILE,
};

static const op_port paint_ports[] = {
    {"output", OP_FIELD, .min = 0, .max = 1, .help = "The mask."},
};

const op op_paint = {
    .name = "paint",
    .summary = "Paints a mask with brush strokes.",
    .revision = 1,
    OP_SETTINGS(paint_settings),
    OP_PORTS(paint_ports),
    .load = strokes_load,
    .unload = strokes_unload,
    .solve = brush_solve,
    .solved_window = brush_window,
    .run = brush_run,
    .sample = "{\"nodes\": {\"sample\": {\"op\": \"paint\", \"strokes\": ["
              "{\"radius\": 700, \"hardness\": 0.3,"
              " \"points\": [[-1300, -1100, 0.3], [-700, 500], [300, 900], [1200, 300, 0.8]]},"
              "{\"radius\": 450, \"points\": [[800, -1100]]},"
              "{\"radius\": 200, \"value\": 0, \"points\": [[-900, 1400], [200, 0]]}]}}}",
};
