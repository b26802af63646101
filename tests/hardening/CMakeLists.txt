target_sources(test_hardening_random_graphs PRIVATE random_graph.c)

set(wrapped free malloc calloc aligned_alloc realloc reallocarray strdup strndup vasprintf
            open_memstream fopen64 tmpfile64 mkdir rename pthread_create)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_sources(test_hardening_failures PRIVATE failing_calls.c)
target_link_options(test_hardening_failures PRIVATE ${wrapped})
