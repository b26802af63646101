#include "ops/refine/rules.h"

#include <math.h>

typedef struct {
    by_relief gain, retreat;
    // After an erosion, whose hills are less dissected than real ones, and whose mountains more.
    by_relief eroded_gain;
    double bumps, ledges;
} trim;

// For the first three levels and all later ones. The surveys have softer crests than most ranges,
// so the built-in networks get more wear than they were trained with, and a gain to make up for the
// relief that it takes. They draw ribs aslant the fall line and too few ledges across it, which
// reads as a weave in the shade. Fitted to held-out surveys.
static const trim TRIMS[] = {
    {{0.96, 1.02}, {0.18, 0.29}, {0, 0}, 0, 0},
    {{1, 1.16}, {0.1, 0.21}, {1.3, 0.88}, 0, 0.12},
    {{1, 1.12}, {0.03, 0.18}, {0.92, 0.92}, 0.018, 0.2},
    {{1, 0.95}, {0.03, 0.1}, {0.92, 1}, 0.015, 0.18},
};
// For each network, as training/generator.py has them. A user's own weights get only these.
static const by_relief TRAINED_RETREATS[NETWORKS] = {{0.1, 0.18}, {0.1, 0.14}, {0.03, 0.04}};
static const double FAINT_BENDS = 0.004;

// The built-in networks saw little lidar, and learned roads and ditches from its plains. So they
// leave plains, and wear grows, at cells this many times their finest.
static const double EARLY_HANDOVER = 4;
static const double LEAST_NETWORK_SHARE = 0.18;
// Below the surveys. Soil's bumps, which fallen trees, burrows and frost make, are those of lidar.
static const double FINE_RETREAT = 0.25, FINE_SPARED = 0.5;
static const by_cover FINE_BUMPS = {0.008, 0.033};
static const double FINE_LEDGES = 0.14, LEAST_BUMPY_SLOPE = 0.15;
// Below the surveys only cliffs have ledges, and on those thinner beds would alias.
static const double BED_CELLS = 0.7, FINE_BED_CELLS = 1.6;

double mean_spacing(lattice grid)
{
    return sqrt(lattice_spacing_x(grid) * lattice_spacing_y(grid));
}

int2_argument arg_corner(window area)
{
    return arg_int2((int32_t)(uint32_t)area.column, (int32_t)(uint32_t)area.row);
}

// The wider networks come first, unless the cells are much smaller than any that they have seen.
static network network_for(const unsigned char *file, int level, double cell)
{
    int index = (int)lesser(level, NETWORKS) - 1;
    while (index < NETWORKS - 1 && weights_network(file, index).finest > 1.5 * cell) {
        index++;
    }
    return weights_network(file, index);
}

static double between(double surveyed, double fine, double fineness)
{
    return surveyed + (fine - surveyed) * fineness;
}

level_rules rules_of_level(const unsigned char *file, const refine_start *start, int level,
                           uint32_t node_seed)
{
    double cell = ldexp(mean_spacing(start->cells), 1 - level);
    bool follows_input = level == 1 && start->follows_erosion;
    network net = network_for(file ? file : built_in_weights(), level, cell);
    trim own = net.is_built_in ? TRIMS[lesser(level, COUNT_OF(TRIMS)) - 1]
                               : (trim){{1, 1}, TRAINED_RETREATS[net.index], {1, 1}};
    // Creep wipes out relief on soil in proportion to its size: a bump's life goes with the square
    // of its width (Culling 1960), and what makes bumps with the width. Rock keeps more.
    double share = fmin(cell / net.finest_of_all, 1), fine = 1 - share;
    double early_share =
        net.is_built_in ? fmin(cell / net.finest_of_all / EARLY_HANDOVER, 1) : share;
    double worn = 1 - early_share;
    return (level_rules){
        .net = net,
        .seed = node_seed + 0x9e3779b9U * (uint32_t)level,
        .follows_input = follows_input,
        .runs_network = !follows_input && share > LEAST_NETWORK_SHARE,
        .gain = start->follows_erosion ? own.eroded_gain : own.gain,
        .share = {share, sqrt(share)},
        .plain_share = early_share,
        .retreat = {between(own.retreat.hills, FINE_RETREAT, worn),
                    between(own.retreat.mountains, FINE_RETREAT, worn)},
        .spared = {1, FINE_SPARED * worn},
        .springs = fine,
        .faint_bends = FAINT_BENDS * early_share,
        .bumps = {between(own.bumps, FINE_BUMPS.soil, fine),
                  between(own.bumps, FINE_BUMPS.rock, fine)},
        .ledges = {between(own.ledges, 0, fine), between(own.ledges, FINE_LEDGES, fine)},
        .least_bumpy_slope = LEAST_BUMPY_SLOPE * fine,
        .bed_thickness = between(BED_CELLS, FINE_BED_CELLS, fine),
    };
}
