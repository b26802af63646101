// Random graphs of every operator are refused as input should be, or give finite samples that are
// the same whole, in windows and from the cache, on flat, wrapping and spherical worlds. With a
// DEVICE, that must give the same bits too.
//
// usage: test_hardening_random_graphs [FIRST_SEED COUNT [DEVICE]]
#include "hardening/random_graph.h"
#include "support/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 3, WINDOWS = 3 };

// Settings at their extremes can ask for more than a test should wait for.
#define MOST_WORK 1e8

static terrain_context *uncached, *cached, *other_device;
static json_t *catalogue;
static size_t evaluated[WORLD_KINDS];

static int channels_of(const random_port *port)
{
    return strcmp(port->type, "colors") == 0 ? 4 : strcmp(port->type, "field") == 0;
}

static bool is_refusal(terrain_error *error)
{
    terrain_status status = terrain_error_status(error);
    if (status != TERRAIN_BAD_INPUT && status != TERRAIN_OVER_LIMIT &&
        status != TERRAIN_NO_MEMORY) {
        assert_no_error(error);
    }
    if (error) {
        print_message("%s\n", terrain_error_message(error));
    }
    terrain_error_free(error);
    return status != TERRAIN_OK;
}

static bool is_affordable(const random_graph *drawn, const terrain_graph *source,
                          const terrain_request *request)
{
    double work = 0;
    for (size_t i = 0; i < drawn->port_count && work < MOST_WORK; i++) {
        terrain_error *error = NULL;
        char *text = terrain_plan_json(source, request, drawn->ports[i].link, &error);
        json_t *cost = is_refusal(error) ? NULL : json_loads(text, 0, NULL);
        work += cost ? json_number_value(json_object_get(cost, "work")) : MOST_WORK;
        json_decref(cost);
        terrain_free(text);
    }
    return work < MOST_WORK;
}

static void assert_finite(const random_port *port, picture image)
{
    for (int64_t i = 0; !port->may_be_void && i < image.columns * image.rows * image.channels;
         i++) {
        if (!isfinite(image.values[i])) {
            fail_msg("%s holds %g", port->link, image.values[i]);
        }
    }
}

static void assert_windows_match(random_graph *drawn, const terrain_graph *source,
                                 const random_port *port, picture whole)
{
    print_message("windows of %s\n", port->link);
    for (int i = 0; i < WINDOWS; i++) {
        int64_t column = random_below(drawn, whole.columns), row = random_below(drawn, whole.rows);
        terrain_window area = {column - MARGIN, row - MARGIN};
        area.columns = 1 + random_below(drawn, whole.columns - column);
        area.rows = 1 + random_below(drawn, whole.rows - row);
        picture part = render(i ? cached : uncached, source, port->link, whole.channels, area);
        assert_crop(whole, part, column, row);
        free(part.values);
    }
}

static bool discard(void *user, const void *bytes, size_t count)
{
    (void)user, (void)bytes, (void)count;
    return true;
}

static void export_port(const terrain_graph *source, const random_port *port)
{
    terrain_error *error = NULL;
    terrain_export_options options = {sizeof options, .write = discard, .select = port->link,
                                      .format = channels_of(port) ? "png" : "geojson"};
    terrain_export(cached, source, &options, &error);
    is_refusal(error);
}

static void assert_devices_agree(const terrain_graph *source, const terrain_request *request,
                                 const random_port *port, picture whole)
{
    print_message("%s on the other device\n", port->link);
    picture other = render(other_device, source, port->link, whole.channels, request->window);
    assert_crop(whole, other, 0, 0);
    free(other.values);
}

