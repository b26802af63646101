"""The expression operator against NumPy."""

import numpy as np
import pytest

from support.terrain import positions, render

X, Y = positions()
A, B = X / 100, Y / 70


def smoothstep(low, high, value):
    along = np.clip((value - low) / (high - low), 0, 1)
    return along * along * (3 - 2 * along)


def evaluate(formula):
    return render({"a": {"op": "expression", "formula": "x / 100"},
                   "b": {"op": "expression", "formula": "y / 70"},
                   "result": {"op": "expression", "formula": formula, "a": "@a", "b": "@b", "c": 3, "d": -2}})


@pytest.mark.parametrize("formula, expected", [
    ("a - b * c / d + -a ^ 2", A + B * 1.5 - A ** 2),
    ("abs(a) ^ b + sqrt(abs(b)) * sign(a)", abs(A) ** B + np.sqrt(abs(B)) * np.sign(A)),
    ("floor(a) + 10 * ceil(b) + 100 * round(a) + fract(b)",
     np.floor(A) + 10 * np.ceil(B) + 100 * np.round(A) + B % 1),
    ("exp(a) + log(abs(b))", np.exp(A) + np.log(abs(B))),
    ("sin(a) + 2 * cos(b) + tan(a / 4) + atan(b)", np.sin(A) + 2 * np.cos(B) + np.tan(A / 4) + np.arctan(B)),
    ("degrees(atan2(y, x)) + radians(hypot(x, y))",
     np.degrees(np.arctan2(Y, X)) + np.radians(np.hypot(X, Y))),
    ("x % 77 + min(a, b, 1) - 2 * max(a, b)",
     X % 77 + np.minimum(np.minimum(A, B), 1) - 2 * np.maximum(A, B)),
    ("(x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * (x == y) + 32 * (x != y)",
     np.select([X < Y, X > Y], [35, 44], 26)),
    ("(a > 0 && b > 0) + 2 * (a > 0 || !(b > 0))", ((A > 0) & (B > 0)) + 2 * ((A > 0) | (B <= 0))),
    ("a > b ? clamp(a, d, c) : mix(a, c, b)", np.where(A > B, np.clip(A, -2, 3), A + (3 - A) * B)),
    ("smoothstep(c, d, a)", smoothstep(3, -2, A)),
    ("sqrt(a) > 1", np.where(A < 0, np.nan, A > 1)),
    ("if(isnan(sqrt(a)), 7, sqrt(a))", np.where(A < 0, 7, np.sqrt(abs(A)))),
    ("1 + (" * 31 + "a" + ")" * 31, A + 31),
])
def test_formula(formula, expected):
    np.testing.assert_allclose(evaluate(formula), expected, rtol=2e-5, atol=2e-5)
