#include "base/maths.h"

#include <math.h>

#define LN2 0.69314718055994530942

static double sine_turned(double degrees, int quarters)
{
    double reduced = fmod(degrees, 360);
    if (isnan(reduced)) {
        return reduced;
    }
    double quadrant = rint(reduced / 90);
    double x = (reduced - 90 * quadrant) * (PI / 180);
    int turned = (int)quadrant + quarters + 4;
    int odd = turned % 2 == 0;
    double sum = 1;
    for (int n = 20 + odd; n > 1; n -= 2) {
        sum = 1 - sum * x * x / (n * (n - 1));
    }
    sum *= odd ? x : 1;
    return turned & 2 ? 0 - sum : sum;
}

double sin_degrees(double degrees)
{
    return sine_turned(degrees, 0);
}

double cos_degrees(double degrees)
{
    return sine_turned(degrees, 1);
}

double tan_degrees(double degrees)
{
    return sin_degrees(degrees) / cos_degrees(degrees);
}

// x + z x / 3 + z^2 x / 5 + ...: atanh(x) if z is x^2, and atan(x) if it is -x^2.
static double odd_series(double x, double z)
{
    double sum = 0;
    for (int n = 25; n > 0; n -= 2) {
        sum = sum * z + 1.0 / n;
    }
    return sum * x;
}

double atan2_degrees(double y, double x)
{
    if (x == 0 && y == 0) {
        return 0;
    }
    double t = fabs(y) > fabs(x) ? fabs(x / y) : fabs(y / x);
    for (int halvings = 0; halvings < 2; halvings++) {
        t /= 1 + sqrt(1 + t * t);
    }
    double angle = 4 * odd_series(t, -t * t) * (180 / PI);
    angle = fabs(y) > fabs(x) ? 90 - angle : angle;
    angle = x < 0 ? 180 - angle : angle;
    return y < 0 ? -angle : angle;
}

double exp2_portable(double x)
{
    if (!(fabs(x) < 2000)) {
        return x < 0 ? 0 : x * INFINITY;
    }
    double whole = rint(x);
    double sum = 1;
    for (int n = 16; n > 0; n--) {
        sum = 1 + sum * (x - whole) * LN2 / n;
    }
    return ldexp(sum, (int)whole);
}

double log2_portable(double x)
{
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < M_SQRT1_2) {
        mantissa *= 2;
        exponent--;
    }
    double s = (mantissa - 1) / (mantissa + 1);
    return exponent + odd_series(s, s * s) * (2 / LN2);
}

double pow_portable(double base, double exponent)
{
    return exp2_portable(exponent * log2_portable(base));
}
