// An operator's descriptor, which alone drives validation, the catalogue, the schema, the editor
// and the generic tests. The build registers every `const op op_NAME = {` under ops/FAMILY/.
#pragma once

#include "base/memory.h"
#include "device/kernel.h"
#include "kernels/sampling/lib/interpolation.h"
#include "ops/domain.h"
#include "ops/field.h"

#include <terrain/base.h>

typedef enum {
    // Links. These three are also the types of ports.
    OP_FIELD,  // or a plain number
    OP_COLORS, // or a plain colour
    OP_SHAPES,
    // Values.
    OP_NUMBER,
    OP_INTEGER,
    OP_BOOLEAN,
    OP_CHOICE,
    OP_SEED,
    OP_POSITION, // [x, y] in metres
    OP_PAIR,     // [x, y], or one number for both
    OP_RANGE,    // [low, high]
    OP_COLOR,    // "#rrggbb" or "#rrggbbaa"
    OP_CURVE,    // [[x, y], ...], x ascending
    OP_GRADIENT, // [[x, colour], ...], x ascending
    OP_POINTS,   // [[x, y] or an object, ...], which the operator's `load` reads
    OP_FORMULA,
    OP_FILE,
} op_type;

typedef struct {
    const char *name;
    op_type type;
    const char *unit;
    // Both zero allows any finite float. A link's values are not checked: kernels clamp them.
    double min, max;
    // The default of a number, an integer, a boolean or a field, and the index of a choice's.
    double initial;
    // The default of any other type, as JSON.
    const char *initial_json;
    // Ends with NULL; see OP_CHOICES.
    const char *const *choices;
    bool required;
    // Leaving it out has a meaning of its own, which `help` states. It still reads as `initial`.
    bool optional;
    const char *help;
} op_setting;

typedef struct {
    const char *name;
    op_type type;
    const char *unit;
    // The range that integer formats use unless told another; both zero if it has none.
    double min, max;
    const char *help;
    // How samples between those of a lattice are made.
    op_interpolation interpolation;
    // A world operator's port is 0 outside the world. For what the others give, see beyond.h.
    bool zero_outside;
    // The port is `input` reshaped. Off the solved lattice its change is added to the input, which
    // so keeps its detail. The change fades out beyond the world.
    bool reshapes_input;
    // It also leaves the coast at the operator's `sea_level` where it was.
    bool keeps_coast;
    // On a planet's own map it comes from `solve_map`.
    bool is_solved_on_map;
} op_port;

typedef enum { OP_POINT, OP_LOCAL, OP_WORLD } op_reach;

enum { OP_MOST_PORTS = 8 };

typedef struct node node;
typedef struct node_loader node_loader;
typedef struct op_call op_call;
typedef struct solution solution;
typedef struct world world;

