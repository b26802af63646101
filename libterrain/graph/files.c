// The files that a graph names: lists, patterns, and a record of all that was read or looked for.
#include "base/file.h"
#include "base/observer.h"
#include "base/text.h"
#include "graph/loader.h"
#include "io/inputs.h"
#include "io/project.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define WILDCARDS "*?["

typedef LIST_OF(input_name) input_names;

// With `resolve_file` names are the caller's own, and otherwise they are paths.
static const char *full_name(loader *self, const char *name, const char *folder)
{
    int prefix = folder ? project_around(self, folder).prefix : 0;
    if (prefix) {
        int kept = project_is_absolute(name) ? prefix : (int)strlen(folder);
        return keep_text(self, text_format("%.*s%s", kept, folder, name));
    }
    if (self->options->resolve_file || !folder || !*folder || path_is_rooted(name)) {
        return name;
    }
    const char *slash = *path_name(folder) ? "/" : "";
    return keep_text(self, text_format("%s%s%s", folder, slash, name));
}

// From malloc(); NULL if it is refused.
static char *path_of(loader *self, const char *name)
{
    project_place place = project_around(self, name);
    if (place.prefix) {
        return project_path_of(self, place, name);
    }
    const terrain_graph_options *options = self->options;
    char *path = options->resolve_file ? options->resolve_file(options->user, name) : strdup(name);
    if (!path && !options->resolve_file) {
        out_of_memory(self);
    }
    return path;
}

static void note(loader *self, name_table *record, const char *name, const char *path)
{
    if (!name_table_put(record, &self->result->memory, name, (void *)path)) {
        out_of_memory(self);
    }
}

static const char *locate(loader *self, const spot *at, const char *name)
{
    char *path = path_of(self, name);
    int prefix = project_around(self, name).prefix;
    if (prefix && !(path && file_facts_of(path).is_regular)) {
        if (path) {
            problem(self, at, "%.*s holds no file \"%s\"", prefix - 1, name, name + prefix);
        }
        free(path);
        return NULL;
    }
    if (!path) {
        problem(self, at, "\"%s\" is not a file that this graph may read", name);
        return NULL;
    }
    const char *kept = keep_text(self, path);
    note(self, &self->result->files, name, kept);
    return kept;
}

const char *file_locate(loader *self, const spot *at, const char *name, const char *folder,
                        const char **whole)
{
    if (!*name) {
        problem(self, at, "the file's name is empty");
        return NULL;
    }
    *whole = full_name(self, name, folder);
    return *whole ? locate(self, at, *whole) : NULL;
}

// A mosaic in a project may name a tile by an absolute path, which is in the project too.
static const char *kept_in_project(loader *self, const char *name)
{
    const node *reader = self->preparing;
    for (size_t i = 0; i < reader->op->setting_count; i++) {
        const char *listed = reader->values[i].file_count ? reader->values[i].files->name : "";
        int prefix = project_around(self, listed).prefix;
        if (prefix && strncmp(name, listed, (size_t)prefix) != 0) {
            return keep_text(self, text_format("%.*s%s", prefix, listed, name));
        }
    }
    return name;
}

// Spells out each BESIDE_TARGET, so that `resolve_file` decides on the place that it leads to. From
// malloc(), or NULL.
static char *past_links(loader *self, const char *name)
{
    char *whole = strdup(name);
    for (char *step; whole && (step = strstr(whole, BESIDE_TARGET));) {
        *step = '\0';
        char *path = project_around(self, name).prefix ? NULL : path_of(self, whole);
        char *target = path && file_facts_of(path).is_regular ? path_resolve(path) : NULL;
        *step = '/';
        free(path);
        if (!target) {
            return whole;
        }
        char *next = text_format("%.*s%s", (int)(path_name(target) - target), target,
                                 step + strlen(BESIDE_TARGET));
        free(target);
        free(whole);
        whole = next;
    }
    if (!whole) {
        out_of_memory(self);
    }
    return whole;
}

char *file_seek_beside(void *user, const char *name)
{
    loader *self = user;
    name = kept_in_project(self, name);
    const char *asked =
        name && strstr(name, BESIDE_TARGET) ? keep_text(self, past_links(self, name)) : name;
    if (!asked) {
        return NULL;
    }
    char *path = path_of(self, asked);
    if (!path || !file_facts_of(path).exists) {
        note(self, &self->result->sought, asked, NULL);
        return path;
    }
    note(self, &self->result->files, name, keep_text(self, strdup(path)));
    if (self->as_first_baked && sidecar_may_hold_grid(name)) {
        observer_warn(&self->options->observer,
                      "%s is left unread, as it was when the world was baked; bake again to use it",
                      name);
        free(path);
        return NULL;
    }
    return path;
}

