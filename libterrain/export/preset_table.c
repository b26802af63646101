#include "base/text.h"
#include "export/presets.h"

#include <math.h>

typedef struct {
    double x, y, z;
} triple;

static json_t *triple_json(triple value)
{
    return json_pack("[fff]", value.x, value.y, value.z);
}

#define TRIPLE(value) (value).x, (value).y, (value).z

// Unreal counts centimetres, with Y south. A height is (code - 32768) * scale / 128 + location.

static triple unreal_scale(const preset_facts *facts)
{
    return (triple){100 * facts->spacing_x, 100 * facts->spacing_y, facts->relief * 12800 / 65535};
}

static triple unreal_location(const preset_facts *facts)
{
    return (triple){100 * facts->west, -100 * facts->north,
                    100 * facts->low + 256 * unreal_scale(facts).z};
}

static json_t *unreal_settings(const preset_facts *facts)
{
    return json_pack("{so so}", "scale", triple_json(unreal_scale(facts)), "location",
                     triple_json(unreal_location(facts)));
}

static char *unreal_instructions(const preset_facts *facts)
{
    return text_format("In Unreal, choose Landscape > Import from File, and give the landscape\n"
                       "  Scale     %.9g  %.9g  %.9g\n"
                       "  Location  %.9g  %.9g  %.9g  (of its north-west corner)",
                       TRIPLE(unreal_scale(facts)), TRIPLE(unreal_location(facts)));
}

static shapes_axes unreal_axes(const preset_facts *facts)
{
    (void)facts;
    return (shapes_axes){{{100, 0, 0, 0}, {0, -100, 0, 0}, {0, 0, 100, 0}}, 100};
}

// Unity has Y up and Z north. Its importer divides codes by 65536.

static triple unity_size(const preset_facts *facts)
{
    return (triple){(double)(facts->tile_columns - 1) * facts->spacing_x,
                    facts->relief * 65536 / 65535,
                    (double)(facts->tile_rows - 1) * facts->spacing_y};
}

static triple unity_position(const preset_facts *facts)
{
    return (triple){facts->west, facts->low, facts->south};
}

static json_t *unity_settings(const preset_facts *facts)
{
    return json_pack("{sI so so}", "resolution", (json_int_t)facts->tile_columns, "size",
                     triple_json(unity_size(facts)), "position",
                     triple_json(unity_position(facts)));
}

static char *unity_instructions(const preset_facts *facts)
{
    return text_format("In Unity, choose Terrain Settings > Import Raw, with\n"
                       "  Depth 16 bit, Byte Order Windows, Flip Vertically off\n"
                       "  Resolution    %lld\n"
                       "  Terrain Size  %.9g  %.9g  %.9g  (of each terrain)\n"
                       "  Position      %.9g  %.9g  %.9g  (of the south-west one)",
                       (long long)facts->tile_columns, TRIPLE(unity_size(facts)),
                       TRIPLE(unity_position(facts)));
}

static shapes_axes unity_axes(const preset_facts *facts)
{
    (void)facts;
    return (shapes_axes){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}}, 1};
}

// Godot has Y up and Z south. Terrain3D's vertices lie on whole multiples of their spacing.

static triple terrain3d_position(const preset_facts *facts)
{
    double spacing = facts->spacing_x;
    return (triple){floor(facts->west / spacing + 0.25) * spacing, 0,
                    floor(-facts->north / spacing + 0.25) * spacing};
}

static json_t *terrain3d_settings(const preset_facts *facts)
{
    return json_pack("{sf so sf sf}", "vertex_spacing", facts->spacing_x, "position",
                     triple_json(terrain3d_position(facts)), "import_scale", 1.0, "height_offset",
                     0.0);
}

static char *terrain3d_instructions(const preset_facts *facts)
{
    triple position = terrain3d_position(facts);
    return text_format("In Godot, open Terrain3D's importer scene, and set\n"
                       "  Vertex Spacing   %.9g\n"
                       "  Import Position  X %.9g  Z %.9g  (of the north-west corner)\n"
                       "  Import Scale 1, Height Offset 0",
                       facts->spacing_x, position.x, position.z);
}

static shapes_axes terrain3d_axes(const preset_facts *facts)
{
    triple position = terrain3d_position(facts);
    return (shapes_axes){
        {{1, 0, 0, position.x - facts->west}, {0, 0, 1, 0}, {0, -1, 0, position.z + facts->north}},
        1};
}

static json_t *blender_settings(const preset_facts *facts)
{
    return json_pack("{s[ff] so sf sf}", "size", facts->width, facts->depth, "location",
                     triple_json((triple){facts->center_x, facts->center_y, facts->low}),
                     "strength", facts->relief, "midlevel", 0.0);
}

static char *blender_instructions(const preset_facts *facts)
{
    return text_format("In Blender, choose File > Import > glTF 2.0. Or displace a grid by the PNG "
                       "(Non-Color):\n"
                       "  Size      %.9g  %.9g\n"
                       "  Location  %.9g  %.9g  %.9g\n"
                       "  Strength  %.9g, Midlevel 0",
                       facts->width, facts->depth, facts->center_x, facts->center_y, facts->low,
                       facts->relief);
}

// Both simulators put the lowest sample at the position's height.

