"""Keras and TensorFlow, imported quietly, and the way from them to TFLite."""

import contextlib
import io
import logging
import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from appliance.vision.network import without_native_messages
from training.packing import packed

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # off by default on AMD, where it is three times as fast
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
with without_native_messages():
    import keras
    import tensorflow as tf

    tf.config.list_physical_devices()
for noisy in ("tensorflow", "absl"):
    logging.getLogger(noisy).setLevel(logging.ERROR)

__all__ = ["keras", "start_afresh", "taking_bytes", "tf", "to_tflite"]


def start_afresh(seed: int) -> None:
    """Seed Keras, and restart its numbering of layers, whose names end up in the file."""
    keras.utils.clear_session()
    keras.utils.set_random_seed(seed)


def to_tflite(
    network: Callable[..., Any],
    shapes: Sequence[tuple[int, ...]],
    calibration: Sequence[list[np.ndarray]] | None = None,
    keep_float: Sequence[str] = (),
) -> bytes:
    """Convert a function of one example. With `calibration`, all but `keep_float` operators are int8."""
    specs = [tf.TensorSpec((1, *shape)) for shape in shapes]
    function = tf.function(network, autograph=False)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function.get_concrete_function(*specs)])
    if calibration is not None:
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: calibration
    with (
        without_native_messages(),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        if calibration is None or not keep_float:
            return converter.convert()
        # The debugger is TFLite's one public way to quantize only some operators.
        options = tf.lite.experimental.QuantizationDebugOptions(denylisted_ops=list(keep_float))
        debugger = tf.lite.experimental.QuantizationDebugger(
            converter=converter, debug_dataset=converter.representative_dataset, debug_options=options
        )
        return debugger.get_nondebug_quantized_model()


def taking_bytes(content: bytes, shape: tuple[int, ...]) -> bytes:
    """Drop the operator that quantizes a picture: making floats of it costs half of what a network does."""
    model = schema.ModelT.InitFromPackedBuf(content)
    graph = model.subgraphs[0]
    graph.inputs = list(graph.inputs)
    for operator in graph.operators:
        source = operator.inputs[0]
        if source in graph.inputs and tuple(graph.tensors[source].shape[1:]) == shape:
            graph.inputs[graph.inputs.index(source)] = operator.outputs[0]
            graph.operators.remove(operator)
            break
    return packed(model)
