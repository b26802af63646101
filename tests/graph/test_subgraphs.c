#include "base/file.h"
#include "graph/embedded.h"
#include "graph/graph_text.h"

#define FOLDER BUILD_FOLDER "/tests/subgraph_files"
#define SCALE                                                                                      \
    "'subgraphs': {'scale': {'params': {'input': {'type': 'field'}, 'by': {'default': 2, 'min': "  \
    "0, 'max': 9}}, 'nodes': {'n': {'op': 'expression', 'a': '$input', 'b': '=$by + 1'}},"         \
    "'outputs': {'same': '$input', 'output': '@n'}}},"

static void an_instance_equals_its_nodes_written_out(void **state)
{
    (void)state;
    const graph *loaded =
        graph_of(SCALE "'nodes': {'n': {'op': 'noise'}, 's': {'op': 'scale', 'input': '@n', 'by': "
                       "4}, 'plain': {'op': 'expression', 'a': '@s.same', 'b': 5}}");
    assert_true(hash_equal(selected(loaded, "@s")->key, selected(loaded, "@plain")->key));
    assert_string_equal(selected(loaded, "@s")->name, "s/n");
    assert_ptr_equal(selected(loaded, "@s.same"), selected(loaded, "@n"));
    graph_release(loaded);
}

static void instances_are_checked_like_operators(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {SCALE "'nodes': {'s': {'op': 'scale'}}", "/nodes/s/input: is missing"},
        {SCALE "'nodes': {'s': {'op': 'scale', 'input': '@z'}}",
         "/nodes/s/input: there is no node 'z'"},
        {SCALE "'nodes': {'s': {'op': 'scale', 'input': 1, 'by': 10}}",
         "/nodes/s/by: must be from 0 to 9"},
        {SCALE "'nodes': {'s': {'op': 'scale', 'bi': 1}}",
         "scale has no such setting; did you mean 'by'?"},
        {SCALE "'nodes': {'s': {'op': 'scale', 'input': '@s'}}", "closes a cycle"},
        {SCALE "'nodes': {'s': {'op': 'scale', 'input': '@s.same'}}", "is it in a cycle?"},
        {"'subgraphs': {'a': {'nodes': {'n': {'op': 'b'}}}, 'b': {'nodes': {'n': {'op': 'a'}}}},"
         "'nodes': {'n': {'op': 'a'}}",
         "/subgraphs/b/nodes/n/op: the subgraph 'a' uses itself"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], TERRAIN_BAD_INPUT, cases[i][1]);
    }
}

static void subgraphs_shadow_operators_and_have_seeds(void **state)
{
    (void)state;
    const graph *loaded = graph_of(
        "'subgraphs': {'blur': {'params': {'r': '=random(5, 15)'}, 'nodes': {'n': {'op': 'noise', "
        "'amplitude': '$r'}}, 'outputs': {'h': '@n'}}}, 'nodes': {'a': {'op': 'blur'},"
        "'b': {'op': 'blur'}, 'c': {'op': 'blur', 'seed': 1}}");
    const node *a = selected(loaded, "@a"), *c = selected(loaded, "@c");
    assert_true(hash_equal(a->key, selected(loaded, "@b")->key));
    assert_int_not_equal(a->seed, c->seed);
    assert_true(node_number(a, "amplitude") != node_number(c, "amplitude"));
    graph_release(loaded);
}

static void assert_nesting_refused(int levels, const char *second_node, const char *limit)
{
    TEXT_STREAM(stream, members);
    fputs("'subgraphs': {'s0': {'nodes': {'a': {'op': 'noise'}}, 'outputs': {'h': '@a'}}", stream);
    for (int i = 1; i <= levels; i++) {
        char *own = text_format("s%d", i - 1);
        fprintf(
            stream,
            ", 's%d': {'nodes': {'a': {'op': '%s'}, 'b': {'op': '%s'}}, 'outputs': {'h': '@a'}}", i,
            own, second_node ? second_node : own);
        free(own);
    }
    fprintf(stream, "}, 'nodes': {'a': {'op': 's%d'}}", levels);
    fclose(stream);
    assert_refused(members, TERRAIN_OVER_LIMIT, limit);
    free(members);
}

