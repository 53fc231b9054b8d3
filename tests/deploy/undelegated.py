"""Print, as JSON, the operators of each of the package's networks that XNNPACK leaves to the slow kernels."""

import json

from ai_edge_litert.interpreter import Interpreter

from appliance.reading.model import shipped_model
from appliance.vision.network import NETWORKS_FOLDER


def undelegated(path, **options):
    interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1, **options)
    interpreter.allocate_tensors()
    # A delegate is listed after the operators that it replaces, and takes over their outputs.
    makers = {tensor: op for op in interpreter._get_ops_details() for tensor in op["outputs"].tolist()}
    needed = {}
    tensors = [output["index"] for output in interpreter.get_output_details()]
    while tensors:
        if (op := makers.get(tensors.pop())) and op["index"] not in needed:
            needed[op["index"]] = op["op_name"]
            tensors += op["inputs"].tolist()
    return sorted(name for name in needed.values() if name != "DELEGATE")


def shipped_networks():
    return sorted([*NETWORKS_FOLDER.glob("*.tflite"), *shipped_model("lsm").parent.glob("*.tflite")])


if __name__ == "__main__":
    print(json.dumps({path.name: undelegated(path) for path in shipped_networks()}))