typedef struct {
    const char *name;
    const char *summary;
    op_reach reach;
    // Its bits and defaults never change.
    bool frozen;
    int revision;
    // If set, it is refused on a planet. It follows "NAME cannot run on a planet: ".
    const char *flat_only;
    // Its stages give plain fields, which a closed world joins across its charts as it does ports.
    bool joins_stages;
    // It is the distance to a figure round its "center". On a wrapping map it runs for each of the
    // figure's nearest images, and the least is kept.
    bool is_figure;
    // Optional, for a local operator: whether its first port is simply "input" on so coarse a
    // lattice. A closed world then passes that on, and does not interpolate it from the charts.
    bool (*is_invisible)(const op_call *call, lattice grid);
    const op_setting *settings;
    size_t setting_count;
    // With none, it has one field called "output".
    const op_port *ports;
    size_t port_count;

    // Optional. A node that the loader adds to feed `setting`. `describe` gives its JSON without
    // "input", which it shares with this node, or NULL if none is needed. No `load` has run yet.
    struct {
        const char *setting;
        struct json_t *(*describe)(const node *self, const world *place);
    } implied;

    // Optional. Runs once when the graph is loaded, without a device: checks settings against each
    // other, opens files and fills `self->data`, which `unload` frees.
    bool (*load)(node *self, const node_loader *loader, terrain_error **error);
    void (*unload)(void *data);
    // Optional. For the node that the world is taken from, whose `load` came before the world.
    void (*settle)(node *self, const world *place);
    // Optional. Is told after `load` of each link to its first port, from a setting or, with NULL,
    // from an output. Returns the port that serves that use.
    int (*serve)(const node *self, const op_setting *reader, const terrain_observer *observer);

    // Optional, but for world operators and shapes. Runs once before any sample is asked for, and
    // what it keeps is cached: see solution.h.
    void (*solve)(op_call *call);
    // The window that `solve` works on, if not the world at its `cell` setting.
    window (*solved_window)(const node *self, const world *place);
    // In an endless world it scatters points, or indexes scattered ones, for each region that is
    // asked for. Its `run` must use op_solution_near().
    bool solves_regions;
    // For each cell of that window: peak bytes, and passes of a simple kernel.
    double solve_bytes, solve_work;
    // Optional. It costs at least as much as this many cells, however few that window has.
    double (*least_cells)(const node *self, const world *place);
    // Optional. Keeps buffers that follow from the rest of the solution, after `solve` or after
    // baked data has taken its place. They are never baked, so kernels can trust their indexes.
    void (*derive)(op_call *call, const solution *solved);
    // Optional. A second `solve`, on a planet's own map and only once that is asked for: see
    // planet_map.h.
    void (*solve_map)(op_call *call);

    // Computes ports on a domain: see call.h. A local operator is only ever given a window.
    // Without it, a world operator's ports are interpolated from its solution, and a point
    // operator launches `kernel` with GRID, POSITIONS if it `uses_position`, each port, and then
    // each setting as arguments.h passes its type.
    void (*run)(op_call *call);
    // Optional, for a world operator with no `run`: a port anywhere but on the solved samples, if
    // interpolation alone does not give it. Unlike a `run`, it may use only the solution's ports,
    // so bakes of earlier revisions still serve it.
    field (*sample_port)(op_call *call, size_t port);
    const device_kernel *kernel;
    bool uses_position;

    // JSON that shows the operator at its best on a 4 km world: {"nodes": {...}} with a node
    // called "sample". The generic tests and the reference's pictures use it. Without it, noise
    // feeds each required field.
    const char *sample;
} op;

#define OP_SETTINGS(list) .settings = (list), .setting_count = COUNT_OF(list)
#define OP_PORTS(list) .ports = (list), .port_count = COUNT_OF(list)
#define OP_CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

// Settings that many operators share.
#define OP_INPUT(text)                                                                             \
    {                                                                                              \
        "input", OP_FIELD, .required = true, .help = (text)                                        \
    }
#define OP_MASK                                                                                    \
    {                                                                                              \
        "mask", OP_FIELD, .min = 0, .max = 1, .initial = 1,                                        \
                          .help = "Where it acts: 1 in full, 0 not at all."                        \
    }
#define OP_OWN_SEED                                                                                \
    {                                                                                              \
        "seed", OP_SEED, .help = "Picks another random pattern."                                   \
    }
#define OP_CELL                                                                                    \
    {                                                                                              \
        "cell", OP_NUMBER, "m", 0, COARSEST_SPACING,                                               \
            .help = "Spacing to work at, if coarser than the world's; 0 uses the world's."         \
    }

typedef struct {
    const op *op;
    const char *family;
} op_entry;

// By family and then name; ends with a NULL `op`.
extern const op_entry op_registry[];

// NULL or -1 if there is none of that name.
const op *op_find(const char *name);
int op_setting_index(const op *self, const char *name);
int op_port_index(const op *self, const char *name);

// These two include the port that an operator has by default.
size_t op_port_count(const op *self);
const op_port *op_port_at(const op *self, size_t index);
