#include "io/inputs.h"

#include "base/checksum.h"
#include "base/name_table.h"
#include "base/text.h"
#include "io/gis/zip.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    // Past this many bytes in all, files are known by their size, date and ends, so that opening
    // them stays quick.
    MOST_BYTES_HASHED = 1 << 28,
    MOST_FILES = 100000,
};

struct input_set {
    arena memory;
    input_finder finder;
    uint64_t serial;
    input_list all, listed;
    // Each name that was sought, with NULL if nothing was found.
    name_table by_name;
    // Uploads have no folder to share, so those in one list find each other by title.
    name_table uploads;
};

void *inputs_keep(input_set *self, size_t bytes)
{
    void *memory = arena_alloc(&self->memory, 1, bytes);
    if (!memory) {
        fail_no_memory(NULL);
    }
    return memory;
}

// Takes over `text`.
static const char *keep(input_set *self, char *text)
{
    const char *kept = text ? arena_strdup(&self->memory, text) : NULL;
    if (!kept) {
        fail_no_memory(NULL);
    }
    free(text);
    return kept;
}

static bool is_upload(const input_file *file)
{
    return !path_extension(file->name);
}

static input_file *add(input_set *self, input_file file)
{
    input_file *kept = file.name && file.path ? inputs_keep(self, sizeof *kept) : NULL;
    if (!kept || !LIST_PUSH(&self->all, kept) ||
        !name_table_put(&self->by_name, &self->memory, file.name, kept)) {
        fail_no_memory(NULL);
        return NULL;
    }
    *kept = file;
    kept->index = self->all.count - 1;
    kept->title = path_name(is_upload(kept) && !file.member ? file.path : file.name);
    return kept;
}

static input_file *add_on_disk(input_set *self, const char *name, const char *path,
                               file_facts facts)
{
    return add(self, (input_file){.name = keep(self, strdup(name)),
                                  .path = keep(self, strdup(path)),
                                  .on_disk = facts,
                                  .bytes = facts.bytes});
}

static bool list(input_set *self, input_file *file, terrain_error **error)
{
    if (self->all.count > MOST_FILES) {
        return fail(error, TERRAIN_OVER_LIMIT, "stands for more than %d files", MOST_FILES);
    }
    return (file && LIST_PUSH(&self->listed, file)) || fail_no_memory(error);
}

typedef struct {
    input_set *set;
    const input_file *archive;
    // Picks the members that count as listed; with NULL none does.
    const char *pattern;
} unpacking;

static bool add_member(void *user, const char *member, uint64_t bytes, terrain_error **error)
{
    const unpacking *job = user;
    // What macOS adds.
    if (*path_name(member) == '.' || strstr(member, "__MACOSX/")) {
        return true;
    }
    input_file file = *job->archive;
    file.name = keep(job->set, text_format("%s/%s", file.name, member));
    file.member = keep(job->set, strdup(member));
    file.bytes = bytes;
    file.is_unpacked = false;
    input_file *added = file.member ? add(job->set, file) : NULL;
    bool is_wanted = job->pattern && (name_matches(job->pattern, member) ||
                                      name_matches(job->pattern, path_name(member)));
    return (added && !is_wanted) || list(job->set, added, error);
}

static bool is_zip(const input_file *file)
{
    char start[4];
    return input_read_start(file, start, sizeof start) == sizeof start &&
           memcmp(start, "PK\3\4", sizeof start) == 0;
}

static bool unpack(input_set *self, const input_file *archive, const char *pattern,
                   terrain_error **error)
{
    size_t before = self->listed.count;
    return zip_list(archive->path, add_member, &(unpacking){self, archive, pattern ? pattern : "*"},
                    error) &&
           (self->listed.count > before ||
            fail(error, TERRAIN_BAD_INPUT, "is a zip archive that holds no such file"));
}

static bool open_listed(input_set *self, input_name listed, terrain_error **error)
{
    // Opening a pipe would wait for a writer.
    file_facts facts = file_facts_of(listed.path);
    if (facts.exists && !facts.is_regular) {
        return fail(error, TERRAIN_BAD_INPUT, "is not a regular file");
    }
    FILE *stream = file_open_to_read(listed.path);
    if (!stream) {
        return fail_reading(error, NULL);
    }
    fclose(stream);
    input_file *file = add_on_disk(self, listed.name, listed.path, facts);
    if (!file ||
        (is_upload(file) && !name_table_put(&self->uploads, &self->memory, file->title, file))) {
        return fail_no_memory(error);
    }
    return is_zip(file) ? unpack(self, file, listed.members, error) : list(self, file, error);
}

