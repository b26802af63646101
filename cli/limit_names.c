#include "limit_names.h"

#include "messages.h"
#include "values.h"

#include <string.h>

#define LIMIT(name, bits)                                                                          \
    {                                                                                              \
#name, offsetof(terrain_limits, name), bits                                                \
    }

// Each may be raised to 2^bits. The depth is bounded by the stack.
static const struct {
    const char *name;
    size_t offset;
    int bits;
} known[] = {
    LIMIT(graph_bytes, 40),    LIMIT(nodes, 32),         LIMIT(expanded_nodes, 32),
    LIMIT(subgraph_depth, 10), LIMIT(formula_bytes, 32), LIMIT(path_vertices, 32),
    LIMIT(samples, 50),        LIMIT(world_cells, 40),   LIMIT(import_cells, 40),
};

bool limits_assign(terrain_limits *limits, const char *assignment)
{
    size_t count = sizeof known / sizeof *known;
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(known[i].name);
        if (strncmp(assignment, known[i].name, length) == 0 && assignment[length] == '=') {
            uint64_t *value = (uint64_t *)((char *)limits + known[i].offset);
            return (parse_size(assignment + length + 1, value) && *value <= 1ULL
                                                                                << known[i].bits) ||
                   complain("--limit %s takes a number from 1 to 2^%d", known[i].name,
                            known[i].bits);
        }
    }
    complain("--limit takes NAME=VALUE, not \"%s\"; the names are:", assignment);
    for (size_t i = 0; i < count; i++) {
        fprintf(stderr, "  %s\n", known[i].name);
    }
    return false;
}
