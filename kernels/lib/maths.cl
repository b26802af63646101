// Maths that gives the same bits on every device, made only of exactly rounded operations.
// Denormal arguments count as zero and denormal results become zero, since devices differ there.
// Each stated error is held by tests/kernels/test_maths.c.
#include "lib/lanes.cl"

#define PI 3.14159265f
#define DEGREES_PER_RADIAN 57.2957795f
#define SMALLEST_NORMAL 0x1p-126f
#define NO_DATA as_float(0x7fc00000)

INLINE intN is_void(floatN value)
{
    return value != value;
}

INLINE floatN absN(floatN value)
{
    return as_floatN(as_intN(value) & 0x7fffffff);
}

// Unlike the built-ins, these pass on a NaN.
INLINE floatN minN(floatN a, floatN b)
{
    return ((a < b) | is_void(a)) ? a : b;
}

INLINE floatN maxN(floatN a, floatN b)
{
    return ((a > b) | is_void(a)) ? a : b;
}

INLINE floatN clampN(floatN value, floatN low, floatN high)
{
    return minN(maxN(value, low), high);
}

// Exactly a at 0 and b at 1.
INLINE floatN mixN(floatN a, floatN b, floatN amount)
{
    return fma(amount, b, fma(-amount, a, a));
}

// Eases from 0 to 1 as t does, and is level outside.
INLINE floatN smoothN(floatN t)
{
    t = clampN(t, 0.0f, 1.0f);
    return t * t * fma(t, (floatN)-2.0f, (floatN)3.0f);
}

// The lesser, rounded off where the two are within `width` of each other.
INLINE floatN smooth_min(floatN a, floatN b, floatN width)
{
    floatN overlap = width - absN(a - b);
    return minN(a, b) - (overlap > 0.0f ? overlap * overlap / (4.0f * width) : (floatN)0.0f);
}

// For lengths below 10^19.
INLINE floatN hypotN(floatN x, floatN y)
{
    return sqrt(fma(x, x, y * y));
}

// The nearest integer, for magnitudes below 2^22.
INLINE floatN nearest_small(floatN value)
{
    return (value + 0x1.8p23f) - 0x1.8p23f;
}

INLINE floatN nearestN(floatN value)
{
    floatN size = absN(value);
    floatN rounded = size < 0x1p23f ? (size + 0x1p23f) - 0x1p23f : size;
    return value < 0.0f ? -rounded : rounded;
}

// PoCL 3.1 calls a function for floor() of a vector.
INLINE floatN floorN(floatN value)
{
    floatN rounded = nearestN(value);
    return rounded > value ? rounded - 1.0f : rounded;
}

INLINE floatN horner(floatN sum, floatN x, float coefficient)
{
    return fma(sum, x, (floatN)coefficient);
}

// 2^(high + low), where low is a small correction.
INLINE floatN exp2_of_sum(floatN high, floatN low)
{
    intN in_range = absN(high) < 129.0f;
    floatN whole = nearest_small(in_range ? high : (floatN)0.0f);
    floatN x = (high - whole) + low;
    floatN p = horner(0.000154531634f, x, 0.00133908633f);
    p = horner(horner(horner(p, x, 0.00961808302f), x, 0.0555035695f), x, 0.240226507f);
    p = horner(horner(p, x, 0.693147182f), x, 1.0f);
    intN exponent = (as_intN(p) >> 23) + to_intN(whole);
    floatN scaled = as_floatN(as_uintN(p) + (as_uintN(to_intN(whole)) << 23));
    floatN beyond = high > 0.0f ? (floatN)INFINITY : (floatN)0.0f;
    floatN result = (in_range & (exponent > 0) & (exponent < 255)) ? scaled : beyond;
    return is_void(high) ? high : result;
}

// Within 1 ulp.
INLINE floatN exp2N(floatN x)
{
    return exp2_of_sum(x, 0.0f);
}

// log2 of a positive normal number as the result plus `*low`, by the series of atanh.
INLINE floatN log2_as_sum(floatN x, floatN *low)
{
    intN exponent = (as_intN(x) - 0x3f3504f3) >> 23;
    floatN mantissa = as_floatN(as_uintN(x) - (as_uintN(exponent) << 23));
    floatN above = mantissa - 1.0f;
    floatN inverse = 1.0f / (mantissa + 1.0f);
    floatN s = above * inverse;
    floatN s_low = fma(-s, above, fma(s, (floatN)-2.0f, above)) * inverse;
    floatN z = s * s;
    floatN p = horner(horner(horner(0.3366234f, z, 0.411899954f), z, 0.577079773f), z, 0.9617967f);
    floatN head = s * 2.88539004f;
    floatN tail = fma(s, (floatN)2.88539004f, -head);
    tail = fma(s_low, horner(z, 2.88539004f, 2.88539004f), fma(s, (floatN)3.85192598e-08f, tail));
    tail = fma(s * z, p, tail);
    floatN whole = to_floatN(exponent);
    floatN sum = whole + head;
    floatN rest = ((whole - sum) + head) + tail;
    floatN high = sum + rest;
    *low = (sum - high) + rest;
    return high;
}