input_set *inputs_open(const input_name *names, size_t count, const input_finder *finder,
                       terrain_error **error)
{
    static atomic_uint_fast64_t sets_opened;
    input_set *self = calloc(1, sizeof *self);
    if (!self) {
        fail_no_memory(error);
        return NULL;
    }
    self->finder = finder ? *finder : (input_finder){0};
    self->serial = ++sets_opened;
    for (size_t i = 0; i < count; i++) {
        terrain_error *cause = NULL;
        if (!open_listed(self, names[i], &cause)) {
            fail(error, terrain_error_status(cause), "%s%s%s",
                 count > 1 ? path_name(names[i].name) : "", count > 1 ? ": " : "",
                 terrain_error_message(cause));
            terrain_error_free(cause);
            inputs_close(self);
            return NULL;
        }
    }
    return self;
}

void inputs_close(input_set *self)
{
    if (self) {
        free(self->all.items);
        free(self->listed.items);
        arena_free(&self->memory);
        free(self);
    }
}

// Overviews are left out, since they are never read.
static bool ends_in_one_of(const char *title, const char *const *endings, size_t count)
{
    size_t length = strlen(title);
    for (size_t i = 0; i < count; i++) {
        size_t tail = strlen(endings[i]);
        if (length > tail && strcasecmp(title + length - tail, endings[i]) == 0) {
            return true;
        }
    }
    return false;
}

bool sidecar_may_hold_grid(const char *name)
{
    static const char *const endings[] = {".aux.xml", ".wld",  ".tfw", ".tifw", ".tiffw",
                                          ".pgw",     ".pngw", ".jgw", ".jpgw", ".jpegw",
                                          ".j2w",     ".jp2w", ".blw", ".bilw"};
    return ends_in_one_of(name, endings, COUNT_OF(endings));
}

static bool is_sidecar(const char *title)
{
    static const char *const endings[] = {".msk", ".prj", ".hdr", ".sgrd",
                                          ".ige", ".shx", ".dbf", ".cpg"};
    return sidecar_may_hold_grid(title) || ends_in_one_of(title, endings, COUNT_OF(endings));
}

bool inputs_choose(const input_set *self, int (*rank)(const char *title), input_list *chosen,
                   terrain_error **error)
{
    int best = 0;
    for (size_t i = 0; i < self->listed.count; i++) {
        int own = rank(self->listed.items[i]->title);
        best = own > best ? own : best;
    }
    for (size_t i = 0; i < self->listed.count; i++) {
        input_file *file = self->listed.items[i];
        bool is_alone = self->listed.count == 1 && !file->member;
        int own = rank(file->title);
        // Any known kind counts if it was listed itself, and so may be something nameless.
        bool counts = file->member ? own == best : own > 0 || best == 0 || is_upload(file);
        if ((is_alone || (counts && !is_sidecar(file->title))) && !LIST_PUSH(chosen, file)) {
            return fail_no_memory(error);
        }
    }
    return chosen->count > 0 || fail(error, TERRAIN_BAD_INPUT,
                                     "holds only sidecars, without the file that they describe");
}

static input_file *locate(input_set *self, const char *name)
{
    char *path = self->finder.locate(self->finder.user, name);
    file_facts facts = path ? file_facts_of(path) : (file_facts){0};
    input_file *found = facts.is_regular ? add_on_disk(self, name, path, facts) : NULL;
    if (!found && !name_table_put(&self->by_name, &self->memory, name, NULL)) {
        fail_no_memory(NULL);
    }
    free(path);
    return found;
}

static input_file *find(input_set *self, const input_file *from, const char *name, bool may_locate)
{
    input_file *upload = name_table_get(&self->uploads, path_name(name));
    if (upload && from && is_upload(from)) {
        return upload;
    }
    int folder = from && !path_is_rooted(name) ? (int)(path_name(from->name) - from->name) : 0;
    char joined[4096];
    if (snprintf(joined, sizeof joined, "%.*s%s", folder, from ? from->name : "", name) >=
        (int)sizeof joined) {
        return NULL;
    }
    const name_entry *known = name_table_entry(&self->by_name, joined);
    bool is_in_archive = folder && from->member;
    return known ? known->value
           : may_locate && !is_in_archive && self->finder.locate && self->all.count <= MOST_FILES
               ? locate(self, joined)
               : NULL;
}

