"""ONNX Runtime, with its telemetry off. Import this module before anything that imports it."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read once, as the library loads.

import onnxruntime

from zeroc.threads import thread_limit


def start_session(model: bytes) -> onnxruntime.InferenceSession:
    """A session that runs an ONNX model on the CPU."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_limit()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would keep a plan for every size of input.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
