// A table of vertices: finds its header, and reads the columns that it knows.
#include "base/text.h"
#include "io/csv/cells.h"
#include "io/readers.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { X, Y, HEIGHT, WIDTH, PATH, ROLES, NUMBERS = PATH };
enum { MOST_TITLE_ROWS = 50, LONGEST_QUOTE = 40 };

static const char *const role_names[ROLES] = {"x", "y", "height", "width", "path"};

static const struct {
    const char *name;
    int role;
    shapes_coordinates coordinates;
} headings[] = {
    {"x", X},
    {"east", X},
    {"point_x", X},
    {"xcoord", X},
    {"easting", X, SHAPES_ON_A_MAP},
    {"longitude", X, SHAPES_IN_DEGREES},
    {"lon", X, SHAPES_IN_DEGREES},
    {"long", X, SHAPES_IN_DEGREES},
    {"lng", X, SHAPES_IN_DEGREES},
    {"y", Y},
    {"north", Y},
    {"point_y", Y},
    {"ycoord", Y},
    {"northing", Y, SHAPES_ON_A_MAP},
    {"latitude", Y, SHAPES_IN_DEGREES},
    {"lat", Y, SHAPES_IN_DEGREES},
    {"width", WIDTH},
    {"path", PATH},
    // Stands for each of shapes_height_names.
    {"z", HEIGHT},
};

typedef struct {
    shapes_reading *reading;
    terrain_error **error;
    // At the first row of data.
    csv_cursor data;
    // -1 for those that it lacks.
    int columns[ROLES];
    size_t column_count;
    // 0 if the table does not settle it.
    char decimal_mark;
    csv_row row;
} table;

static error_place here(const table *self)
{
    return (error_place){self->reading->name, .line = self->row.line};
}

static bool cell_is(csv_cell cell, const char *text)
{
    return cell.length == strlen(text) && !strncasecmp(cell.text, text, cell.length);
}

// Splits "Height (ft)" or "x_m" into its name, which it returns, and its unit.
static csv_cell heading_name(csv_cell cell, csv_cell *unit)
{
    size_t start = cell.length && cell.text[0] == '#' ? strspn(cell.text, "# ") : 0;
    start = start < cell.length ? start : cell.length;
    csv_cell name = {cell.text + start, cell.length - start};
    *unit = (csv_cell){"", 0};
    const char *bracket = memchr(name.text, '(', name.length);
    bracket = bracket ? bracket : memchr(name.text, '[', name.length);
    const char *last = cell.text + cell.length - (cell.length > 0);
    if (bracket && bracket < last) {
        *unit = (csv_cell){bracket + 1, (size_t)(last - bracket - 1)};
        name.length = (size_t)(bracket - name.text);
    }
    static const char *const suffixes[] = {"_m", "_ft", "_feet"};
    for (size_t i = 0; !unit->length && i < COUNT_OF(suffixes); i++) {
        size_t length = strlen(suffixes[i]);
        if (name.length > length && cell_is((csv_cell){last + 1 - length, length}, suffixes[i])) {
            *unit = (csv_cell){last + 2 - length, length - 1};
            name.length -= length;
        }
    }
    while (name.length && name.text[name.length - 1] == ' ') {
        name.length--;
    }
    return name;
}

// An index into `headings`, or -1.
static int find_heading(csv_cell cell, csv_cell *unit)
{
    csv_cell name = heading_name(cell, unit);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (cell_is(name, headings[i].name)) {
            return (int)i;
        }
    }
    for (const char *const *height = shapes_height_names; *height; height++) {
        if (cell_is(name, *height)) {
            return COUNT_OF(headings) - 1;
        }
    }
    return -1;
}

static bool is_header(const csv_row *row)
{
    bool has[ROLES] = {false};
    for (size_t i = 0; i < row->count; i++) {
        csv_cell unit;
        int heading = find_heading(row->cells[i], &unit);
        if (heading >= 0) {
            has[headings[heading].role] = true;
        }
    }
    return has[X] && has[Y];
}

static bool is_metres(csv_cell unit)
{
    return !unit.length || cell_is(unit, "m") || cell_is(unit, "metres") || cell_is(unit, "meters");
}

typedef enum { HOLDS_ZEROS, HOLDS_NUMBERS, HOLDS_TEXT } column_contents;

static column_contents contents_of(const table *self, int column)
{
    column_contents found = HOLDS_ZEROS;
    csv_row row = {0};
    for (csv_cursor cursor = self->data; csv_next_row(&cursor, &row);) {
        csv_cell cell = csv_cell_at(&row, column);
        double value = 0;
        if (cell.length && !csv_number(cell, '.', &value) && !csv_number(cell, ',', &value)) {
            return HOLDS_TEXT;
        }
        found = value != 0 ? HOLDS_NUMBERS : found;
    }
    return found;
}

