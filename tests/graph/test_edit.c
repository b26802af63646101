#include "base/file.h"
#include "base/os/files.h"
#include "graph/graph_text.h"

#include <math.h>
#include <pthread.h>

static void set(terrain_graph *document, const char *pointer, const char *json)
{
    char *text = json ? with_quotes(strdup(json)) : NULL;
    terrain_error *error = NULL;
    terrain_graph_set(document, pointer, text, &error);
    assert_no_error(error);
    free(text);
}

static const graph *current(const terrain_graph *document)
{
    terrain_error *error = NULL;
    const graph *loaded = graph_of_document(document, &error);
    assert_no_error(error);
    return loaded;
}

static void a_graph_built_by_calls_saves_and_loads_the_same(void **state)
{
    (void)state;
    const char *path = BUILD_FOLDER "/tests/saved_graph.json";
    terrain_graph *built = terrain_graph_create(NULL, NULL);
    terrain_error *error = NULL;
    set(built, "/outputs/height", "'@hills'");
    assert_null(graph_of_document(built, &error));
    assert_error(&error, TERRAIN_BAD_INPUT, "there is no node \"hills\"");
    set(built, "/nodes/hills", "{'op': 'noise', 'gain': 0.1, 'ui': {'a/b': [1]}}");
    set(built, "/nodes/hills/ui/a~1b/-", "2");
    char *gain = terrain_graph_get(built, "/nodes/hills/gain", NULL);
    assert_string_equal(gain, "0.1");
    assert_true(terrain_graph_set_number(built, "/nodes/hills/wavelength", 1000.0 / 3, NULL));
    assert_true(terrain_graph_save(built, path, NULL));

    terrain_graph *loaded = terrain_graph_load(path, NULL, &error);
    assert_no_error(error);
    const graph *before = current(built), *after = current(loaded);
    assert_true(hash_equal(selected(before, NULL)->key, selected(after, NULL)->key));
    char *kept = terrain_graph_get(loaded, "/nodes/hills/ui/a~1b/1", NULL);
    assert_string_equal(kept, "2");
    terrain_free(kept);
    terrain_free(gain);
    graph_release(before);
    graph_release(after);
    terrain_graph_free(built);
    terrain_graph_free(loaded);
}

static void saving_replaces_no_file_that_it_reads(void **state)
{
    (void)state;
    const char *own = BUILD_FOLDER "/tests/reader.json", *read = BUILD_FOLDER "/tests/read.csv";
    static const char points[] = "x,y\n1,2\n";
    assert_true(file_write(read, points, strlen(points), NULL));
    terrain_graph *built = terrain_graph_create(NULL, NULL);
    set(built, "/nodes/spots", "{'op': 'points', 'file': '" BUILD_FOLDER "/tests/read.csv'}");
    set(built, "/outputs/spots", "'@spots'");
    assert_true(terrain_graph_save(built, own, NULL));
    terrain_graph *loaded = terrain_graph_load(own, NULL, NULL);
    assert_true(terrain_graph_save(loaded, own, NULL));
    terrain_error *error = NULL;
    assert_false(terrain_graph_save(built, read, &error));
    assert_error(&error, TERRAIN_BAD_INPUT, "is a file that the graph reads");
    assert_int_equal(file_facts_of(read).bytes, strlen(points));
    terrain_graph_free(built);
    terrain_graph_free(loaded);
}

static void a_failed_edit_changes_nothing(void **state)
{
    (void)state;
    terrain_graph *document = terrain_graph_create(NULL, NULL);
    set(document, "/ui", "[1]");
    char *before = terrain_graph_get(document, "", NULL);
    static const char *const edits[][2] = {
        {"nodes", "1"},    {"/version/x", "1"}, {"/ui/5", "1"},       {"/nodes/a", NULL},
        {"/nodes/a", "{"}, {"", NULL},          {"/nodes/\xff", "1"}, {NULL, "1"}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        terrain_error *error = NULL;
        assert_false(terrain_graph_set(document, edits[i][0], edits[i][1], &error));
        assert_error(&error, TERRAIN_BAD_INPUT, "");
    }
    assert_false(terrain_graph_set_number(document, "/seed", NAN, NULL));
    char *after = terrain_graph_get(document, "", NULL);
    assert_string_equal(before, after);
    terrain_free(before);
    terrain_free(after);
    terrain_graph_free(document);
}

static void *edit_often(void *document)
{
    for (int i = 0; i < 500; i++) {
        terrain_graph_set(document, "/nodes/e/formula", i % 2 ? "\"a\"" : "\"b + 1\"", NULL);
    }
    return NULL;
}

static void a_graph_in_use_does_not_see_edits(void **state)
{
    (void)state;
    terrain_graph *document = terrain_graph_create(NULL, NULL);
    set(document, "/nodes/e", "{'op': 'expression', 'formula': 'x + y'}");
    const graph *held = current(document);
    pthread_t editor;
    pthread_create(&editor, NULL, edit_often, document);
    for (int i = 0; i < 500; i++) {
        graph_release(current(document));
    }
    pthread_join(editor, NULL);
    set(document, "/nodes/e", NULL);
    terrain_graph_free(document);
    assert_string_equal(node_value_of(selected(held, "@e"), "formula")->text, "x + y");
    graph_release(held);
}

static void an_array_is_copied_and_gives_the_world(void **state)
{
    (void)state;
    terrain_graph *document = terrain_graph_create(NULL, NULL);
    set(document, "/nodes/own", "{'op': 'import', 'file': 'array:own', 'spacing': 10}");
    set(document, "/world/from", "'@own'");
    terrain_error *error = NULL;
    assert_null(graph_of_document(document, &error));
    assert_error(&error, TERRAIN_BAD_INPUT, "no array \"own\"");
    float samples[2][4] = {{1, 2, 3}, {4, 5, 6}};
    hash keys[3];
    for (int i = 0; i < 3; i++) {
        // First the padding changes, and then a sample.
        samples[1][i == 2 ? 0 : 3]++;
        assert_true(
            terrain_graph_set_array(document, "own", *samples, 3, 2, sizeof *samples, NULL));
        const graph *loaded = current(document);
        keys[i] = selected(loaded, "@own")->key;
        graph_release(loaded);
    }
    assert_true(hash_equal(keys[0], keys[1]));
    assert_false(hash_equal(keys[1], keys[2]));
    terrain_world place = {sizeof place};
    assert_true(terrain_graph_world(document, &place, NULL));
    assert_true(place.columns == 3 && place.rows == 2 && place.x == -10 && place.y == 5);
    assert_false(terrain_graph_set_array(document, "own", *samples, 1 << 20, 1 << 20, 0, &error));
    assert_error(&error, TERRAIN_OVER_LIMIT, "import_cells");
    terrain_graph_free(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_built_by_calls_saves_and_loads_the_same),
        cmocka_unit_test(saving_replaces_no_file_that_it_reads),
        cmocka_unit_test(a_failed_edit_changes_nothing),
        cmocka_unit_test(a_graph_in_use_does_not_see_edits),
        cmocka_unit_test(an_array_is_copied_and_gives_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
