"""MediaPipe's landmark network as a list of layers that TensorFlow can run and numpy can edit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from training.backend import tf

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
    """Every tensor, for a batch of pixels in 0..1. Clipped ones may be `rounded` as in int8."""
    values = {PIXELS: pixels}
    for layer in layers:
        value = _apply(layer, *(values[index] for index in layer.inputs))
        if layer.clipped:
            value = (
                tf.quantization.fake_quant_with_min_max_args(value, 0, 6) if rounded else tf.nn.relu6(value)
            )
        values[layer.output] = value
    return values


def _apply(layer: Layer, x: Any, other: Any = None) -> Any:
    if layer.kernel is not None:
        kernel = tf.transpose(layer.kernel, np.roll(range(len(layer.kernel.shape)), -1))
    match layer.kind:
        case OPS.CONV_2D:
            return tf.nn.bias_add(tf.nn.conv2d(x, kernel, layer.stride, "SAME"), layer.bias)
        case OPS.DEPTHWISE_CONV_2D:
            strides = 1, layer.stride, layer.stride, 1
            return tf.nn.bias_add(tf.nn.depthwise_conv2d(x, kernel, strides, "SAME"), layer.bias)
        case OPS.FULLY_CONNECTED:
            return x @ kernel + layer.bias
        case OPS.MAX_POOL_2D:
            return tf.nn.max_pool2d(x, layer.stride, layer.stride, "SAME")
        case OPS.ADD:
            return x + other
        case OPS.MEAN:
            return tf.reduce_mean(x, (1, 2))
        case OPS.LOGISTIC:
            return tf.sigmoid(x)
    raise NotImplementedError(f"TFLite operator {layer.kind}")
