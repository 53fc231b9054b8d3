"""Running a TFLite network on LiteRT."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

NETWORKS_FOLDER = Path(__file__).with_name("networks")


class Network:
    """A loaded network. It takes and gives floats, quantized or not; bytes stand for pixels from 0 to 1."""

    _announced = False

    def __init__(self, content: bytes, threads: int = 1) -> None:
        # From bytes, not a path: LiteRT maps a path, and a file overwritten in place then kills us.
        # LiteRT's banner comes once in a process; later loads leave other threads' messages alone.
        with contextlib.nullcontext() if Network._announced else without_native_messages():
            Network._announced = True
            self._interpreter = Interpreter(model_content=content, num_threads=threads)
            self._interpreter.allocate_tensors()
        self.inputs = self._interpreter.get_input_details()
        self.outputs = self._interpreter.get_output_details()

    def run(self, *inputs: np.ndarray) -> list[np.ndarray]:
        """Run on one example. Neither inputs nor outputs have a batch axis."""
        for details, value in zip(self.inputs, inputs, strict=True):
            self._interpreter.set_tensor(details["index"], _quantize(value, details)[None])
        self._interpreter.invoke()
        return [_dequantize(self._interpreter.get_tensor(out["index"])[0], out) for out in self.outputs]


def _quantize(value: np.ndarray, details: dict) -> np.ndarray:
    scale, zero = details["quantization"]
    if value.dtype == np.uint8:
        if zero == -128 and math.isclose(scale, 1 / 255, rel_tol=1e-4):
            return (value ^ 0x80).view(np.int8)
        if details["dtype"] == np.uint8 and not scale:
            return value
        value = value * np.float32(1 / 255)
    if not scale:
        return value.astype(details["dtype"], copy=False)
    limits = np.iinfo(details["dtype"])
    return np.clip(np.rint(value / scale + zero), limits.min, limits.max).astype(details["dtype"])


def _dequantize(value: np.ndarray, details: dict) -> np.ndarray:
    scale, zero = details["quantization"]
    return (value.astype(np.float32) - zero) * np.float32(scale) if scale else value


@contextlib.contextmanager
def without_native_messages() -> Iterator[None]:
    """Silence standard error: LiteRT and TensorFlow announce themselves from C++, with no switch."""
    saved = os.dup(2)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
