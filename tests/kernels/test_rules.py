"""Kernels use only what every device computes alike."""

import re

import pytest
from support.terrain import SOURCE

INEXACT = """pow pown powr rootn exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sincos sinpi cospi asin
acos atan atan2 sinh cosh tanh cbrt rsqrt hypot erf mix smoothstep dot cross length distance normalize
degrees radians mad mem_fence fast_length fast_normalize fmin fmax""".split()
BANNED = re.compile(r"\b(%s|native_\w+|half_\w+)\s*\(|\b(double\d*|image[123]d_t)\b" % "|".join(INEXACT))
KERNELS = sorted((SOURCE / "kernels").rglob("*.*"))


def code_of(path):
    return re.sub(r"//.*", "", path.read_text())


def test_the_scan_sees_what_it_should():
    assert KERNELS and BANNED.search("y = pow (x, 2);") and not BANNED.search("y = powN(x, 2);")


@pytest.mark.parametrize("path", KERNELS, ids=lambda path: str(path.relative_to(SOURCE)))
def test_only_exact_built_ins_and_plain_names(path):
    code = code_of(path)
    assert not [match.group() for match in BANNED.finditer(code)]
    assert all(re.fullmatch(r"[a-z][a-z0-9_]*", name) for name in re.findall(r"kernel void (\w+)", code))
    assert "#include" in code or "FP_CONTRACT OFF" in code or path.parent.name == "lib"