static void explosive_and_deep_nesting_are_refused(void **state)
{
    (void)state;
    assert_nesting_refused(30, NULL, "(expanded_nodes)");
    assert_nesting_refused(32, "noise", "(subgraph_depth)");
}

static void write_file(const char *path, const char *text)
{
    char *json = with_quotes(strdup(text));
    assert_true(file_write(path, json, strlen(json), NULL));
    free(json);
}

static char *resolve_within_folder(void *user, const char *name)
{
    (void)user;
    return strstr(name, "..") ? NULL : text_format(FOLDER "/%s", name);
}

static void files_are_relative_to_the_file_that_names_them(void **state)
{
    (void)state;
    write_file(FOLDER "/parts/inner.json",
               "{'nodes': {'n': {'op': 'noise'}}, 'outputs': {'h': '@n'}}");
    write_file(FOLDER "/parts/outer.json",
               "{'version': 1, 'subgraphs': {'inner': 'inner.json'},"
               "'nodes': {'i': {'op': 'inner'}}, 'outputs': {'h': '@i'}}");
    write_file(FOLDER "/loop.json",
               "{'subgraphs': {'again': './loop.json'}, 'nodes': {'n': {'op': 'again'}}}");
    terrain_graph_options options = {.folder = FOLDER};
    const graph *loaded =
        graph_with("'subgraphs': {'s': 'parts/outer.json'}, 'nodes': {'a': {'op': 's'}}", options);
    assert_string_equal(selected(loaded, "@a")->name, "a/i/n");
    graph_release(loaded);
    terrain_error *error = NULL;
    try_graph("'subgraphs': {'s': 'loop.json'}, 'nodes': {'a': {'op': 's'}}", options, &error);
    assert_error(&error, TERRAIN_BAD_INPUT, "loop.json: /nodes/n/op: the subgraph");
}

static void a_resolver_decides_what_is_read_and_nothing_leaks(void **state)
{
    (void)state;
    write_file(FOLDER "/other.json", "{'private': 1}");
    write_file(FOLDER "/other.txt", "private");
    static const char *const names[] = {"other.json", "other.txt", "absent.json", "../other.json"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *members = text_format("'subgraphs': {'s': '%s'}", names[i]);
        terrain_error *error = NULL;
        try_graph(members, (terrain_graph_options){.resolve_file = resolve_within_folder}, &error);
        assert_null(strstr(terrain_error_message(error), "private"));
        assert_null(strstr(terrain_error_message(error), FOLDER));
        assert_error(&error, TERRAIN_BAD_INPUT, "/subgraphs/s: ");
        free(members);
    }
}

static void a_copy_of_a_landform_equals_it(void **state)
{
    (void)state;
    for (const landform *entry = landforms; entry->name; entry++) {
        assert_true(file_write(FOLDER "/copy.json", entry->json, strlen(entry->json), NULL));
        char *members = text_format("'subgraphs': {'copy': 'copy.json'}, 'nodes': {'a': {'op': "
                                    "'copy'}, 'b': {'op': '%s'}}",
                                    entry->name);
        const graph *loaded = graph_with(members, (terrain_graph_options){.folder = FOLDER});
        assert_true(hash_equal(selected(loaded, "@a")->key, selected(loaded, "@b")->key));
        graph_release(loaded);
        free(members);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_instance_equals_its_nodes_written_out),
        cmocka_unit_test(instances_are_checked_like_operators),
        cmocka_unit_test(subgraphs_shadow_operators_and_have_seeds),
        cmocka_unit_test(explosive_and_deep_nesting_are_refused),
        cmocka_unit_test(files_are_relative_to_the_file_that_names_them),
        cmocka_unit_test(a_resolver_decides_what_is_read_and_nothing_leaks),
        cmocka_unit_test(a_copy_of_a_landform_equals_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
