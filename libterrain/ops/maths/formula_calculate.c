// Running a formula on the host. The C library's transcendental functions differ between systems
// in their last bits, so these are series over exact operations.
#include "base/hash.h"
#include "ops/maths/formula.h"

#include <math.h>
#include <stdlib.h>

enum { TERMS = 24, LARGEST_EXACT_EXPONENT = 1024 };

static double own_exp(double x)
{
    if (!(fabs(x) < 740)) {
        return x < 0 ? 0 : x * INFINITY;
    }
    double twos = rint(x / M_LN2), rest = fma(-twos, M_LN2, x), sum = 1;
    for (int n = TERMS; n > 0; n--) {
        sum = 1 + sum * rest / n;
    }
    return ldexp(sum, (int)twos);
}

static double own_log(double x)
{
    if (!(x > 0) || isinf(x)) {
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    }
    int twos = 0;
    double fraction = 2 * frexp(x, &twos), ratio = (fraction - 1) / (fraction + 1), sum = 0;
    for (int n = TERMS; n >= 0; n--) {
        sum = sum * ratio * ratio + 1.0 / (2 * n + 1);
    }
    return (twos - 1) * M_LN2 + 2 * ratio * sum;
}

// As the `power` operator: a negative base keeps its sign under a fractional exponent.
static double own_pow(double base, double exponent)
{
    if (exponent == floor(exponent) && fabs(exponent) <= LARGEST_EXACT_EXPONENT) {
        double product = 1;
        for (int bits = (int)fabs(exponent); bits; bits >>= 1) {
            product *= bits & 1 ? base : 1;
            base *= base;
        }
        return exponent < 0 ? 1 / product : product;
    }
    double size = exponent == 0.5 ? sqrt(fabs(base)) : own_exp(exponent * own_log(fabs(base)));
    return base < 0 && fmod(exponent, 2) != 0 ? -size : size;
}

// The sine of x plus some quarter turns.
static double own_sin(double x, int quarters)
{
    double rest = remainder(x, M_PI_2), sum = 1;
    double turn = fmod(rint((x - rest) / M_PI_2) + quarters, 4);
    int quadrant = isfinite(turn) ? ((int)turn + 4) % 4 : 0;
    bool is_sine = quadrant % 2 == 0;
    for (int n = TERMS + is_sine; n > 1; n -= 2) {
        sum = 1 - sum * rest * rest / (n * (n - 1));
    }
    return (is_sine ? rest : 1) * (quadrant < 2 ? sum : -sum);
}

static double own_atan2(double y, double x)
{
    bool steep = fabs(y) > fabs(x);
    double ratio = steep ? fabs(x / y) : y == 0 ? 0 : fabs(y / x);
    // The tangent of half the angle, for which the series converges quickly.
    double half = ratio / (1 + sqrt(1 + ratio * ratio)), sum = 0;
    for (int n = TERMS; n >= 0; n--) {
        sum = 1.0 / (2 * n + 1) - sum * half * half;
    }
    double angle = steep ? M_PI_2 - 2 * half * sum : 2 * half * sum;
    angle = x < 0 ? M_PI - angle : angle;
    return y < 0 ? -angle : angle;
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
    case FORMULA_SQUARE:
        return a * a;
    case FORMULA_SQRT:
        return sqrt(a);
    case FORMULA_EXP:
        return own_exp(a);
    case FORMULA_LOG:
        return own_log(a);
    case FORMULA_SIN:
        return own_sin(a, 0);
    case FORMULA_COS:
        return own_sin(a, 1);
    case FORMULA_TAN:
        return own_sin(a, 0) / own_sin(a, 1);
    case FORMULA_ATAN:
        return own_atan2(a, 1);
    case FORMULA_RADIANS:
        return a / 180 * M_PI;
    default:
        return a / M_PI * 180;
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
        return own_pow(a, b);
    case FORMULA_MIN:
        return a < b ? a : b;
    case FORMULA_MAX:
        return a > b ? a : b;
    case FORMULA_ATAN2:
        return own_atan2(a, b);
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
