"""From a TFLite network that has been taken apart and changed, back to a file."""

import flatbuffers
from ai_edge_litert import schema_py_generated as schema


def packed(model: schema.ModelT) -> bytes:
    """Its signatures, which no longer hold, are dropped."""
    model.signatureDefs = None
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
