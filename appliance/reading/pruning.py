"""Cutting a branch out of a TFLite network, so that the rest need not be run.

It changes three lists in a copy of the file. Taking the file apart with LiteRT's schema would cost a
station 20 to 50 MB.
"""

import struct
from collections.abc import Sequence

import numpy as np
from flatbuffers.number_types import Int32Flags
from flatbuffers.table import Table

# Where TFLite's schema has these fields. A subgraph and an operator list their tensors in the same two.
_SUBGRAPHS, _INPUTS, _OUTPUTS, _OPERATORS = 8, 6, 8, 10


def branch_of(content: bytes, kept_input: int) -> bytes:
    """The network without the work that it does on its other inputs alone.

    It takes the kept input, then all that this work would have given, and gives the first output.
    """
    graph = _tables(Table(content, struct.unpack_from("<I", content)[0]), _SUBGRAPHS)[0]
    others = _tensors(graph, _INPUTS)
    kept = others.pop(kept_input)
    fed, unfed, operators = {kept}, {*others}, []
    for operator in _tables(graph, _OPERATORS):
        inputs, outputs = _tensors(operator, _INPUTS), _tensors(operator, _OUTPUTS)
        if fed.intersection(inputs):
            fed.update(outputs)
        elif unfed.intersection(inputs):
            unfed.update(outputs)
            continue
        operators.append(operator)
    scores = _tensors(graph, _OUTPUTS)[0]
    handed = unfed & {scores, *(tensor for each in operators for tensor in _tensors(each, _INPUTS))}
    return _part(graph, operators, [kept, *sorted(handed)], [scores])


def _tensors(table: Table, field: int) -> list[int]:
    return table.GetVectorAsNumpy(Int32Flags, table.Offset(field)).tolist()


def _tables(table: Table, field: int) -> list[Table]:
    start, count = table.Vector(table.Offset(field)), table.VectorLen(table.Offset(field))
    return [Table(table.Bytes, table.Indirect(start + 4 * at)) for at in range(count)]


def _part(graph: Table, operators: Sequence[Table], inputs: list[int], outputs: list[int]) -> bytes:
    """Offsets only point forward: the shorter list of operators stays in place, and the others go last."""
    content, start = bytearray(graph.Bytes), graph.Vector(graph.Offset(_OPERATORS))
    offsets = (operator.Pos - start - 4 * at for at, operator in enumerate(operators))
    struct.pack_into(f"<{len(operators) + 1}I", content, start - 4, len(operators), *offsets)
    content += bytes(-len(content) % 4)
    for field, tensors in ((_INPUTS, inputs), (_OUTPUTS, outputs)):
        place = graph.Pos + graph.Offset(field)
        struct.pack_into("<I", content, place, len(content) - place)
        content += np.array([len(tensors), *tensors], "<i4").tobytes()
    return bytes(content)
