// The kernels of `erode` against the closed forms of the stream-power law. Its steps are explicit,
// so they are held to that scheme's own transient, and to the steady state that all schemes share.
#include "support/scene.h"

#include "eval/evaluation.h"
#include "ops/hydrology/drainage.h"

#include <math.h>

enum { COLUMNS = 40, ROWS = 24, MIDDLE = ROWS / 2 };

// Cells are a metre square.
typedef float cells[ROWS][COLUMNS];

typedef struct {
    int steps;
    float rain, erodibility, uplift, deposition, hardness;
    cells heights, water, graded;
} experiment;

static void run_on_device(void **state, void (*job)(op_call *, const field *, void *),
                          experiment *trial)
{
    terrain_error *error = NULL;
    terrain_graph *document =
        graph_of("{'version': 1, 'world': {'size': [40, 24], 'resolution': [40, 24]},"
                 "'nodes': {'a': {'op': 'constant'}}, 'outputs': {'height': '@a'}}");
    const graph *source = graph_of_document(document, &error);
    evaluation *running = evaluation_begin(*state, source, NULL, false, &error);
    evaluation_run_job(running, source->world.window, NULL, 0, job, trial, &error);
    assert_no_error(error);
    evaluation_end(running);
    graph_release(source);
    terrain_graph_free(document);
}

static op_argument arg_constant(op_call *call, float value)
{
    return arg_field(field_constant(call->domain.window, value));
}

static field upload(op_call *call, cells values)
{
    field samples = op_scratch(call, call->domain.window);
    op_write_field(call, samples, values);
    return samples;
}

static void set_all_but_the_west_edge(cells values, float value)
{
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            values[row][column] = column ? value : 0;
        }
    }
}

// Steps of wear on rock that never slides, with the west edge held at 0.
static void wear(op_call *call, const field *inputs, void *user)
{
    (void)inputs;
    experiment *trial = user;
    window area = call->domain.window;
    cells rates;
    set_all_but_the_west_edge(rates, trial->uplift);
    field uplift = upload(call, rates);
    set_all_but_the_west_edge(rates, trial->erodibility);
    field erodibility = upload(call, rates);
    field heights = upload(call, trial->heights);
    field water = upload(call, trial->water);
    field shares = op_scratch(call, area);
    field worn = op_scratch(call, area);
    op_argument nearness = arg_float4(1, 1, sqrt(0.5), 1);
    for (int step = 0; step < trial->steps; step++) {
        OP_LAUNCH(call, "erosion/wear", "share_water", each_vector(area), arg_field(shares),
                  arg_field(heights), arg_field(water), nearness);
        OP_LAUNCH(call, "erosion/wear", "wear", each_vector(area), arg_field(worn),
                  arg_field(water), arg_field(heights), arg_field(shares),
                  arg_constant(call, trial->rain), arg_field(erodibility), arg_constant(call, 1e9F),
                  nearness, arg_float(1));
        OP_LAUNCH(call, "erosion/levels", "lay_ground", each_vector(area), arg_field(heights),
                  arg_field(worn), arg_field(uplift), arg_float(-INFINITY));
    }
    op_read_field(call, heights, trial->heights);
    op_read_field(call, water, trial->water);
}

// The chance of fewer than `successes` in `tries`.
static double binomial_below(int successes, int tries, double chance)
{
    double term = pow(1 - chance, tries);
    double sum = 0;
    for (int i = 0; i < successes; i++) {
        sum += term;
        term *= (tries - i) * chance / ((i + 1) * (1 - chance));
    }
    return sum;
}

// A step takes each cell F / (1 + F) of the way to its receiver. The outlet is felt one link
// farther with each, so cell k has the height of one implicit step after k explicit ones.
static void a_chain_wears_back_from_its_outlet(void **state)
{
    const double height = 100;
    const double power = 2;
    for (int steps = 1; steps <= 12; steps++) {
        // A flood stops creep, and cuts as a stream of 256 cells does.
        experiment trial = {steps, .rain = 1e9F, .erodibility = (float)power / 16};
        set_all_but_the_west_edge(trial.heights, (float)height);
        run_on_device(state, wear, &trial);
        double share = power / (1 + power);
        assert_float_equal(trial.heights[MIDDLE][steps], (height * (1 - pow(share, steps))), 1e-3);
        for (int k = 0; k < COLUMNS; k++) {
            assert_float_equal(trial.heights[MIDDLE][k], (height * binomial_below(k, steps, share)),
                               1e-3);
        }
    }
}

