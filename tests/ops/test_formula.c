#include "base/text.h"
#include "ops/maths/formula.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double calculated(const char *text, uint32_t seed)
{
    json_t *parameters = json_pack("{s:i, s:i, s:i}", "size", 10, "size-2", 100, "höhe", 3);
    terrain_error *error = NULL;
    double result = NAN;
    formula_calculate(text, parameters, seed, &result, &error);
    assert_no_error(error);
    json_decref(parameters);
    return result;
}

static void operators_bind_as_in_mathematics(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"=1 + 2 * 3", 7},
                 {"10 - 4 - 3", 3},
                 {"2 ^ 3 ^ 2", 512},
                 {"-2 ** 2", -4},
                 {"2 ^ -1 * 8", 4},
                 {"2 ^ (1 ? 3 : 2)", 8},
                 {"-7 % 3", 2},
                 {"1 < 2 == 1", 1},
                 {"1 || 0 && 0", 1},
                 {"0 ? 1 : 0 ? 2 : 3", 3},
                 {"if(1, 5, 1 / 0)", 5},
                 {"min(4, 2, 3, 5) + max(1, 2, 30)", 32},
                 {"round(-2.5)", -3},
                 {"!3", 0},
                 {"0 ^ 1.5 + exp(-1e30)", 0},
                 {"$size-1", 9},
                 {"$size-2", 100},
                 {"$size-2-$höhe", 97},
                 {"1.5e2 + .5", 150.5},
                 {"smoothstep(4, 0, 1)", 0.84375},
                 {"mix(2, 6, clamp(9, 0, 0.25))", 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (calculated(cases[i].text, 0) != cases[i].value) {
            fail_msg("%s gives %g", cases[i].text, calculated(cases[i].text, 0));
        }
    }
}

static void assert_close(char *text, double expected)
{
    if (fabs(calculated(text, 0) - expected) > 1e-12 * (1 + fabs(expected))) {
        fail_msg("%s gives %.17g, not %.17g", text, calculated(text, 0), expected);
    }
    free(text);
}

static void own_functions_agree_with_the_c_library(void **state)
{
    (void)state;
    for (int i = -300; i <= 300; i++) {
        double x = i * 0.1237, y = (i * 7 % 11) * 3.1;
        assert_close(text_format("sin(%.17g)", x), sin(x));
        assert_close(text_format("cos(%.17g)", x), cos(x));
        assert_close(text_format("exp(%.17g)", x), exp(x));
        assert_close(text_format("log(%.17g)", exp(x)), x);
        assert_close(text_format("atan2(%.17g, %.17g)", y, x), atan2(y, x));
        assert_close(text_format("pow(%.17g, %.17g)", 1 + fabs(y), x / 9), pow(1 + fabs(y), x / 9));
    }
}

static void random_numbers_are_seeded_and_even(void **state)
{
    (void)state;
    int counts[10] = {0};
    for (uint32_t seed = 0; seed < 5000; seed++) {
        double value = calculated("random(5, 15)", seed);
        assert_true(value >= 5 && value < 15);
        counts[(int)value - 5]++;
    }
    for (int i = 0; i < 10; i++) {
        assert_in_range(counts[i], 420, 580);
    }
    assert_true(calculated("random(0, 1)", 7) == calculated("=random( 0,1 )", 7));
    assert_true(calculated("random(0, 1) - random(0, 1)", 7) != 0);
}

static void a_random_number_does_not_depend_on_parameters(void **state)
{
    (void)state;
    double results[2];
    for (int i = 0; i < 2; i++) {
        json_t *parameters = json_pack("{s:i}", "power", 2 + i);
        assert_true(
            formula_calculate("1 ^ $power * random(0, 1)", parameters, 7, &results[i], NULL));
        json_decref(parameters);
    }
    assert_true(results[0] == results[1]);
}

static void mistakes_name_their_column(void **state)
{
    (void)state;
    char nested[1000] = "";
    memset(nested, '(', sizeof nested - 1);
    const char *const cases[][2] = {
        {"=1 +", "column 5"},
        {"(1", "expected \")\""},
        {"1 2", "column 3"},
        {"2 * sine(1)", "column 5 of the formula: there is no function"},
        {"pow(1)", "takes 2 values, not 1"},
        {"size", "is written $size"},
        {"1 / 0", "no finite number"},
        {"min(sqrt(-1), 1)", "no finite number"},
        {"1e99", "too large"},
        {"log(0)", "no finite number"},
        {"log(-1)", "no finite number"},
        {"exp(1e30)", "no finite number"},
        {nested, "nests more than"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        terrain_error *error = NULL;
        assert_false(formula_calculate(cases[i][0], NULL, 0, &(double){0}, &error));
        assert_error(&error, TERRAIN_BAD_INPUT, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_mathematics),
        cmocka_unit_test(own_functions_agree_with_the_c_library),
        cmocka_unit_test(random_numbers_are_seeded_and_even),
        cmocka_unit_test(a_random_number_does_not_depend_on_parameters),
        cmocka_unit_test(mistakes_name_their_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
