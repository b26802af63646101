// Running a formula on the host.
#include "base/hash.h"
#include "base/maths.h"
#include "ops/maths/formula.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_EXACT_EXPONENT = 1024 };

static double degrees(double angle)
{
    return angle / PI * 180;
}

static double radians(double angle)
{
    return angle / 180 * PI;
}

static double log2_of_any(double x)
{
    if (!(x > 0) || isinf(x)) {
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    }
    return log2_portable(x);
}

// As the `power` operator: a negative base keeps its sign under a fractional exponent.
static double power(double base, double exponent)
{
    if (exponent == floor(exponent) && fabs(exponent) <= LARGEST_EXACT_EXPONENT) {
        double product = 1;
        for (int bits = (int)fabs(exponent); bits; bits >>= 1) {
            product *= bits & 1 ? base : 1;
            base *= base;
        }
        return exponent < 0 ? 1 / product : product;
    }
    double size =
        exponent == 0.5 ? sqrt(fabs(base)) : exp2_portable(exponent * log2_of_any(fabs(base)));
    return base < 0 && fmod(exponent, 2) != 0 ? -size : size;
}

static double of_one(formula_code code, double a)
{
    switch (code) {
    case FORMULA_NEGATE:
        return -a;
    case FORMULA_NOT:
        return a == 0;
    case FORMULA_ABS:
        return fabs(a);
    case FORMULA_SIGN:
        return (a > 0) - (a < 0);
    case FORMULA_FLOOR:
        return floor(a);
    case FORMULA_CEIL:
        return ceil(a);
    case FORMULA_ROUND:
        return round(a);
    case FORMULA_FRACT:
        return a - floor(a);
    case FORMULA_SQRT:
        return sqrt(a);
    case FORMULA_EXP:
        return exp2_portable(a / M_LN2);
    case FORMULA_LOG:
        return log2_of_any(a) * M_LN2;
    case FORMULA_SIN:
        return sin_degrees(degrees(a));
    case FORMULA_COS:
        return cos_degrees(degrees(a));
    case FORMULA_TAN:
        return tan_degrees(degrees(a));
    case FORMULA_ATAN:
        return radians(atan2_degrees(a, 1));
    case FORMULA_RADIANS:
        return radians(a);
    default:
        return degrees(a);
    }
}

static double of_two(formula_code code, double a, double b)
{
    switch (code) {
    case FORMULA_ADD:
        return a + b;
    case FORMULA_SUBTRACT:
        return a - b;
    case FORMULA_MULTIPLY:
        return a * b;
    case FORMULA_DIVIDE:
        return a / b;
    case FORMULA_MOD:
        return a - b * floor(a / b);
    case FORMULA_POW:
        return power(a, b);
    case FORMULA_MIN:
        return a < b ? a : b;
    case FORMULA_MAX:
        return a > b ? a : b;
    case FORMULA_ATAN2:
        return radians(atan2_degrees(a, b));
    case FORMULA_HYPOT:
        return sqrt(a * a + b * b);
    case FORMULA_LESS:
        return a < b;
    case FORMULA_AT_MOST:
        return a <= b;
    case FORMULA_GREATER:
        return a > b;
    case FORMULA_AT_LEAST:
        return a >= b;
    case FORMULA_EQUAL:
        return a == b;
    case FORMULA_UNEQUAL:
        return a != b;
    case FORMULA_AND:
        return a != 0 && b != 0;
    default:
        return a != 0 || b != 0;
    }
}

static double clamped(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static double of_three(formula_code code, double a, double b, double c)
{
    if (code == FORMULA_CLAMP) {
        return clamped(a, b, c);
    }
    if (code == FORMULA_MIX) {
        return a + (b - a) * c;
    }
    double along = a == b ? c >= a : clamped((c - a) / (b - a), 0, 1);
    return along * along * (3 - 2 * along);
}

// `chance` runs from 0 to 1.
static double apply(formula_code code, const double *values, double chance)
{
    int count = formula_operands(code);
    if (code == FORMULA_ISNAN) {
        return isnan(values[0]) ? 1 : 0;
    }
    if (code == FORMULA_IF) {
        return isnan(values[0]) ? NAN : values[values[0] != 0 ? 1 : 2];
    }
    for (int i = 0; i < count; i++) {
        if (isnan(values[i])) {
            return NAN;
        }
    }
    if (code == FORMULA_RANDOM) {
        return values[0] + (values[1] - values[0]) * chance;
    }
    return count == 1   ? of_one(code, values[0])
           : count == 2 ? of_two(code, values[0], values[1])
                        : of_three(code, values[0], values[1], values[2]);
}

static double run(const formula *program, uint32_t seed)
{
    double stack[FORMULA_STACK + 2] = {0};
    int count = 0;
    // A random number depends on the numbers written before it, but not on parameters, so that it
    // moves smoothly with them.
    hash state = HASH_ADD((hash){0}, seed);
    for (const formula_step *step = program->items; step < program->items + program->count;
         step++) {
        double written = step->is_parameter ? 0 : step->number;
        state = HASH_ADD(state, written);
        count -= formula_operands(step->code);
        stack[count] = step->code == FORMULA_CONSTANT
                           ? step->number
                           : apply(step->code, stack + count, (double)(state.low >> 11) * 0x1p-53);
        count++;
    }
    return stack[0];
}

bool formula_calculate(const char *text, const json_t *parameters, uint32_t seed, double *result,
                       terrain_error **error)
{
    formula program = {0};
    bool compiled = formula_compile(text, parameters, NULL, &program, error);
    *result = compiled ? run(&program, seed) : 0;
    free(program.items);
    return compiled &&
           (isfinite(*result) ||
            fail(error, TERRAIN_BAD_INPUT,
                 "the formula gives no finite number; does it divide by zero or overflow?"));
}