// The slope is taken after each step's uplift, so it is steeper by that.
static void wear_comes_to_balance_uplift(void **state)
{
    experiment trial = {1000, .rain = 1, .erodibility = 0.05F, .uplift = 0.01F};
    run_on_device(state, wear, &trial);
    // Creep carries a part of the load near the divide.
    for (int column = 1; column < COLUMNS - 8; column++) {
        double area = COLUMNS - column;
        assert_float_equal(trial.water[MIDDLE][column], area, 1e-3);
        double slope = trial.heights[MIDDLE][column] - trial.heights[MIDDLE][column - 1];
        double expected = trial.uplift / (trial.erodibility * sqrt(area));
        assert_float_equal(((slope - trial.uplift) / expected), 1, 0.01);
    }
}

static void grade(op_call *call, const field *inputs, void *user)
{
    (void)inputs;
    experiment *trial = user;
    window area = call->domain.window;
    field receivers = drainage_route(call, upload(call, trial->heights), (drainage_options){0});
    field water = drainage_gather(call, receivers, field_constant(area, 1));
    field rise = op_scratch(call, area);
    OP_LAUNCH(call, "erosion/trunks", "grade_rivers", each_vector(area), arg_field(rise),
              arg_constant(call, 0), arg_constant(call, 0), arg_field(receivers), arg_field(water),
              arg_constant(call, trial->uplift), arg_constant(call, 0), arg_constant(call, 0),
              arg_constant(call, 1), arg_constant(call, trial->hardness),
              arg_constant(call, trial->deposition), arg_float2(0, 0), arg_float4(1, 1, sqrt(2), 0),
              arg_float(1e9), arg_uint(0));
    field graded = drainage_climb(call, receivers, rise, field_constant(area, 0),
                                  field_constant(area, INFINITY));
    op_read_field(call, graded, trial->graded);
    op_read_field(call, water, trial->water);
}

// The slope of `graded` along the steepest way down `heights`.
static double slope_of_link(const experiment *trial, int row, int column)
{
    double steepest = 0;
    double slope = NAN;
    for (int k = 0; k < 9; k++) {
        int y = row + k / 3 - 1;
        int x = column + k % 3 - 1;
        double length = hypot(y - row, x - column);
        if (length > 0 &&
            (trial->heights[row][column] - trial->heights[y][x]) / length > steepest) {
            steepest = (trial->heights[row][column] - trial->heights[y][x]) / length;
            slope = (trial->graded[row][column] - trial->graded[y][x]) / length;
        }
    }
    return slope;
}

static void every_link_of_a_tree_is_graded(void **state)
{
    // Deposition, hardness, and the erodibility of such rock.
    static const float cases[][3] = {{0, 0.5F, 1}, {0.6F, 0.5F, 1}, {1, 1, 0.5F}};
    experiment trial = {.uplift = 3};
    unsigned short seed[3] = {1, 2, 3};
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            trial.heights[row][column] =
                (float)(column + 0.3 * fabs(row - 11.0) + 0.9 * erand48(seed));
        }
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial.deposition = cases[i][0];
        trial.hardness = cases[i][1];
        run_on_device(state, grade, &trial);
        for (int row = 1; row < ROWS - 1; row++) {
            for (int column = 1; column < COLUMNS - 1; column++) {
                double bare = trial.uplift / (cases[i][2] * pow(trial.water[row][column], 0.65));
                assert_true(fabs(slope_of_link(&trial, row, column) / bare -
                                 (1 + trial.deposition)) < 1e-3);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_wears_back_from_its_outlet),
        cmocka_unit_test(wear_comes_to_balance_uplift),
        cmocka_unit_test(every_link_of_a_tree_is_graded),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