// Within 0.6 ulp.
INLINE floatN log2N(floatN x)
{
    floatN low;
    floatN result = log2_as_sum(absN(x), &low);
    result = x < INFINITY ? result : x;
    result = x < 0.0f ? (floatN)NO_DATA : result;
    return absN(x) < SMALLEST_NORMAL ? (floatN)-INFINITY : result;
}

// As C's pow(), except that a negative base with a fractional exponent gives -(|base|^exponent).
// Within 1.1 ulp for exponents up to 16 in size, and 2.5 ulp for any.
INLINE floatN powN(floatN base, floatN exponent)
{
    floatN size = absN(base);
    floatN low;
    floatN high = log2_as_sum(size, &low);
    high = size < SMALLEST_NORMAL ? (floatN)-INFINITY : size < INFINITY ? high : size;
    floatN product = exponent * high;
    floatN result = exp2_of_sum(product, fma(exponent, low, fma(exponent, high, -product)));
    intN is_zero = absN(exponent) < SMALLEST_NORMAL;
    result = (is_zero | ((size == 1.0f) & !is_void(exponent))) ? (floatN)1.0f : result;
    floatN halved = 0.5f * exponent;
    intN is_even = is_zero | (nearestN(halved) == halved);
    result = ((base < 0.0f) & !is_even) ? -result : result;
    return base == 1.0f ? base : result;
}

// By squaring: within |exponent| + 1 ulp. 0^0 is 1.
INLINE floatN pownN(floatN base, int exponent)
{
    floatN result = 1.0f;
    for (uint bits = abs(exponent); bits; bits >>= 1) {
        result = (bits & 1) ? result * base : result;
        base *= base;
    }
    return exponent < 0 ? 1.0f / result : result;
}

// sin(2 pi (high + low) + quarters * pi / 2).
INLINE floatN sine_of_turns(floatN high, floatN low, int quarters)
{
    high -= nearestN(high);
    low -= nearestN(low);
    floatN quadrant = nearest_small(4.0f * (high + low));
    floatN x = fma(quadrant, (floatN)-0.25f, high) + low;
    floatN z = x * x;
    floatN s =
        horner(horner(horner(41.5895386f, z, -76.7012863f), z, 81.6052322f), z, -41.3417015f);
    s = fma(x, (floatN)6.28318548f, x * horner(s, z, -1.7484556e-07f));
    floatN c = horner(horner(horner(59.424099f, z, -85.448822f), z, 64.9393692f), z, -19.7392082f);
    c = horner(c, z, 1.0f);
    intN turned = to_intN(is_void(quadrant) ? (floatN)0.0f : quadrant) + quarters;
    floatN result = (turned & 1) != 0 ? c : s;
    return (turned & 2) != 0 ? -result : result;
}

// Of whole turns, so that the argument is reduced exactly: within 1.2 ulp for any.
INLINE floatN sin_turns(floatN turns)
{
    return sine_of_turns(turns, 0.0f, 0);
}

INLINE floatN cos_turns(floatN turns)
{
    return sine_of_turns(turns, 0.0f, 1);
}

INLINE floatN sine_of_radians(floatN radians, int quarters)
{
    floatN high = radians * 0.159154937f;
    floatN low = fma(radians, (floatN)6.42063833e-09f, fma(radians, (floatN)0.159154937f, -high));
    return sine_of_turns(high, low, quarters);
}

// Of radians: within 2 ulp plus |radians| / 2^46, and never outside -1..1.
INLINE floatN sinN(floatN radians)
{
    // In turns, the tiniest angles would be denormal.
    return absN(radians) < 0x1p-60f ? radians : sine_of_radians(radians, 0);
}

INLINE floatN cosN(floatN radians)
{
    return sine_of_radians(radians, 1);
}

// Radians, within 1.6 ulp. Both zeros count as +0, and atan2N(0, 0) is 0.
INLINE floatN atan2N(floatN y, floatN x)
{
    x = absN(x) < SMALLEST_NORMAL ? (floatN)0.0f : x;
    y = absN(y) < SMALLEST_NORMAL ? (floatN)0.0f : y;
    floatN least = minN(absN(x), absN(y));
    floatN most = maxN(absN(x), absN(y));
    floatN t = least == 0.0f ? least : least == most ? (floatN)1.0f : least / most;
    floatN z = t * t;
    floatN p = horner(horner(-0.00238699652f, z, 0.0135077676f), z, -0.0358715318f);
    p = horner(horner(horner(p, z, 0.0625016913f), z, -0.0865688026f), z, 0.110337637f);
    p = horner(horner(horner(p, z, -0.142785683f), z, 0.199997395f), z, -0.333333313f);
    floatN angle = fma(t * z, p, t);
    angle = absN(y) > absN(x) ? 1.57079637f - (angle + 4.37113883e-08f) : angle;
    angle = x < 0.0f ? 3.14159274f - (angle + 8.74227766e-08f) : angle;
    return y < 0.0f ? -angle : angle;
}
