#include "graph/graph_text.h"

#include <stdio.h>

static void each_mistake_is_named_at_its_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'nodes': {'hills': {'op': 'noise', 'wavelenght': 5}}",
         "/nodes/hills/wavelenght: noise has no such setting; did you mean 'wavelength'?"},
        {"'nodes': {'a': {'op': 'niose'}}",
         "/nodes/a/op: there is no operator 'niose'; did you mean 'noise'?"},
        {"'nodes': {'a': {}}", "/nodes/a: a node needs 'op'"},
        {"'nodes': {'a': 3}", "/nodes/a: must be an object, not 3"},
        {"'nodes': []", "/nodes: must be an object"},
        {"'nodes': {'a/b': {'op': 'noise'}}", "/nodes/a~1b: a name has only"},
        {"'node': {}", "/node: unknown key; did you mean 'nodes'?"},
        {"'nodes': {'a': {'op': 'noise', 'octaves': 25}}",
         "/nodes/a/octaves: must be from 1 to 24, not 25"},
        {"'nodes': {'a': {'op': 'noise', 'octaves': 2.5}}", "must be a whole number, not 2.5"},
        {"'nodes': {'a': {'op': 'noise', 'octaves': '3'}}", "must be a whole number, not '3'"},
        {"'nodes': {'a': {'op': 'noise', 'octaves': null}}", "not null"},
        {"'nodes': {'a': {'op': 'noise', 'seed': -1}}",
         "/nodes/a/seed: must be from 0 to 4294967295"},
        {"'nodes': {'a': {'op': 'noise', 'basis': 'Perlin'}}", "did you mean 'perlin'?"},
        {"'nodes': {'a': {'op': 'noise', 'basis': 7}}", "must be one of perlin"},
        {"'nodes': {'a': {'op': 'noise', 'octaves': '@a'}}", "not the link '@a'"},
        {"'nodes': {'a': {'op': 'noise', 'octaves': '$n'}}", "there is no parameter 'n'"},
        {"'nodes': {'a': {'op': 'power'}}", "/nodes/a/input: is missing"},
        {"'nodes': {'a': {'op': 'expression', 'a': 1e39}}", "/nodes/a/a: must be from"},
        {"'nodes': {'hill': {'op': 'noise'}, 'b': {'op': 'expression', 'a': '@hil'}}",
         "/nodes/b/a: there is no node 'hil'; did you mean 'hill'?"},
        {"'nodes': {'a': {'op': 'noise'}}, 'outputs': {'h': '@a.flow'}",
         "/outputs/h: noise has no port 'flow'"},
        {"'nodes': {'a': {'op': 'noise'}}, 'outputs': {'h': 'a'}", "/outputs/h: must be a link"},
        {"'nodes': {'a': {'op': 'noise'}}, 'outputs': {'h': {'from': '@a', 'range': [5, 1]}}",
         "/outputs/h/range"},
        {"'nodes': {'a': {'op': 'noise'}}, 'outputs': {'h': {'from': '@a', 'format': 'jpg'}}",
         "/outputs/h/format: there is no format 'jpg'"},
        {"'nodes': {'a': {'op': 'expression', 'a': '@b'}, 'b': {'op': 'expression', 'c': '@a'}}",
         "/nodes/b/c: this link closes a cycle: a -> b -> a"},
        {"'nodes': {'a': {'op': 'expression', 'formula': 'a + * 2'}}",
         "/nodes/a/formula: column 5"},
        {"'params': {'p': '=$q', 'q': '=$p'}", "depends on itself"},
        {"'params': {'p': {'default': 9, 'max': 5}}", "/params/p/default: must be from"},
        {"'params': {'p': 99}, 'nodes': {'a': {'op': 'noise', 'octaves': '$p'}}",
         "not 99 (from $p)"},
        {"'seed': 1, 'seed': 2", "line 1, column 32: duplicate object key"},
        {"'seed': 1,", "no comma after the last item"},
        {"'world': {'resolution': 0}", "/world/resolution: must be a whole number of samples"},
        {"'world': {'size': 1, 'resolution': 100000}", "spacing is limited"},
        {"'world': {'center': [1e9, 0]}", "reaches past the limit"},
        {"'world': {'anchor': [10, 95]}", "latitude"},
        {"'world': {'from': '@a'}, 'nodes': {'a': {'op': 'noise'}}",
         "noise has no grid of its own"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], TERRAIN_BAD_INPUT, cases[i][1]);
    }
}

