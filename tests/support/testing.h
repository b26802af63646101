// cmocka, with the headers that it needs first.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Ours is the error function, and tests use fail_msg().
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

// cmocka 1.1.5's own lets a NaN equal anything.
#undef assert_float_equal
#define assert_float_equal(a, b, epsilon)                                                          \
    (assert_false(isnan((float)(a) - (float)(b))),                                                 \
     _assert_float_equal((float)(a), (float)(b), (float)(epsilon), __FILE__, __LINE__))

#include "base/error.h"

// Fails the test with the error's message, if there is one.
void assert_no_error(const terrain_error *error);

// The error has this status and its message holds `text`. It is then cleared.
void assert_error(terrain_error **error, terrain_status status, const char *text);
