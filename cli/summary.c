#include "summary.h"

#include "messages.h"

#include <string.h>

enum { MOST_FILES_LISTED = 24 };

static void print_file(const json_t *file)
{
    const char *path = member_text(file, "path");
    fprintf(stderr, "%s: ", *path ? path : member_text(file, "output"));
    if (json_object_get(file, "columns")) {
        fprintf(stderr, "%.0fx%.0f ", member_number(file, "columns"), member_number(file, "rows"));
    }
    fprintf(stderr, "%s, %s", member_text(file, "format"),
            bytes_for_people(member_number(file, "bytes")).text);
    if (json_object_get(file, "range_text")) {
        fprintf(stderr, ", range %s", member_text(file, "range_text"));
    }
    fputs(json_is_true(json_object_get(file, "kept")) ? ", kept\n" : "\n", stderr);
}

static void print_report(const json_t *report)
{
    const json_t *files = json_object_get(report, "files");
    size_t count = json_array_size(files);
    for (size_t i = 0; i < count && i < MOST_FILES_LISTED; i++) {
        print_file(json_array_get(files, i));
    }
    if (count > MOST_FILES_LISTED) {
        fprintf(stderr, "and %zu more files\n", count - MOST_FILES_LISTED);
    }
    if (json_object_get(report, "instructions")) {
        fprintf(stderr, "\n%s\n", member_text(report, "instructions"));
    }
}

static void print_profile(const json_t *profile)
{
    fprintf(stderr, "\nOn %s:\n%10s %14s  %-16s %s\n", member_text(profile, "device"), "ms",
            "samples", "operator", "node");
    const json_t *nodes = json_object_get(profile, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        fprintf(stderr, "%10.2f %14.0f  %-16s %s%s\n", 1000 * member_number(node, "seconds"),
                member_number(node, "samples"), member_text(node, "op"), member_text(node, "node"),
                json_is_true(json_object_get(node, "cached")) ? " (cached)" : "");
    }
}

void summary_print(const arguments *given, json_t *report, json_t *profile)
{
    if (given->json) {
        // One line for each build, so that a batch gives JSON Lines.
        FILE *stream = writes_standard_output(given) ? stderr : stdout;
        json_object_set(report, "profile", profile);
        json_dumpf(report, stream, 0);
        fputc('\n', stream);
        fflush(stream);
        return;
    }
    if (!given->quiet) {
        print_report(report);
    }
    if (profile) {
        print_profile(profile);
    }
}
