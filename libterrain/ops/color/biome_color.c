// Ground cover as it looks from above: what grows, lies or shows through follows from how high,
// steep, sunny and wet a place is.
#include "kernels/color/lib/covers.h"
#include "ops/color/light.h"
#include "ops/launch.h"
#include "ops/sampling.h"

static const op_setting settings[] = {
    OP_INPUT("Heights."),
    {"flow", OP_FIELD, "m2", 0, 1e15,
     .help = "Drainage area, from erode or flow: greens the valleys and draws streams."},
    {"sediment", OP_FIELD, "m", 0, 1e6, .help = "Depth of deposits, from erode: fans and flats."},
    {"preset", OP_CHOICE, OP_CHOICES("alpine", "desert", "tropical", "arctic"),
     .help = "The climate, and with it the colours."},
    {"tree_line", OP_NUMBER, "m", -1e5, 1e5, 1900, .optional = true,
     .help = "Height at which forest ends. Without it, the preset's: 1900, 2400, 3400 or 150."},
    {"snow_line", OP_NUMBER, "m", -1e5, 1e5, 2700, .optional = true,
     .help = "Height at which snow starts. Without it, the preset's: 2700, 5000, 4900 or 600."},
    {"sea_level", OP_NUMBER, "m", -1e5, 1e5, .optional = true,
     .help = "Height of the water, with beaches above it. Without it there is no sea."},
    {"moisture", OP_FIELD, NULL, -1, 1, .help = "Makes the land drier or lusher than its climate."},
    {"shading", OP_NUMBER, NULL, 0, 1, 0.75,
     .help = "Sunlight from the north-west, painted in. Use 0 if an engine lights the texture."},
    OP_OWN_SEED,
};

static const op_port ports[] = {
    {"output", OP_COLORS, NULL, 0, 1, .help = "The ground's colour.", .interpolation = OP_LINEAR},
};

static const struct {
    double tree_line, snow_line;
    // From 0 to 1: the water that plants get on open ground.
    double rain;
    // The gradient from which rock shows, and how strongly its beds differ.
    double rock_slope, strata;
    uint32_t covers[COVER_COUNT];
} climates[] = {
    // clang-format off
    {1900, 2700, 0.62, 1.15, 0.25,
     {0x1f3122, 0x384e2d, 0x58693d, 0x7f7853, 0x7b6c56, 0x5b5651, 0x9a9387, 0xa39b88, 0xf1f4f8,
      0x587a7e, 0xbdb195, 0x3b7480, 0x10293d}},
    {2400, 5000, 0.04, 0.55, 0.55,
     {0x3f4a2c, 0x5c623a, 0x7c7d50, 0xa8916b, 0xb6946e, 0x6a5346, 0xad8565, 0xd2b995, 0xf4f2ee,
      0xd8c6a6, 0xe3d1aa, 0x3f9a9c, 0x123a55}},
    {3400, 4900, 0.72, 1.20, 0.15,
     {0x1a3522, 0x41622e, 0x6a8543, 0x8f8f52, 0x8d6240, 0x4c4a41, 0x827a69, 0x9a8a60, 0xf1f4f8,
      0x7d7a58, 0xe6dcbb, 0x35aaa8, 0x0c3158}},
    {150, 600, 0.42, 0.85, 0.35,
     {0x263024, 0x3f472e, 0x566044, 0x756d56, 0x665b4e, 0x424144, 0x7f7b76, 0x8b8880, 0xeef3fa,
      0x64828c, 0x5c5954, 0x41707c, 0x0f2233}},
    // clang-format on
};

// Hollows and spurs are measured on cells of 2^5 m and 2^7 m, whatever the resolution.
enum { SMALL_FORMS = 5, LARGE_FORMS = 7 };

static field hollowness(op_call *call, int level)
{
    // A coarse view would otherwise cost more than its own samples do.
    int coarsest_seen = level_at_most(lattice_spacing(call->domain.window.lattice));
    lattice grid = lattice_of_level((int)greater(level, coarsest_seen));
    window area = window_covering(grid, call->domain.bounds, 1);
    field heights = op_input_on(call, "input", window_grow(area, 2, 2));
    field hollows = op_scratch(call, area);
    OP_LAUNCH(call, "color/biome_color", "hollowness", weighing(each_vector(area), 6),
              arg_field(hollows), arg_field(heights), arg_float(lattice_spacing(grid)));
    return op_resample(call, hollows, OP_CUBIC);
}

static void run(op_call *call)
{
    size_t preset = (size_t)op_integer(call, "preset");
    float covers[COVER_COUNT][3];
    for (int i = 0; i < COVER_COUNT * 3; i++) {
        covers[i / 3][i % 3] = light_of(channel_of(climates[preset].covers[i / 3], i % 3));
    }
    window area = call->domain.window;
    field heights = op_input_on(call, "input", window_grow(area, 1, 1));
    field small = hollowness(call, SMALL_FORMS);
    field large = hollowness(call, LARGE_FORMS);
    field flow = op_input(call, "flow");
    field sediment = op_input(call, "sediment");
    field moisture = op_input(call, "moisture");
    OP_LAUNCH(call, "color/biome_color", "biome_color", weighing(each_vector(area), 120),
              arg_positions(call), arg_field(op_output(call, "output")), arg_field(heights),
              arg_field(small), arg_field(large), arg_field(flow), arg_field(sediment),
              arg_field(moisture), arg_buffer(op_upload(call, covers, sizeof covers)),
              arg_float4(op_number_or(call, "tree_line", climates[preset].tree_line),
                         op_number_or(call, "snow_line", climates[preset].snow_line),
                         op_number_or(call, "sea_level", -1e30), 0),
              arg_float4(climates[preset].rain, climates[preset].rock_slope,
                         climates[preset].strata, op_number(call, "shading")),
              arg_spacing(area), arg_setting(call, "seed"));
}

const op op_biome_color = {
    .name = "biome_color",
    .summary = "Paints forest, grass, rock, snow and water as a satellite would see them.",
    .reach = OP_LOCAL,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .run = run,
    .sample = "{\"nodes\": {\"land\": {\"op\": \"noise\", \"fractal\": \"ridged\","
              " \"amplitude\": 1100, \"wavelength\": 3500},"
              " \"sample\": {\"op\": \"biome_color\", \"input\": \"@land\", \"tree_line\": 520,"
              " \"snow_line\": 850}}}",
};