static triple simulator_position(const preset_facts *facts)
{
    return (triple){facts->center_x, facts->center_y, facts->low};
}

static double mujoco_base(const preset_facts *facts)
{
    return fmax(facts->width, facts->depth) / 100;
}

static json_t *mujoco_settings(const preset_facts *facts)
{
    return json_pack("{s[ffff] so}", "size", facts->width / 2, facts->depth / 2, facts->relief,
                     mujoco_base(facts), "pos", triple_json(simulator_position(facts)));
}

static char *mujoco_instructions(const preset_facts *facts)
{
    return text_format("In MuJoCo, load or include the .xml, which holds\n"
                       "  hfield size  %.9g  %.9g  %.9g  %.9g\n"
                       "  geom pos     %.9g  %.9g  %.9g",
                       facts->width / 2, facts->depth / 2, facts->relief, mujoco_base(facts),
                       TRIPLE(simulator_position(facts)));
}

static char *mujoco_model(const preset_facts *facts)
{
    return text_format(
        "<mujoco model=\"terrain\">\n"
        "  <asset>\n"
        "    <hfield name=\"terrain\" file=\"%s\" size=\"%.12g %.12g %.12g %.12g\"/>\n"
        "  </asset>\n"
        "  <worldbody>\n"
        "    <geom name=\"terrain\" type=\"hfield\" hfield=\"terrain\" pos=\"%.12g %.12g "
        "%.12g\"/>\n"
        "  </worldbody>\n"
        "</mujoco>\n",
        facts->file, facts->width / 2, facts->depth / 2, facts->relief, mujoco_base(facts),
        TRIPLE(simulator_position(facts)));
}

static json_t *gazebo_settings(const preset_facts *facts)
{
    return json_pack("{s[fff] so}", "size", facts->width, facts->depth, facts->relief, "pos",
                     triple_json(simulator_position(facts)));
}

static char *gazebo_instructions(const preset_facts *facts)
{
    return text_format("In Gazebo, include the .sdf model, whose heightmap has\n"
                       "  size  %.9g  %.9g  %.9g\n"
                       "  pos   %.9g  %.9g  %.9g",
                       facts->width, facts->depth, facts->relief,
                       TRIPLE(simulator_position(facts)));
}

#define GAZEBO_GEOMETRY                                                                            \
    "        <geometry><heightmap>\n"                                                              \
    "          <uri>%1$s</uri>\n"                                                                  \
    "          <size>%2$.12g %3$.12g %4$.12g</size>\n"                                             \
    "          <pos>%5$.12g %6$.12g %7$.12g</pos>\n"                                               \
    "        </heightmap></geometry>\n"

static char *gazebo_model(const preset_facts *facts)
{
    return text_format(
        "<?xml version=\"1.0\"?>\n"
        "<sdf version=\"1.6\">\n"
        "  <model name=\"terrain\">\n"
        "    <static>true</static>\n"
        "    <link name=\"ground\">\n"
        "      <collision name=\"collision\">\n" GAZEBO_GEOMETRY "      </collision>\n"
        "      <visual name=\"visual\">\n" GAZEBO_GEOMETRY "      </visual>\n"
        "    </link>\n"
        "  </model>\n"
        "</sdf>\n",
        facts->file, facts->width, facts->depth, facts->relief, TRIPLE(simulator_position(facts)));
}

static const int unreal_sides[] = {127, 253, 505, 1009, 2017, 4033, 8129, 0};
static const int unity_sides[] = {33, 65, 129, 257, 513, 1025, 2049, 4097, 0};
static const int terrain3d_sides[] = {64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 0};
// One of Gazebo's renderers wants a power of two, and the other one sample more.
static const int gazebo_sides[] = {32,  33,   64,   65,   128,  129,  256,  257, 512,
                                   513, 1024, 1025, 2048, 2049, 4096, 4097, 0};

const preset preset_table[] = {
    {"unreal", .vertex_layout = true, .sides = unreal_sides, .height_format = &format_png,
     .other_height_format = &format_r16, .splits_weights = true, .green_down = true,
     .settings = unreal_settings, .instructions = unreal_instructions, .axes = unreal_axes},
    {"unity", .vertex_layout = true, .sides = unity_sides, .square = true,
     .tiles_count_from_south = true, .height_format = &format_unity, .settings = unity_settings,
     .instructions = unity_instructions, .axes = unity_axes},
    {"terrain3d", .sides = terrain3d_sides, .square_cells = true, .height_format = &format_exr_rgb,
     .settings = terrain3d_settings, .instructions = terrain3d_instructions,
     .axes = terrain3d_axes},
    {"blender", .vertex_layout = true, .height_format = &format_glb, .extra_format = &format_png,
     .settings = blender_settings, .instructions = blender_instructions},
    {"mujoco", .vertex_layout = true, .stretches = true, .height_format = &format_mujoco,
     .settings = mujoco_settings, .instructions = mujoco_instructions, .model = mujoco_model,
     .model_extension = "xml"},
    {"gazebo", .vertex_layout = true, .sides = gazebo_sides, .square = true, .stretches = true,
     .height_format = &format_png, .settings = gazebo_settings, .instructions = gazebo_instructions,
     .model = gazebo_model, .model_extension = "sdf"},
    {0},
};
