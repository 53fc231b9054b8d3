"""MediaPipe's landmark network as a list of layers that Keras can run and numpy can edit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from training.backend import keras, taking_bytes, to_tflite

ops = keras.ops
OPS = schema.BuiltinOperator
PIXELS = 0  # the input's tensor


@dataclass
class Layer:
    kind: int
    inputs: list[int]
    output: int
    stride: int = 1
    clipped: bool = False
    kernel: Any = None
    """In TFLite's order: output channels first and input channels last."""
    bias: Any = None


def read_layers(content: bytes) -> tuple[list[Layer], list[int]]:
    """The layers, changed to take B, G, R; and the tensors of the landmarks, presence and handedness."""
    model = schema.ModelT.InitFromPackedBuf(content)
    graph = model.subgraphs[0]
    constants, layers = {}, []
    for op in graph.operators:
        code = model.operatorCodes[op.opcodeIndex]
        kind, options = max(code.builtinCode, code.deprecatedBuiltinCode), op.builtinOptions
        if kind == OPS.DEQUANTIZE:
            tensor = graph.tensors[op.inputs[0]]
            halves = model.buffers[tensor.buffer].data.view(np.float16)
            constants[op.outputs[0]] = halves.reshape(tensor.shape).astype(np.float32)
        elif op.outputs[0] != graph.outputs[3]:  # nothing uses the landmarks in metres
            clipped = getattr(options, "fusedActivationFunction", 0) == schema.ActivationFunctionType.RELU6
            inputs = list(op.inputs[: 2 if kind == OPS.ADD else 1])
            weights = [constants[index] for index in op.inputs if index in constants]
            layers.append(
                Layer(kind, inputs, op.outputs[0], getattr(options, "strideW", 1), clipped, *weights)
            )
    layers[0].kernel = layers[0].kernel[..., ::-1]
    return layers, list(graph.outputs[:3])


def run(layers: list[Layer], pixels: Any, rounded: bool = False) -> dict[int, Any]:
    """Every tensor, for a batch of pixels in 0..1. Convolutions may be `rounded` as in int8."""
    values = {PIXELS: pixels}
    for layer in layers:
        value = _apply(layer, rounded, *(values[index] for index in layer.inputs))
        if layer.clipped:
            value = _in_steps(ops.relu6(value), 6 / 255) if rounded else ops.relu6(value)
        values[layer.output] = value
    return values


def as_int8(layers: list[Layer], outputs: list[int], cuts: list[np.ndarray]) -> bytes:
    """The file. Dense layers stay float: in int8, a landmark would move in steps of a pixel."""

    def network(pixels: Any) -> list[Any]:
        values = run(layers, pixels)
        return [values[tensor] for tensor in outputs]

    shape = cuts[0].shape[1:]
    content = to_tflite(network, [shape], [[cut] for cut in cuts], ("FULLY_CONNECTED", "LOGISTIC"))
    return taking_bytes(content, shape)


def filter_axes(layer: Layer) -> tuple[int, ...]:
    """Those of its kernel that one output channel spans."""
    return (0, 1, 2) if layer.kind == OPS.DEPTHWISE_CONV_2D else tuple(range(1, len(layer.kernel.shape)))


def _in_steps(value: Any, step: Any) -> Any:
    return value + ops.stop_gradient(ops.round(value / step) * step - value)


def _apply(layer: Layer, rounded: bool, x: Any, other: Any = None) -> Any:
    if (kernel := layer.kernel) is not None:
        if rounded and layer.kind != OPS.FULLY_CONNECTED:
            kernel = _in_steps(kernel, ops.max(ops.abs(kernel), filter_axes(layer), True) / 127 + 1e-12)
        kernel = ops.transpose(kernel, [*range(1, len(kernel.shape)), 0])
    match layer.kind:
        case OPS.CONV_2D:
            return ops.conv(x, kernel, layer.stride, "same") + layer.bias
        case OPS.DEPTHWISE_CONV_2D:
            return ops.depthwise_conv(x, kernel, layer.stride, "same") + layer.bias
        case OPS.FULLY_CONNECTED:
            return x @ kernel + layer.bias
        case OPS.MAX_POOL_2D:
            return ops.max_pool(x, layer.stride, layer.stride, "same")
        case OPS.ADD:
            return x + other
        case OPS.MEAN:
            return ops.mean(x, (1, 2))
        case OPS.LOGISTIC:
            return ops.sigmoid(x)
    raise NotImplementedError(f"TFLite operator {layer.kind}")
