// Formulas, compiled to a program for a stack machine. The host runs those over parameters, and
// kernels/maths/expression.cl those over fields.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <jansson.h>

// The kernel repeats this list and the size of the stack.
typedef enum {
    // These take no operand.
    FORMULA_CONSTANT,
    FORMULA_VARIABLE,
    // One.
    FORMULA_NEGATE,
    FORMULA_NOT,
    FORMULA_ABS,
    FORMULA_SIGN,
    FORMULA_FLOOR,
    FORMULA_CEIL,
    FORMULA_ROUND,
    FORMULA_FRACT,
    FORMULA_SQUARE,
    FORMULA_SQRT,
    FORMULA_EXP,
    FORMULA_LOG,
    FORMULA_SIN,
    FORMULA_COS,
    FORMULA_TAN,
    FORMULA_ATAN,
    FORMULA_RADIANS,
    FORMULA_DEGREES,
    FORMULA_ISNAN,
    // Two.
    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_DIVIDE,
    FORMULA_MOD,
    FORMULA_POW,
    FORMULA_MIN,
    FORMULA_MAX,
    FORMULA_ATAN2,
    FORMULA_HYPOT,
    FORMULA_LESS,
    FORMULA_AT_MOST,
    FORMULA_GREATER,
    FORMULA_AT_LEAST,
    FORMULA_EQUAL,
    FORMULA_UNEQUAL,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_RANDOM,
    // Three.
    FORMULA_IF,
    FORMULA_CLAMP,
    FORMULA_MIX,
    FORMULA_SMOOTHSTEP,
} formula_code;

enum { FORMULA_STACK = 32 };

typedef struct {
    formula_code code;
    // A constant, or a variable's index.
    double number;
    bool is_parameter;
} formula_step;

// Free its items.
typedef LIST_OF(formula_step) formula;

static inline int formula_operands(formula_code code)
{
    return (code >= FORMULA_NEGATE) + (code >= FORMULA_ADD) + (code >= FORMULA_IF);
}

// The bytes of the name that follows a "$". A name may hold "-", so this is the longest key of
// `parameters` that fits, or else the text up to the first "-".
size_t formula_name_length(const char *text, const json_t *parameters);

// `parameters` holds numbers by name. `variables` ends with NULL; without any, the formula is one
// for the host, and may use random(). A leading "=" is skipped. Errors name the column.
bool formula_compile(const char *text, const json_t *parameters, const char *const *variables,
                     formula *program, terrain_error **error);

// Compiles and runs a formula for the host, whose result must be finite.
bool formula_calculate(const char *text, const json_t *parameters, uint32_t seed, double *result,
                       terrain_error **error);