// The first column of the header with this name, or -1.
static int column_called(const table *self, const char *name)
{
    for (size_t i = 0; i < self->row.count; i++) {
        csv_cell unit;
        if (cell_is(heading_name(self->row.cells[i], &unit), name)) {
            return (int)i;
        }
    }
    return -1;
}

// A GIS fills the third coordinate of flat points with 0, and their heights are then an attribute.
// Returns its column, or -1.
static int heights_beside_blank_z(const table *self)
{
    int z = column_called(self, "z");
    z = z < 0 ? column_called(self, "point_z") : z;
    z = z < 0 ? column_called(self, "zcoord") : z;
    for (const char *const *name = shapes_height_names; z >= 0 && *name; name++) {
        int column = column_called(self, *name);
        if (column >= 0 && column != z && contents_of(self, column) == HOLDS_NUMBERS) {
            return contents_of(self, z) == HOLDS_ZEROS ? column : -1;
        }
    }
    return -1;
}

static bool read_header(table *self)
{
    self->column_count = self->row.count;
    bool has_loose_height = false;
    int heights = heights_beside_blank_z(self);
    for (size_t i = 0; i < self->row.count; i++) {
        csv_cell unit;
        int heading = find_heading(self->row.cells[i], &unit);
        if (heading < 0 ||
            (headings[heading].role == HEIGHT && heights >= 0 && (int)i != heights)) {
            continue;
        }
        int role = headings[heading].role;
        csv_cell name = heading_name(self->row.cells[i], &unit);
        bool is_loose = role == HEIGHT && shapes_height_name_is_loose(name.text, name.length) &&
                        !cell_is(name, "z") && !cell_is(name, "altitude");
        if (is_loose && self->columns[role] >= 0 && !has_loose_height) {
            continue;
        }
        bool replaces = role == HEIGHT && has_loose_height && !is_loose;
        has_loose_height = role == HEIGHT ? is_loose : has_loose_height;
        if (self->columns[role] >= 0 && !replaces) {
            return fail_at(self->error, TERRAIN_BAD_INPUT, here(self),
                           "columns %d and %zu both give the %s; rename one",
                           self->columns[role] + 1, i + 1, role_names[role]);
        }
        if (!is_metres(unit) && headings[heading].coordinates != SHAPES_IN_DEGREES &&
            role != PATH) {
            return fail_at(self->error, TERRAIN_BAD_INPUT, here(self),
                           "column %zu (%s) must be in metres", i + 1, role_names[role]);
        }
        self->columns[role] = (int)i;
        if (role == HEIGHT) {
            self->reading->has_heights_in_metres = unit.length > 0;
        }
        if (role == X) {
            self->reading->coordinates = headings[heading].coordinates;
        }
    }
    return true;
}

static bool is_bare_position(const csv_row *row)
{
    double value;
    for (size_t i = 0; i < row->count; i++) {
        if (!csv_number(row->cells[i], '.', &value) && !csv_number(row->cells[i], ',', &value)) {
            return false;
        }
    }
    return row->count == 2 || row->count == 3;
}

static bool names_wkt(csv_cell cell)
{
    bool found = false;
    for (const char *name = SHAPES_WKT_NAMES; *name; name += *name == ',') {
        size_t length = strcspn(name, ",");
        found |= cell.length == length && !strncasecmp(cell.text, name, length);
        name += length;
    }
    return found;
}

// As QGIS and ogr2ogr write lines and polygons.
static bool has_wkt_column(table *self, const char *text)
{
    bool found = false;
    for (const char *separator = "\t;,"; *separator; separator++) {
        csv_cursor first = {text, 1, *separator};
        size_t count = csv_next_row(&first, &self->row) ? self->row.count : 0;
        for (size_t i = 0; i < count; i++) {
            found |= names_wkt(self->row.cells[i]);
        }
    }
    return found;
}

// The separator is the one under which the header makes sense.
static bool find_table(table *self, const char *text)
{
    for (const char *separator = "\t;|,"; *separator; separator++) {
        self->data = (csv_cursor){text, 1, *separator};
        for (int i = 0; i < MOST_TITLE_ROWS && csv_next_row(&self->data, &self->row); i++) {
            if (is_header(&self->row)) {
                return read_header(self);
            }
        }
    }
    for (const char *separator = "\t;|,"; *separator; separator++) {
        csv_cursor first = self->data = (csv_cursor){text, 1, *separator};
        if (csv_next_row(&first, &self->row) && is_bare_position(&self->row)) {
            self->column_count = 3;
            for (int role = X; role <= HEIGHT; role++) {
                self->columns[role] = role;
            }
            return true;
        }
    }
    self->reading->is_for_gdal = has_wkt_column(self, text);
    return self->reading->is_for_gdal ||
           fail_at(self->error, TERRAIN_BAD_INPUT, (error_place){self->reading->name},
                   "no header row names the columns x and y (or easting and northing, or "
                   "longitude and latitude), separated by commas, semicolons or tabs");
}