static void all_mistakes_come_at_once_without_their_consequences(void **state)
{
    (void)state;
    terrain_error *error = NULL;
    try_graph("'world': {'sise': 1}, 'params': {'p': '=1 +'}, 'nodes': {"
              "'a': {'op': 'nothing'}, 'b': {'op': 'expression', 'a': '@a', 'b': '$p', 'c': '@z'},"
              "'c': {'op': 'expression', 'formula': '('}}, 'outputs': {'h': '@a'}",
              (terrain_graph_options){0}, &error);
    assert_int_equal(error_count(error), 5);
    terrain_error_free(error);
}

static void text_loads_as_people_save_it(void **state)
{
    (void)state;
    char *text = with_quotes(strdup("\xef\xbb\xbf{'version': 1.0,\r\n'nodes': {'山-1': "
                                    "{'op': 'noise', 'octaves': 3.0}}}\r\n"));
    terrain_error *error = NULL;
    terrain_graph_free(terrain_graph_parse(text, strlen(text), NULL, &error));
    assert_no_error(error);
    free(text);
    assert_null(terrain_graph_parse("\xff\xfe{\0}\0", 6, NULL, &error));
    assert_error(&error, TERRAIN_BAD_INPUT, "UTF-16");
    assert_null(terrain_graph_parse("{\"version\": 2, \"new\": 1}", 24, NULL, &error));
    assert_int_equal(error_count(error), 1);
    assert_error(&error, TERRAIN_BAD_INPUT, "newer");
}

static hash key_of(const char *members)
{
    const graph *loaded = graph_of(members);
    hash key = selected(loaded, NULL)->key;
    graph_release(loaded);
    return key;
}

static void keys_follow_results_and_not_spelling(void **state)
{
    (void)state;
    hash plain = key_of("'nodes': {'a': {'op': 'noise', 'octaves': 3}, "
                        "'b': {'op': 'expression', 'a': '@a'}}, 'outputs': {'h': '@b'}");
    hash respelt = key_of("'params': {'n': 6}, 'seed': 0, 'ui': [1], 'nodes': {"
                          "'y': {'a': '@x.output', 'op': 'expression', 'note': '@no'},"
                          "'x': {'op': 'noise', 'octaves': '=$n / 2', 'seed': 0}},"
                          "'outputs': {'other': {'from': '@y'}}");
    assert_true(hash_equal(plain, respelt));
    static const char *const changes[][3] = {
        {"'seed': 1,", "3", "a"}, {"", "4", "a"}, {"", "3, 'seed': 1", "a"}, {"", "3", "b"}};
    hash keys[COUNT_OF(changes) + 1] = {plain};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        char *members = text_format("%s 'nodes': {'a': {'op': 'noise', 'octaves': %s}, 'b': {'op': "
                                    "'expression', '%s': '@a'}}, 'outputs': {'h': '@b'}",
                                    changes[i][0], changes[i][1], changes[i][2]);
        keys[i + 1] = key_of(members);
        for (size_t j = 0; j <= i; j++) {
            assert_false(hash_equal(keys[j], keys[i + 1]));
        }
        free(members);
    }
}

static void assert_world(const char *members, terrain_graph_options options, int64_t columns,
                         int64_t rows, double x, double y, double spacing)
{
    const graph *loaded = graph_with(members, options);
    window area = loaded->world.window;
    assert_int_equal(area.columns, columns);
    assert_int_equal(area.rows, rows);
    assert_true(coordinate_to_metres(area.lattice.x) == x);
    assert_true(coordinate_to_metres(area.lattice.y) == y);
    assert_true(lattice_spacing_x(area.lattice) == spacing);
    graph_release(loaded);
}

