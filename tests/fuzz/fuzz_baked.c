// Builds from the stored sample of baked data, whose index is replaced by the input's first line
// and the start of whose shapes by the rest. The checksum is right, so it hides nothing.
#include "fuzzer.h"

#include "base/file.h"

#include <terrain/terrain.h>

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define SAMPLE SOURCE_FOLDER "/tests/export/baked-1/"
#define SHAPES_AT "\"type\":\"shapes\",\"offset\":"

static char *write_changed_sample(const uint8_t *bytes, size_t count)
{
    size_t length = 0;
    char *sample = file_read(SAMPLE "world.baked", SIZE_MAX, &length, NULL);
    char *index = strchr(sample, '\n') + 1, *parts = strchr(index, '\n') + 1;
    char *shapes = parts + strtol(strstr(index, SHAPES_AT) + strlen(SHAPES_AT), NULL, 10);
    XXH128_canonical_t checksum;
    char *end = sample + length - sizeof checksum;
    const uint8_t *newline = memchr(bytes, '\n', count);
    size_t line = newline ? (size_t)(newline + 1 - bytes) : count;
    memcpy(shapes, bytes + line, count - line < (size_t)(end - shapes) ? count - line : 0);

    char *changed = malloc(length + count), *at = mempcpy(changed, sample, index - sample);
    at = mempcpy(mempcpy(at, bytes, line), parts, end - parts);
    XXH128_canonicalFromHash(&checksum, XXH3_128bits(changed, at - changed));
    at = mempcpy(at, &checksum, sizeof checksum);
    char *path = scratch_write("world.baked", changed, at - changed);
    free(changed);
    free(sample);
    return path;
}

static bool discard(void *user, const void *bytes, size_t count)
{
    (void)user, (void)bytes, (void)count;
    return true;
}

static void build(const terrain_graph *graph, const char *select, const char *format)
{
    static terrain_context *context;
    if (!context) {
        terrain_context_options uncached = {sizeof uncached, .cache_memory = -1};
        require((context = terrain_context_create(&uncached, NULL)));
    }
    terrain_error *error = NULL;
    terrain_export_options options = {sizeof options, .write = discard, .select = select,
                                      .format = format};
    bool ok = terrain_export(context, graph, &options, &error);
    require(ok == !error);
    terrain_error_free(error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *path = write_changed_sample(bytes, count);
    terrain_error *error = NULL;
    terrain_graph_options options = {sizeof options, .baked = scratch_folder()};
    terrain_graph *graph = terrain_graph_load(SAMPLE "graph.json", &options, &error);
    require(!graph != !error);
    if (graph) {
        build(graph, "share", "f32");
        build(graph, "rivers", "csv");
    }
    terrain_graph_free(graph);
    terrain_error_free(error);
    scratch_remove(path);
    return 0;
}
