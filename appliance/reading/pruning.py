"""Cutting the branches that are not needed off a TFLite network."""

import flatbuffers
from ai_edge_litert import schema_py_generated as schema


def fed_only(content: bytes, kept_input: int) -> bytes:
    """The network without the operators that depend on its other inputs alone.

    It takes the kept input first, and then whatever the dropped operators handed on to the rest.
    """
    model = schema.ModelT.InitFromPackedBuf(content)
    graph = model.subgraphs[0]
    kept = int(graph.inputs[kept_input])
    fed, dropped = {kept}, {*map(int, graph.inputs)} - {kept}
    operators = []
    for operator in graph.operators:
        if fed.intersection(operator.inputs):
            fed.update(map(int, operator.outputs))
        elif dropped.intersection(operator.inputs):
            dropped.update(map(int, operator.outputs))
            continue
        operators.append(operator)
    graph.operators, graph.outputs = operators, graph.outputs[:1]
    used = {*map(int, graph.outputs), *(int(tensor) for operator in operators for tensor in operator.inputs)}
    graph.inputs = [kept, *sorted(used & dropped)]
    model.signatureDefs = None
    builder = flatbuffers.Builder(len(content))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
