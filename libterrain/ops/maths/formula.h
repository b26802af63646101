// Formulas, compiled to a program for a stack machine. The host runs those over parameters, and
// kernels/maths/expression.cl those over fields.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "kernels/maths/lib/formula_codes.h"

#include <jansson.h>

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
