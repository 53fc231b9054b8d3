"""Cutting a TFLite network in two, so that a branch need not be run."""

import flatbuffers
from ai_edge_litert import schema_py_generated as schema


def split_off(content: bytes, kept_input: int) -> tuple[bytes, bytes]:
    """The part of a network that depends on one of its inputs, and the part that does not.

    The second takes the other inputs. The first takes the kept input, then all that the second gives.
    """
    model = schema.ModelT.InitFromPackedBuf(content)
    graph = model.subgraphs[0]
    others = list(map(int, graph.inputs))
    kept = others.pop(kept_input)
    fed, unfed = {kept}, {*others}
    first, second = [], []
    for operator in graph.operators:
        if fed.intersection(operator.inputs):
            fed.update(map(int, operator.outputs))
            first.append(operator)
        elif unfed.intersection(operator.inputs):
            unfed.update(map(int, operator.outputs))
            second.append(operator)
        else:  # it works on constants
            first.append(operator)
            second.append(operator)
    scores = int(graph.outputs[0])
    handed = sorted(unfed & {scores, *(int(tensor) for operator in first for tensor in operator.inputs)})
    graph.operators, graph.inputs, graph.outputs = first, [kept, *handed], [scores]
    dependent = packed(model)
    graph.operators, graph.inputs, graph.outputs = second, others, handed
    return dependent, packed(model)


def packed(model: schema.ModelT) -> bytes:
    """A changed network as a file. Its signatures, which no longer hold, are dropped."""
    model.signatureDefs = None
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
