// Loading a node's strokes. Those of a file are parsed once for all the graphs that are alive and
// read the same text, so an editor pays only for the strokes that it adds.
#include "base/os/fork.h"
#include "base/text.h"
#include "io/inputs.h"
#include "ops/brushes/strokes.h"
#include "ops/globe.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
// Parsed, a list of short points takes about this many times the room of its text.
enum { PARSED_GROWTH = 24 };

typedef struct held_strokes {
    // First, so that it leads back here.
    stroke_list list;
    // Of all that decides the list, if it is shared.
    hash key;
    // These two belong to `lock`.
    size_t users;
    struct held_strokes *next;
} held_strokes;

static os_mutex lock = OS_STATIC_MUTEX;
static held_strokes *shared;

static void guard_lock(void)
{
    static fork_guard guard = {&lock, FORK_INNER_LOCK};
    fork_guard_begin(&guard);
}

static void lock_shared(void)
{
    static os_once_flag guarded = OS_ONCE_INIT;
    os_once(&guarded, guard_lock);
    os_lock(&lock);
}

static held_strokes *find_shared(hash key)
{
    lock_shared();
    held_strokes *each = shared;
    while (each && !hash_equal(each->key, key)) {
        each = each->next;
    }
    if (each) {
        each->users++;
    }
    os_unlock(&lock);
    return each;
}

static void share(held_strokes *self, hash key)
{
    lock_shared();
    self->key = key;
    self->next = shared;
    shared = self;
    os_unlock(&lock);
}

void strokes_unload(void *list)
{
    held_strokes *self = list;
    lock_shared();
    bool is_last = --self->users == 0;
    for (held_strokes **link = &shared; is_last && *link; link = &(*link)->next) {
        if (*link == self) {
            *link = self->next;
            break;
        }
    }
    os_unlock(&lock);
    if (is_last) {
        free(self->list.strokes.items);
        free(self->list.segments.items);
        free(self->list.patches.items);
        free(self->list.starts.items);
        free(self);
    }
}

typedef struct {
    node *owner;
    const node_loader *loader;
    terrain_error **error;
    // The file's, or NULL.
    char *text;
    size_t length;
} loading;

static bool refuse_file(const loading *self, terrain_status status, const char *why)
{
    return node_fail(self->owner, "file", self->error, status, "%s: %s",
                     node_value_of(self->owner, "file")->text, why);
}

static bool reserve(const loading *self, uint64_t bytes)
{
    const node_loader *loader = self->loader;
    return !loader->reserve_memory || loader->reserve_memory(loader->user, bytes) ||
           refuse_file(self, TERRAIN_OVER_LIMIT, "there is no memory left for it");
}

static bool text_read(loading *self, const node_value *named)
{
    if (named->array || named->file_count != 1 || named->files->members) {
        return node_fail(self->owner, "file", self->error, TERRAIN_BAD_INPUT,
                         "must name one file, outside any archive");
    }
    uint64_t bytes = file_facts_of(named->files->path).bytes;
    if (bytes > self->loader->limits->graph_bytes) {
        return refuse_file(self, TERRAIN_OVER_LIMIT, "it is longer than the limit graph_bytes");
    }
    if (!reserve(self, bytes)) {
        return false;
    }
    terrain_error *cause = NULL;
    self->text =
        file_read(named->files->path, self->loader->limits->graph_bytes, &self->length, &cause);
    if (cause) {
        // The reader's own message says more, but shows the path.
        node_fail(self->owner, "file", self->error, terrain_error_status(cause), "%s",
                  self->loader->confidential ? "cannot be read" : terrain_error_message(cause));
    }
    terrain_error_free(cause);
    return self->text != NULL;
}

static bool text_parse(const loading *self, stroke_list *list)
{
    if (!reserve(self, (uint64_t)self->length * PARSED_GROWTH)) {
        return false;
    }
    size_t mark = strlen(BYTE_ORDER_MARK);
    mark = strncmp(self->text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    json_error_t cause;
    json_t *all = text_to_json(self->text + mark, self->length - mark,
                               JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &cause);
    if (!all && json_error_code(&cause) == json_error_out_of_memory) {
        return fail_no_memory(self->error);
    }
    if (!all) {
        return node_fail(self->owner, "file", self->error, TERRAIN_BAD_INPUT,
                         "%s: line %d, column %d: %s", node_value_of(self->owner, "file")->text,
                         cause.line, cause.column,
                         self->loader->confidential ? "this is not JSON" : cause.text);
    }
    bool ok = json_is_array(all)
                  ? stroke_list_read(list, all, true, self->owner, self->loader, self->error)
                  : refuse_file(self, TERRAIN_BAD_INPUT, "must hold a list of strokes");
    json_decref(all);
    return ok;
}

// Closed worlds get a copy of a stroke wherever it shows, and a limit decides what is refused.
static hash list_key(const loading *self, hash contents)
{
    const world *place = self->loader->world;
    hash key = hash_add_text(contents, self->owner->op->name);
    key = HASH_ADD(key, self->loader->limits->path_vertices);
    if (place && place->planet) {
        return HASH_ADD(key, place->planet->radius);
    }
    return place && world_is_closed(place) ? HASH_ADD(HASH_ADD(key, place->wraps), place->bounds)
                                           : key;
}

static held_strokes *read_anew(const loading *self, const json_t *written)
{
    held_strokes *fresh = calloc(1, sizeof *fresh);
    if (!fresh) {
        fail_no_memory(self->error);
        return NULL;
    }
    fresh->users = 1;
    if ((self->text && !text_parse(self, &fresh->list)) ||
        !stroke_list_read(&fresh->list, written, false, self->owner, self->loader, self->error)) {
        strokes_unload(fresh);
        return NULL;
    }
    return fresh;
}

static held_strokes *read_with_file(const loading *self, const json_t *written)
{
    hash contents = hash_add((hash){0}, self->text, self->length), key = list_key(self, contents);
    self->owner->key = HASH_ADD(self->owner->key, contents);
    if (json_array_size(written) > 0) {
        return read_anew(self, written);
    }
    held_strokes *found = find_shared(key);
    if (!found && (found = read_anew(self, written))) {
        share(found, key);
    }
    return found;
}

bool strokes_load(node *self, const node_loader *loader, terrain_error **error)
{
    const node_value *named = node_value_of(self, "file");
    const json_t *written = node_value_of(self, "strokes")->json;
    loading job = {self, loader, error};
    if (!named->given) {
        self->data = read_anew(&job, written);
    } else if (text_read(&job, named)) {
        self->data = read_with_file(&job, written);
    }
    free(job.text);
    return self->data != NULL;
}