// The first number that can be read in only one way settles it for all.
static char find_decimal_mark(table *self)
{
    for (csv_cursor cursor = self->data; csv_next_row(&cursor, &self->row);) {
        for (int role = 0; role < NUMBERS; role++) {
            char mark = csv_decimal_mark(csv_cell_at(&self->row, self->columns[role]));
            if (mark == '.' || mark == ',') {
                return mark;
            }
        }
    }
    return 0;
}

static bool refuse_cell(const table *self, int role, csv_cell cell, const char *cause)
{
    if (self->reading->confidential || !cell.length || cell.length > LONGEST_QUOTE) {
        return fail_at(self->error, TERRAIN_BAD_INPUT, here(self), "the %s %s", role_names[role],
                       cause);
    }
    return fail_at(self->error, TERRAIN_BAD_INPUT, here(self), "the %s \"%.*s\" %s",
                   role_names[role], (int)cell.length, cell.text, cause);
}

// An empty height or width leaves `value` as it is.
static bool read_number(const table *self, int role, double *value)
{
    csv_cell cell = csv_cell_at(&self->row, self->columns[role]);
    if (!cell.length) {
        return role > Y || refuse_cell(self, role, cell, "is missing");
    }
    bool is_suspect = self->data.separator == ';' || memchr(cell.text, ',', cell.length);
    if (!self->decimal_mark && is_suspect && csv_decimal_mark(cell) == '?') {
        return refuse_cell(self, role, cell,
                           "could hold decimals or thousands; save it with no thousands "
                           "separator and other than three decimals");
    }
    if (csv_number(cell, self->decimal_mark ? self->decimal_mark : '.', value)) {
        return true;
    }
    return refuse_cell(self, role, cell,
                       csv_decimal_mark(cell)
                           ? "has another decimal mark than the numbers before it"
                           : "is not a number");
}

static bool is_total(csv_cell label)
{
    return cell_is(label, "total") || cell_is(label, "totals") || cell_is(label, "grand total") ||
           cell_is(label, "sum");
}

static bool read_row(table *self)
{
    if (self->row.has_open_quote) {
        return fail_at(self->error, TERRAIN_BAD_INPUT, here(self), "a quote is never closed");
    }
    if (self->row.count > self->column_count) {
        return fail_at(self->error, TERRAIN_BAD_INPUT, here(self),
                       "this row has %zu cells but the table has %zu columns; quote any cell that "
                       "holds a separator",
                       self->row.count, self->column_count);
    }
    if (is_total(self->row.cells[0])) {
        return fail_at(self->error, TERRAIN_BAD_INPUT, here(self),
                       "a row of totals is not a point; remove it");
    }
    double numbers[NUMBERS] = {0, 0, NAN, self->reading->width};
    for (int role = 0; role < NUMBERS; role++) {
        if (!read_number(self, role, &numbers[role])) {
            return false;
        }
    }
    shape_vertex vertex = {numbers[X], numbers[Y], (float)numbers[HEIGHT], (float)numbers[WIDTH]};
    return shapes_read_vertex(self->reading, vertex, here(self), self->error);
}

// Counting rows is many times quicker than reading their numbers, and takes no memory.
static bool check_length(table *self)
{
    uint64_t rows = 0;
    bool fits = true;
    for (csv_cursor cursor = self->data; fits && csv_next_row(&cursor, &self->row);) {
        fits = shapes_read_may_hold(self->reading, ++rows, here(self), self->error);
    }
    return fits;
}

static bool read_rows(table *self)
{
    self->decimal_mark = find_decimal_mark(self);
    csv_cell path = {"", 0};
    for (csv_cursor cursor = self->data; csv_next_row(&cursor, &self->row);) {
        // An empty name continues the path above, as merged cells are saved.
        csv_cell name = csv_cell_at(&self->row, self->columns[PATH]);
        if (name.length &&
            (name.length != path.length || memcmp(name.text, path.text, name.length) != 0)) {
            shapes_begin(&self->reading->result, SHAPE_POINTS);
            path = name;
        }
        if (!read_row(self)) {
            return false;
        }
    }
    return true;
}

bool csv_read_shapes(shapes_reading *reading, const char *text, terrain_error **error)
{
    table self = {reading, error, .columns = {-1, -1, -1, -1, -1}};
    reading->has_heights_in_metres = false;
    locale_t previous = c_locale_enter();
    bool read = find_table(&self, text) &&
                (reading->is_for_gdal || (check_length(&self) && read_rows(&self)));
    c_locale_leave(previous);
    return read;
}
