// The files that one setting reads: those that it lists, what zip archives among them hold, their
// sidecars, and the sources of a .vrt. Readers open no others, so this is all that a result can
// depend on, and all that a file can reach. Messages go on from a file's name.
#pragma once

#include "io/input_file.h"

typedef struct input_name {
    // What the finder knows it by. Names of the files beside it are made from this.
    const char *name;
    const char *path;
    // For a zip archive: a pattern that picks among its members, or NULL.
    const char *members;
} input_name;

// After a file's name, it stands for the folder that the file is in once links are followed. Taken
// letter by letter it is the link's own folder, which is right for a project, where none is a link.
#define BESIDE_TARGET "/./../"

typedef struct input_finder {
    // The path, from malloc(), at which a file of this name would be; NULL if it may not be read.
    char *(*locate)(void *user, const char *name);
    void *user;
    // Optional: whether a name with BESIDE_TARGET leads to a file, and `plain` not to the same.
    bool (*leads_elsewhere)(void *user, const char *name, const char *plain);
} input_finder;

typedef LIST_OF(input_file *) input_list;

typedef struct input_set input_set;

// `finder` is used until inputs_seal(), and may be NULL.
input_set *inputs_open(const input_name *names, size_t count, const input_finder *finder,
                       terrain_error **error);
void inputs_close(input_set *self);

// What was listed, with archives replaced by their members and without sidecars. Where an archive
// or a list holds several kinds of file, only those of the highest `rank` count.
bool inputs_choose(const input_set *self, int (*rank)(const char *title), input_list *chosen,
                   terrain_error **error);

// These return NULL if there is no such file, or it may not be read.

// By a name that is absolute or relative to the folder of `from`, which may be NULL. If that is a
// link, the folder of its target comes first, as in GDAL.
input_file *inputs_find(input_set *self, const input_file *from, const char *name);
// The same, for a name such as "tiles.zip/a.tif".
input_file *inputs_find_member(input_set *self, const input_file *from, const char *name);
// The sidecar of `file` that has this title.
input_file *inputs_sidecar(input_set *self, const input_file *file, const char *title);
// The same, by the first `kept` letters of the title of `file` and then `ending`, in either case.
input_file *inputs_sidecar_ending(input_set *self, const input_file *file, size_t kept,
                                  const char *ending);
// Such as a.tfw, a.tifw or a.wld for a.tif.
input_file *inputs_world_file(input_set *self, const input_file *file);

// It is the name of a world file or an .aux.xml.
bool sidecar_may_hold_grid(const char *name);

size_t inputs_count(const input_set *self);
input_file *inputs_at(const input_set *self, size_t index);
// Zeroed memory that lasts as long as the set, or NULL.
void *inputs_keep(input_set *self, size_t bytes);
// No other set of this process has it.
uint64_t inputs_serial(const input_set *self);

// Hashes every file that was found, and stops looking for more: later readers, on any thread, see
// exactly these.
bool inputs_seal(input_set *self, hash *key, terrain_error **error);
// Sums the checksums of the sidecars that hold data or say how it is stored. An .aux.xml is left
// out, since looking at a raster can rewrite it. Bakes hold the sum, so it may never change.
bool inputs_sum_sidecars(const input_set *self, bool with_prj, hash *sum, terrain_error **error);