static void worlds_put_samples_where_their_layout_says(void **state)
{
    (void)state;
    typedef terrain_graph_options with;
    const char *cells = "'world': {'size': [80, 40], 'resolution': [8, 5], 'center': [100, 0]}";
    assert_world(cells, (with){0}, 8, 5, 65, 16, 10);
    assert_world(cells, (with){.resolution = "2x"}, 16, 10, 62.5, 18, 5);
    assert_world(cells, (with){.resolution = "4x2"}, 4, 2, 70, 10, 20);
    assert_world(cells, (with){.resolution = "5", .layout = "vertex"}, 5, 5, 60, 20, 20);
    assert_world("'world': {'size': 8, 'resolution': 5, 'layout': 'vertex'}",
                 (with){.resolution = "4x"}, 17, 17, -4, 4, 0.5);
    static const char *const wrong[] = {"", "x", "0x10", "-4", "4x4x", "1e3", "2.5", "8x0", "1..x"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        terrain_error *error = NULL;
        assert_null(try_graph(cells, (with){.resolution = wrong[i]}, &error));
        assert_error(&error, TERRAIN_BAD_INPUT, "resolution");
    }
}

static void options_replace_parameters(void **state)
{
    (void)state;
    const char *members = "'params': {'n': 2, 'twice': '=2 * $n', 'text': 'a'}, 'nodes': {'a': "
                          "{'op': 'expression', 'a': '$twice', 'formula': '$text'}}";
    const char *params[] = {"n=1", "n=5", "text=12", "m=1"};
    const graph *loaded =
        graph_with(members, (terrain_graph_options){.params = params, .param_count = 3});
    assert_true(node_number(selected(loaded, "@a"), "a") == 10);
    assert_string_equal(node_value_of(selected(loaded, "@a"), "formula")->text, "12");
    graph_release(loaded);
    terrain_error *error = NULL;
    try_graph(members, (terrain_graph_options){.params = params, .param_count = 4}, &error);
    assert_error(&error, TERRAIN_BAD_INPUT, "there is no parameter \"m\"");
}

static void the_longest_chain_is_sorted_and_a_longer_one_refused(void **state)
{
    (void)state;
    TEXT_STREAM(stream, members);
    fputs("'nodes': {", stream);
    for (int i = 9999; i > 0; i--) {
        fprintf(stream, "'n%d': {'op': 'expression', 'a': '@n%d'},", i, i - 1);
    }
    fputs("'n0': {'op': 'noise'}}", stream);
    fclose(stream);
    const graph *loaded = graph_of(members);
    assert_int_equal(loaded->node_count, 10000);
    for (size_t i = 1; i < loaded->node_count; i++) {
        assert_ptr_equal(node_value_of(loaded->nodes[i], "a")->link.node, loaded->nodes[i - 1]);
    }
    graph_release(loaded);
    terrain_error *error = NULL;
    terrain_limits limits = {sizeof limits, .nodes = 9999};
    try_graph(members, (terrain_graph_options){.limits = &limits}, &error);
    assert_error(&error, TERRAIN_OVER_LIMIT, "(nodes)");
    free(members);
}

static void count_warning(void *count, const char *message)
{
    *(int *)count += strstr(message, "revision 77") != NULL;
}

static void another_revision_draws_a_warning(void **state)
{
    (void)state;
    int count = 0;
    graph_release(graph_with("'nodes': {'a': {'op': 'noise', 'revision': 77}, 'b': {'op': 'dunes', "
                             "'revision': 77}, 'c': {'op': 'noise', 'revision': 1}}",
                             (terrain_graph_options){.observer = {NULL, count_warning, &count}}));
    assert_int_equal(count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_is_named_at_its_place),
        cmocka_unit_test(all_mistakes_come_at_once_without_their_consequences),
        cmocka_unit_test(text_loads_as_people_save_it),
        cmocka_unit_test(keys_follow_results_and_not_spelling),
        cmocka_unit_test(worlds_put_samples_where_their_layout_says),
        cmocka_unit_test(options_replace_parameters),
        cmocka_unit_test(the_longest_chain_is_sorted_and_a_longer_one_refused),
        cmocka_unit_test(another_revision_draws_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