// Every port at once, so that the planner merges what the windows then ask for one at a time.
static void check_ports(random_graph *drawn, const terrain_graph *source,
                        const terrain_request *request)
{
    terrain_window area = request->window;
    terrain_target targets[MOST_RANDOM_PORTS];
    const random_port *ports[MOST_RANDOM_PORTS];
    size_t count = 0;
    for (size_t i = 0; i < drawn->port_count; i++) {
        ports[count] = &drawn->ports[i];
        if (channels_of(ports[count])) {
            float *samples = calloc((size_t)(area.columns * area.rows), 4 * sizeof(float));
            targets[count++] = (terrain_target){sizeof *targets, samples, drawn->ports[i].link};
        }
    }
    terrain_error *error = NULL;
    if (count) {
        terrain_evaluate(uncached, source, request, targets, count, &error);
    }
    bool refused = is_refusal(error);
    for (size_t i = 0; i < count; i++) {
        picture whole = {targets[i].samples, area.columns, area.rows, channels_of(ports[i])};
        if (!refused) {
            assert_finite(ports[i], whole);
        }
        if (!refused && other_device) {
            assert_devices_agree(source, request, ports[i], whole);
        }
        if (!refused && (i == count - 1 || random_below(drawn, (int64_t)count) < 2)) {
            assert_windows_match(drawn, source, ports[i], whole);
        }
        free(whole.values);
    }
    if (!refused) {
        export_port(source, &drawn->ports[drawn->port_count - 1]);
        evaluated[drawn->kind]++;
    }
}

static void runs_or_is_refused(void **state)
{
    random_graph drawn = random_graph_of(catalogue, strtoul(*state, NULL, 10));
    char *text = json_dumps(drawn.document, JSON_COMPACT);
    printf("%s\n", text);
    fflush(stdout);
    free(text);
    terrain_error *error = NULL;
    terrain_graph *source = graph_try(drawn.document, &error);
    terrain_world place = {sizeof place};
    if (!is_refusal(error) && terrain_graph_world(source, &place, NULL)) {
        terrain_request request = {
            sizeof request,
            .window = {-MARGIN, -MARGIN, place.columns + 2 * MARGIN, place.rows + 2 * MARGIN}};
        if (is_affordable(&drawn, source, &request)) {
            check_ports(&drawn, source, &request);
        }
    }
    terrain_graph_free(source);
    json_decref(drawn.document);
}

static terrain_context *context_on(const char *name)
{
    terrain_error *error = NULL;
    terrain_context_options options = {sizeof options, .device = name};
    terrain_context *context = terrain_context_create(&options, &error);
    assert_no_error(error);
    return context;
}

// A generator whose graphs were mostly refused would test nothing.
static bool has_tested_enough(size_t count)
{
    printf("Of %zu graphs, %zu flat, %zu wrapping and %zu spherical ones were evaluated\n", count,
           evaluated[FLAT_WORLD], evaluated[WRAPPING_WORLD], evaluated[SPHERICAL_WORLD]);
    // Planets refuse the most: about two graphs in three.
    size_t all = 0;
    bool has_each_kind = true;
    for (int kind = 0; kind < WORLD_KINDS; kind++) {
        all += evaluated[kind];
        has_each_kind &= evaluated[kind] >= count / WORLD_KINDS / 6;
    }
    return has_each_kind && all >= count / 2;
}

int main(int argc, char **argv)
{
    char *text = terrain_operators_json(NULL, NULL);
    catalogue = json_loads(text, 0, NULL);
    terrain_free(text);
    size_t first = argc > 2 ? strtoul(argv[1], NULL, 10) : 1;
    size_t count = argc > 2 ? strtoul(argv[2], NULL, 10) : 2 * json_array_size(catalogue);
    struct CMUnitTest *tests = calloc(count, sizeof *tests);
    char(*seeds)[32] = calloc(count, sizeof *seeds);
    for (size_t i = 0; i < count; i++) {
        snprintf(seeds[i], sizeof *seeds, "%zu", first + i);
        tests[i] = (struct CMUnitTest){seeds[i], runs_or_is_refused, .initial_state = seeds[i]};
    }
    context_setup((void **)&uncached);
    cached = terrain_context_create(NULL, NULL);
    other_device = argc > 3 ? context_on(argv[3]) : NULL;
    int failed = _cmocka_run_group_tests("random graphs", tests, count, NULL, NULL);
    terrain_context_free(other_device);
    terrain_context_free(uncached);
    terrain_context_free(cached);
    json_decref(catalogue);
    free(tests);
    free(seeds);
    return !has_tested_enough(count) || failed;
}
