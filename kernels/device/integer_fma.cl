// Not a program: it goes before each one on a device that has neither fma nor denormals.
//
// The drivers' own emulation is full of branches. With a hundred copies of it inlined, Mesa 22.3
// compiles for many minutes; with this one, for seconds.
#pragma OPENCL FP_CONTRACT OFF

static inline ulong significand_of(uint bits)
{
    return ((bits & 0x7fffff) | 0x800000) * (uint)((bits & 0x7f800000) != 0);
}

// The last bit tells whether any were shifted out.
static inline long aligned_term(ulong significand, int shift, uint sign_bit)
{
    shift = min(shift, 63);
    ulong kept = significand >> shift;
    long sign = -(long)(sign_bit >> 31);
    return ((long)(kept | (ulong)(kept << shift != significand)) ^ sign) - sign;
}

// sum * 2^scale, to the nearest float, ties to even.
static inline float rounded_sum(long sum, int scale)
{
    ulong size = abs(sum);
    int zeros = (int)clz(size | 1);
    size <<= zeros;
    uint digits = (uint)(size >> 40);
    digits += (size << 24 | (digits & 1)) > 1UL << 63;
    int exponent = scale - zeros + 63 + 127;
    uint bits = min(((uint)clamp(exponent - 1, 0, 255) << 23) + digits, 0x7f800000u);
    return as_float(bits * (uint)((exponent > 0) & (sum != 0)) | (uint)(sum < 0) << 31);
}

static inline float integer_fma(float a, float b, float c)
{
    uint x = as_uint(a), y = as_uint(b), z = as_uint(c);
    int ex = x >> 23 & 255, ey = y >> 23 & 255, ez = z >> 23 & 255;
    // Both terms start at bit 60 or 61. A zero addend must not set the scale.
    ulong product = significand_of(x) * significand_of(y) << 14, addend = significand_of(z) << 37;
    int product_scale = ex + ey - 2 * 150 - 14, addend_scale = ez - 150 - 37 - 1000 * (ez == 0);
    int scale = max(product_scale, addend_scale);
    long sum = aligned_term(product, scale - product_scale, x ^ y) +
               aligned_term(addend, scale - addend_scale, z);
    float fused = select(rounded_sum(sum, scale), c, ez == 255);
    return select(fused, a * b + c, (product == 0) | (ex == 255) | (ey == 255));
}

#undef fma
#define fma integer_fma
