// A formula is refused with a message, or compiles to a program that stays within the stack that
// the kernel has, and on the host gives a finite number.
#include "fuzzer.h"

#include "ops/maths/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_stack(const formula *program)
{
    int depth = 0;
    for (size_t i = 0; i < program->count; i++) {
        depth -= formula_operands(program->items[i].code);
        require(depth >= 0 && depth < FORMULA_STACK);
        depth++;
    }
    require(depth == 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *text = strndup((const char *)bytes, count);
    json_t *parameters =
        json_pack("{si sf sf ss}", "a", 3, "a-b", -0.5, "h\xc3\xb6he", 1e308, "name", "text");
    terrain_error *error = NULL;
    formula program = {0};
    bool ok =
        formula_compile(text, parameters, (const char *[]){"a", "b", "x", NULL}, &program, &error);
    require(ok == !error);
    if (ok) {
        check_stack(&program);
    }
    free(program.items);
    error_clear(&error);

    double result = 0;
    ok = formula_calculate(text, parameters, 7, &result, &error);
    require(ok == !error && (!ok || isfinite(result)));
    error_clear(&error);
    json_decref(parameters);
    free(text);
    return 0;
}
