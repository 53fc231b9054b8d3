"""Small real TFLite networks, written without TensorFlow, so that tests do not depend on the shipped ones."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from appliance.alphabets import shipped_alphabet
from appliance.reading.model import Model

OP = schema.BuiltinOperator
OPTIONS = schema.BuiltinOptions


def dense_network(shape, weights, bias, softmax=True):
    """One fully connected layer on an input of `shape`."""
    weights, bias = np.asarray(weights, np.float32), np.asarray(bias, np.float32)
    scores = [1, len(bias)]
    shapes = [[1, *shape], weights.shape, bias.shape, scores, scores]
    steps = [(OP.FULLY_CONNECTED, [0, 1, 2], 3, OPTIONS.FullyConnectedOptions, {})]
    if softmax:
        steps.append((OP.SOFTMAX, [3], 4, OPTIONS.SoftmaxOptions, {"beta": 1.0}))
    graph = _table("SubGraph", inputs=[0], outputs=[steps[-1][2]], operators=[])
    graph.tensors = [
        _table("Tensor", shape=list(shape), name=f"t{index}", buffer=index if index in (1, 2) else 0)
        for index, shape in enumerate(shapes)
    ]
    buffers = [_table("Buffer", data=data.reshape(-1).view(np.uint8)) for data in (weights, bias)]
    model = _table("Model", version=3, subgraphs=[graph], buffers=[_table("Buffer"), *buffers])
    model.operatorCodes = [
        _table("OperatorCode", builtinCode=step[0], deprecatedBuiltinCode=step[0]) for step in steps
    ]
    for index, (code, inputs, output, kind, options) in enumerate(steps):
        operator = _table("Operator", opcodeIndex=index, inputs=inputs, outputs=[output])
        operator.builtinOptionsType = kind
        operator.builtinOptions = _table(
            "SoftmaxOptions" if code == OP.SOFTMAX else "FullyConnectedOptions", **options
        )
        graph.operators.append(operator)
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def _table(kind, **fields):
    table = getattr(schema, f"{kind}T")()
    vars(table).update(fields)
    return table


def reference_model(alphabet="lsm", sharpness=20.0):
    """A model that names the nearest reference hand. Each `sharpness` gives a different file."""
    known = shipped_alphabet(alphabet)
    poses = np.array([known.poses[letter].reshape(-1) for letter in known.still_letters])
    network = dense_network((21, 3), 2 * sharpness * poses, -sharpness * (poses**2).sum(axis=1))
    return Model(f"{alphabet}-{sharpness}", network, alphabet, known.still_letters)


def picture_network(classes=3, shape=(200, 200, 3)):
    """An untrained network with a plain model's input and output."""
    return dense_network(shape, np.zeros((classes, np.prod(shape))), np.zeros(classes))
