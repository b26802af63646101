#include "base/text.h"
#include "graph/describe.h"
#include "graph/names.h"

#include <string.h>

char *terrain_graph_summary_json(const terrain_graph *document, terrain_error **error)
{
    const graph *current = graph_of_document(document, error);
    char *text = current ? text_from_json(summary_json(current), error) : NULL;
    graph_release(current);
    return text;
}

char *terrain_operators_json(const char *name, terrain_error **error)
{
    json_t *catalogue = catalogue_json(), *entry, *found = NULL;
    if (!name || !catalogue) {
        return text_from_json(catalogue, error);
    }
    hint meant = {name};
    size_t index;
    json_array_foreach(catalogue, index, entry)
    {
        const char *candidate = json_string_value(json_object_get(entry, "name"));
        found = strcmp(candidate, name) == 0 ? json_incref(entry) : found;
        hint_consider(&meant, candidate);
    }
    if (!found) {
        fail(error, TERRAIN_BAD_INPUT, "there is no operator \"%s\"%s", name, hint_text(&meant));
    }
    json_decref(catalogue);
    return found ? text_from_json(found, error) : NULL;
}

char *terrain_schema_json(terrain_error **error)
{
    return text_from_json(schema_json(), error);
}