static input_file *find_beside_target(input_set *self, const input_file *from, const char *name)
{
    char linked[4096], plain[sizeof linked];
    int folder = (int)(path_name(from->name) - from->name);
    if (from->member || is_upload(from) || path_is_rooted(name) || !self->finder.leads_elsewhere ||
        snprintf(linked, sizeof linked, "%s" BESIDE_TARGET "%s", from->name, name) >=
            (int)sizeof linked) {
        return NULL;
    }
    snprintf(plain, sizeof plain, "%.*s%s", folder, from->name, name);
    return self->finder.leads_elsewhere(self->finder.user, linked, plain)
               ? find(self, NULL, linked, true)
               : NULL;
}

input_file *inputs_find(input_set *self, const input_file *from, const char *name)
{
    input_file *found = from ? find_beside_target(self, from, name) : NULL;
    return found ? found : find(self, from, name, true);
}

input_file *inputs_find_member(input_set *self, const input_file *from, const char *name)
{
    const char *dot = strstr(name, ".zip/");
    dot = dot ? dot : strstr(name, ".ZIP/");
    const char *outer =
        dot ? keep(self, strndup(name, (size_t)(dot + strlen(".zip") - name))) : NULL;
    input_file *archive = outer ? inputs_find(self, from, outer) : NULL;
    if (!archive || archive->member) {
        return NULL;
    }
    if (!archive->is_unpacked) {
        zip_list(archive->path, add_member, &(unpacking){self, archive}, NULL);
        archive->is_unpacked = archive->is_source = true;
    }
    const char *whole = keep(self, text_format("%s%s", archive->name, dot + strlen(".zip")));
    return whole ? name_table_get(&self->by_name, whole) : NULL;
}

input_file *inputs_sidecar(input_set *self, const input_file *file, const char *title)
{
    if (!is_sidecar(title) || strpbrk(title, "/\\") ||
        strncmp(title, file->title, input_stem_length(file)) != 0) {
        return NULL;
    }
    input_file *found = find(self, file, title, !is_upload(file) || !path_extension(file->title));
    // A finder may answer every name with the one file that it has.
    return found && (found->member || !file_is_same(found->on_disk, file->on_disk)) ? found : NULL;
}

input_file *inputs_sidecar_ending(input_set *self, const input_file *file, size_t kept,
                                  const char *ending)
{
    char title[512];
    if (snprintf(title, sizeof title, "%.*s%s", (int)kept, file->title, ending) >=
        (int)sizeof title) {
        return NULL;
    }
    input_file *found = inputs_sidecar(self, file, title);
    for (char *letter = title + kept; *letter; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    return found ? found : inputs_sidecar(self, file, title);
}

input_file *inputs_world_file(input_set *self, const input_file *file)
{
    const char *extension = path_extension(file->title);
    char endings[3][16] = {".wld"};
    if (extension && *extension) {
        snprintf(endings[1], sizeof *endings, ".%c%cw", *extension,
                 extension[strlen(extension) - 1]);
        snprintf(endings[2], sizeof *endings, ".%.8sw", extension);
    }
    input_file *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(endings) && *endings[i]; i++) {
        for (char *letter = endings[i]; *letter; letter++) {
            *letter = (char)tolower((unsigned char)*letter);
        }
        found = inputs_sidecar_ending(self, file, input_stem_length(file), endings[i]);
    }
    return found;
}

size_t inputs_count(const input_set *self)
{
    return self->all.count;
}

input_file *inputs_at(const input_set *self, size_t index)
{
    return index < self->all.count ? self->all.items[index] : NULL;
}

uint64_t inputs_serial(const input_set *self)
{
    return self->serial;
}

bool inputs_seal(input_set *self, hash *key, terrain_error **error)
{
    self->finder = (input_finder){0};
    *key = (hash){0};
    bool ok = true;
    uint64_t allowance = MOST_BYTES_HASHED;
    for (size_t i = 0; ok && i < self->all.count; i++) {
        const input_file *file = self->all.items[i];
        bool wholly = file->bytes <= allowance;
        allowance -= wholly && !file->member ? file->bytes : 0;
        // Its name says what a sidecar means, and where a tile of SRTM lies.
        *key = i ? hash_add_text(*key, file->title) : *key;
        ok = file->member || input_hash(file, wholly, key, error);
    }
    return ok;
}

bool inputs_sum_sidecars(const input_set *self, bool with_prj, hash *sum, terrain_error **error)
{
    static const char *const endings[] = {".dbf", ".hdr", ".sgrd", ".ige", ".msk", ".prj"};
    for (size_t i = 0; i < self->all.count; i++) {
        const input_file *file = self->all.items[i];
        hash contents;
        if (!file->member && ends_in_one_of(file->title, endings, COUNT_OF(endings) - !with_prj)) {
            if (!checksum_of_file(file->path, &contents, error)) {
                return false;
            }
            *sum = hash_sum(*sum, contents);
        }
    }
    return true;
}
