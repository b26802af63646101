// Exact Euclidean distance in linear time: Felzenszwalb and Huttenlocher, "Distance Transforms of
// Sampled Functions", 2012. It runs on the host, whose doubles hold any squared distance.
#include "base/parallel.h"
#include "ops/shapes/ports.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { COLUMNS_A_JOB = 256, ROWS_A_JOB = 32, NO_EDGE = 1 << 30 };

typedef struct {
    // The input, and then the result.
    float *samples;
    // Rows to the nearest sample of the other side in the same column; negative inside.
    int32_t *gaps;
    int64_t columns, rows;
    double spacing_x, spacing_y;
    float threshold;
    atomic_bool failed;
} transform;

// `gap` once the sample above or below it is taken into account.
static int32_t shortened(int32_t gap, int32_t neighbour)
{
    int32_t offered = (gap ^ neighbour) < 0 ? 1 : abs(neighbour) + 1;
    int32_t size = offered < abs(gap) ? offered : abs(gap);
    return gap < 0 ? -size : size;
}

static void scan_columns(void *shared, size_t job)
{
    const transform *self = shared;
    int64_t columns = self->columns, first = (int64_t)job * COLUMNS_A_JOB;
    int64_t end = lesser(first + COLUMNS_A_JOB, columns);
    for (int64_t row = 0; row < self->rows; row++) {
        for (int64_t at = row * columns + first; at < row * columns + end; at++) {
            int32_t gap = self->samples[at] > self->threshold ? -NO_EDGE : NO_EDGE;
            self->gaps[at] = row ? shortened(gap, self->gaps[at - columns]) : gap;
        }
    }
    for (int64_t row = self->rows - 2; row >= 0; row--) {
        for (int64_t at = row * columns + first; at < row * columns + end; at++) {
            self->gaps[at] = shortened(self->gaps[at], self->gaps[at + columns]);
        }
    }
}

// Squared distance, in columns, to one column's nearest sample of the other side.
typedef struct {
    double column, lift;
    // The column from which it is the lowest.
    double start;
} parabola;

static size_t add_parabola(parabola *envelope, size_t count, double column, double lift)
{
    double start = -INFINITY;
    for (; count; count--) {
        parabola last = envelope[count - 1];
        start = ((lift - last.lift) / (column - last.column) + column + last.column) / 2;
        if (start > last.start) {
            break;
        }
    }
    envelope[count] = (parabola){column, lift, start};
    return count + 1;
}

// The samples from `first` up to `end` are on one side, and those next to them on the other, so
// nothing farther along the row can be nearer.
static void scan_run(const transform *self, int64_t row, int64_t first, int64_t end,
                     parabola *envelope)
{
    const int32_t *gaps = self->gaps + row * self->columns;
    float *samples = self->samples + row * self->columns;
    double aspect = self->spacing_y / self->spacing_x;
    size_t count = 0;
    for (int64_t column = greater(first - 1, 0); column <= lesser(end, self->columns - 1);
         column++) {
        int32_t gap = column < first || column == end ? 0 : gaps[column];
        if (abs(gap) < NO_EDGE) {
            count = add_parabola(envelope, count, (double)column, gap * aspect * gap * aspect);
        }
    }
    double half_cell = fmin(self->spacing_x, self->spacing_y) / 2, sign = gaps[first] < 0 ? -1 : 1;
    size_t lowest = 0;
    for (int64_t column = first; column < end; column++) {
        while (lowest + 1 < count && envelope[lowest + 1].start < (double)column) {
            lowest++;
        }
        double distance = FARTHEST_METRES;
        if (count) {
            double across = (double)column - envelope[lowest].column;
            distance = sqrt(across * across + envelope[lowest].lift) * self->spacing_x - half_cell;
        }
        samples[column] = isnan(samples[column]) ? samples[column] : (float)(sign * distance);
    }
}

static void scan_rows(void *shared, size_t job)
{
    transform *self = shared;
    parabola *envelope = malloc((size_t)self->columns * sizeof *envelope);
    if (!envelope) {
        self->failed = true;
        return;
    }
    int64_t first_row = (int64_t)job * ROWS_A_JOB;
    for (int64_t row = first_row; row < lesser(first_row + ROWS_A_JOB, self->rows); row++) {
        const int32_t *gaps = self->gaps + row * self->columns;
        for (int64_t first = 0, end = 0; first < self->columns; first = end) {
            while (end < self->columns && (gaps[end] ^ gaps[first]) >= 0) {
                end++;
            }
            scan_run(self, row, first, end, envelope);
        }
    }
    free(envelope);
}

static void solve_mask(op_call *call)
{
    window area = call->domain.window;
    transform self = {op_input_on_host(call, "input"),
                      malloc((size_t)window_samples(area) * sizeof(int32_t)),
                      area.columns,
                      area.rows,
                      lattice_spacing_x(area.lattice),
                      lattice_spacing_y(area.lattice),
                      (float)op_number(call, "threshold")};
    if (self.samples && self.gaps) {
        parallel_for((size_t)divide_up(area.columns, COLUMNS_A_JOB), scan_columns, &self);
        parallel_for((size_t)divide_up(area.rows, ROWS_A_JOB), scan_rows, &self);
    }
    if (!self.gaps || self.failed) {
        fail_no_memory(op_error(call));
    }
    op_write_field(call, op_output(call, "output"), self.samples);
    free(self.samples);
    free(self.gaps);
}

static const op_setting settings[] = {
    OP_INPUT("A mask, or heights."),
    {"threshold", OP_NUMBER, .initial = 0.5, .help = "The shape is where the input exceeds this."},
    OP_CELL,
};

static const op_port ports[] = {
    {"output", OP_FIELD, "m",
     .help = "Distance to the shape's edge, which lies half a cell beyond its samples; negative "
             "inside.",
     .interpolation = OP_LINEAR},
};

const op op_sdf_mask = {
    .name = "sdf_mask",
    .summary = "Exact signed distance to where a field exceeds a threshold.",
    .reach = OP_WORLD,
    .revision = 1,
    OP_SETTINGS(settings),
    OP_PORTS(ports),
    .solve = solve_mask,
    .solve_bytes = 16,
    .solve_work = 30,
    .sample = "{\"nodes\": {\"hills\": {\"op\": \"noise\", \"wavelength\": 2500, "
              "\"amplitude\": 260, \"octaves\": 5}, \"sample\": {\"op\": \"sdf_mask\", "
              "\"input\": \"@hills\", \"threshold\": 20}}}",
};
