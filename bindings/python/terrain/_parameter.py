"""Parameters of graphs, and the formulas that arithmetic on them makes."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._errors import InputError


def arithmetic(template: str) -> Callable[[Parameter, Parameter | float], Parameter]:
    def method(self: Parameter, other: object) -> Any:
        if isinstance(other, Parameter):
            return Parameter(template.format(self.text, other.text), {**self.declarations, **other.declarations})
        if not isinstance(other, numbers.Real):
            return NotImplemented
        if not math.isfinite(other):
            raise InputError(f"a number must be finite, not {other}")
        return Parameter(template.format(self.text, f"({float(other)!r})"), self.declarations)
    return method


class Declaration(NamedTuple):
    name: str
    stated: dict[str, Any]
    # The working folder when it was made, in case its default turns out to name files.
    folder: str


@dataclass(frozen=True, eq=False)
class Parameter:
    """What `param` returns, or arithmetic on that. It can stand for any plain setting."""

    text: str
    # By their identity, so that two of one name are both kept, and can be compared later.
    declarations: dict[object, Declaration]

    __add__, __radd__ = arithmetic("({0} + {1})"), arithmetic("({1} + {0})")
    __sub__, __rsub__ = arithmetic("({0} - {1})"), arithmetic("({1} - {0})")
    __mul__, __rmul__ = arithmetic("({0} * {1})"), arithmetic("({1} * {0})")
    __truediv__, __rtruediv__ = arithmetic("({0} / {1})"), arithmetic("({1} / {0})")
    __pow__, __rpow__ = arithmetic("({0} ^ {1})"), arithmetic("({1} ^ {0})")

    def __neg__(self) -> Parameter:
        return Parameter(f"(-{self.text})", self.declarations)

    def __bool__(self) -> bool:
        raise TypeError("a parameter has no value until its graph is evaluated")

    def __repr__(self) -> str:
        """As a graph spells it."""
        return self.text if self.text.startswith("$") else f"={self.text[1:-1]}"


def param(name: str, default: Any, *, min: float | None = None, max: float | None = None, unit: str | None = None,
          help: str | None = None, choices: Sequence[str] | None = None, type: str | None = None) -> Parameter:
    """A parameter of the graph, which `params={name: value}` and `terrainc --set` replace.

    Arithmetic on it makes formulas, so `wavelength=peak * 4` follows `peak`.
    """
    stated = {"default": default, "type": type, "min": min, "max": max, "unit": unit, "help": help, "choices": choices}
    given = {key: value for key, value in stated.items() if value is not None}
    return Parameter(f"${name}", {object(): Declaration(name, given, os.getcwd())})
