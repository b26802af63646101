#include "commands.h"
#include "messages.h"

#include <string.h>

static void print_list(const json_t *operators)
{
    const char *family = NULL;
    for (size_t i = 0; i < json_array_size(operators); i++) {
        const json_t *entry = json_array_get(operators, i);
        if (!family || strcmp(family, member_text(entry, "family")) != 0) {
            printf("%s%s\n", family ? "\n" : "", member_text(entry, "family"));
            family = member_text(entry, "family");
        }
        printf("  %-16s %s\n", member_text(entry, "name"), member_text(entry, "summary"));
    }
}

static void print_value(const char *before, const json_t *value)
{
    if (value) {
        fputs(before, stdout);
        json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    }
}

// A setting or a port.
static void print_member(const json_t *member)
{
    printf("  %-16s %s", member_text(member, "name"), member_text(member, "type"));
    if (*member_text(member, "unit")) {
        printf(" in %s", member_text(member, "unit"));
    }
    if (json_object_get(member, "min") && json_object_get(member, "max")) {
        printf(", %.10g to %.10g", member_number(member, "min"), member_number(member, "max"));
    }
    print_value(" of ", json_object_get(member, "choices"));
    print_value(", default ", json_object_get(member, "default"));
    puts(json_is_true(json_object_get(member, "required")) ? ", required" : "");
    if (*member_text(member, "help")) {
        printf("  %-16s %s\n", "", member_text(member, "help"));
    }
}

static void print_members(const char *title, const json_t *members)
{
    if (json_array_size(members) > 0) {
        printf("\n%s\n", title);
    }
    for (size_t i = 0; i < json_array_size(members); i++) {
        print_member(json_array_get(members, i));
    }
}

static void print_operator(const json_t *entry)
{
    printf("%s: %s\nReach: %s. Revision %.0f, %s.\n", member_text(entry, "name"),
           member_text(entry, "summary"), member_text(entry, "reach"),
           member_number(entry, "revision"), member_text(entry, "stability"));
    print_members("Settings", json_object_get(entry, "settings"));
    print_members("Ports", json_object_get(entry, "ports"));
    const json_t *subgraph = json_object_get(entry, "source");
    if (subgraph) {
        puts("\nTo change it, copy this into a graph's \"subgraphs\":");
        json_dumpf(subgraph, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    }
}

static int print_verbatim(char *text)
{
    puts(text);
    terrain_free(text);
    return EXIT_DONE;
}

int command_ops(const arguments *given, const char *operand)
{
    terrain_error *error = NULL;
    char *text = terrain_operators_json(operand, &error);
    if (!text) {
        return report_error(error, given->json);
    }
    if (given->json) {
        return print_verbatim(text);
    }
    json_t *catalogue = parse_answer(text);
    if (operand) {
        print_operator(catalogue);
    } else {
        print_list(catalogue);
    }
    json_decref(catalogue);
    return EXIT_DONE;
}

int command_schema(const arguments *given, const char *operand)
{
    (void)operand;
    terrain_error *error = NULL;
    char *text = terrain_schema_json(&error);
    return text ? print_verbatim(text) : report_error(error, given->json);
}