static file_facts facts_of(loader *self, const char *name)
{
    char *path = path_of(self, name);
    file_facts facts = path ? file_facts_of(path) : (file_facts){0};
    free(path);
    return facts;
}

bool file_leads_elsewhere(void *user, const char *name, const char *plain)
{
    loader *self = user;
    char *linked = past_links(self, name), *beside = past_links(self, plain);
    file_facts found = linked ? file_facts_of(linked) : (file_facts){0};
    bool differs = beside && found.is_regular && !file_is_same(found, facts_of(self, beside));
    free(linked);
    free(beside);
    return differs;
}

typedef struct {
    loader *loader;
    const spot *at;
    const char *members;
    input_names *found;
} search;

static void add_found(const search *job, const char *name)
{
    const char *path = locate(job->loader, job->at, name);
    if (path && !LIST_PUSH(job->found, (input_name){name, path, job->members})) {
        out_of_memory(job->loader);
    }
}

// The first `settled` letters of `pattern` are to be taken as they are.
static void expand(const search *job, const char *pattern, size_t settled)
{
    loader *self = job->loader;
    const char *wild = strpbrk(pattern + settled, WILDCARDS);
    if (!wild) {
        if (facts_of(self, pattern).is_regular) {
            add_found(job, pattern);
        }
        return;
    }
    while (wild > pattern && !is_path_separator(wild[-1])) {
        wild--;
    }
    size_t length = strcspn(wild, PATH_SEPARATORS);
    const char *folder = keep_text(self, strndup(pattern, (size_t)(wild - pattern)));
    const char *part = keep_text(self, strndup(wild, length));
    char *path = folder && part ? path_of(self, *folder ? folder : "./") : NULL;
    name_list names = {0};
    if (path && !folder_list(path, "", &self->scratch, &names)) {
        out_of_memory(self);
    }
    for (size_t i = 0; i < names.count && spend(self, job->at, 100); i++) {
        const char *name = names.items[i];
        if (*name != '.' && name_matches(part, name)) {
            const char *next = keep_text(self, text_format("%s%s%s", folder, name, wild + length));
            if (next) {
                expand(job, next, strlen(folder) + strlen(name));
            }
        }
    }
    free(names.items);
    free(path);
}

// Cuts "tiles.zip/dem.tif" after the archive, unless that is a folder, and returns the rest.
static const char *split_archive(loader *self, const char **name, size_t settled)
{
    for (const char *dot = strchr(*name + settled, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (strncasecmp(dot, ".zip", 4) == 0 && is_path_separator(dot[4]) && dot[5]) {
            const char *archive = keep_text(self, strndup(*name, (size_t)(dot + 4 - *name)));
            file_facts facts = archive ? facts_of(self, archive) : (file_facts){0};
            if (archive && (facts.is_regular || !facts.exists)) {
                *name = archive;
                return dot + 5;
            }
        }
    }
    return NULL;
}

static bool names_add(loader *self, const spot *at, const char *written, const char *folder,
                      input_names *found)
{
    const char *name = full_name(self, written, folder);
    if (!name || !*written) {
        return name && problem(self, at, "the file's name is empty");
    }
    size_t settled = strlen(name) - strlen(written), before = found->count;
    search job = {self, at, split_archive(self, &name, settled), found};
    if (!strpbrk(name + settled, WILDCARDS) || facts_of(self, name).exists) {
        add_found(&job, name);
        return found->count > before;
    }
    note(self, &self->result->sought, name, NULL);
    expand(&job, name, settled);
    return found->count > before || problem(self, at, "no file matches \"%s\"", written);
}

bool files_read(loader *self, const spot *at, term value, node_value *result)
{
    bool is_list = json_is_array(value.json), ok = true;
    size_t count = is_list ? json_array_size(value.json) : 1;
    input_names found = {0};
    for (size_t i = 0; i < count && !self->stopped; i++) {
        term each = value;
        each.json = is_list ? json_array_get(value.json, i) : value.json;
        const spot *place = is_list ? ELEMENT(at, i) : at;
        const char *name = json_string_value(each.json);
        ok &= name ? names_add(self, place, name, value.folder, &found)
                   : mismatch(self, place, each, "the name of a file");
        result->text = i ? result->text : name;
    }
    ok = ok && !self->stopped && (count || mismatch(self, at, value, "the name of a file"));
    input_name *kept = ok ? keep_memory(self, found.count, sizeof *kept) : NULL;
    if (kept && found.items) {
        result->files = memcpy(kept, found.items, found.count * sizeof *kept);
        result->file_count = found.count;
    }
    free(found.items);
    if (kept && count > 1) {
        result->text = keep_text(self, text_format("%s and %zu more", result->text, count - 1));
    }
    return kept && result->text;
}
