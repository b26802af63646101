"""Parts of square tensors, whose last two dimensions are rows and columns."""

from torch import Tensor


def trim(values: Tensor, margin: int) -> Tensor:
    return values[..., margin:values.shape[-2] - margin, margin:values.shape[-1] - margin]


def middle(values: Tensor, side: int) -> Tensor:
    return trim(values, (values.shape[-1] - side) // 2)
