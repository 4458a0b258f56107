"""One line of pixels, read by RapidOCR."""

import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import cv2

from zeroc.pictures.luminance import Gray
from zeroc.threads import thread_limit

_HEIGHT = 48
"""Of a line as the network takes it."""
_STROKES = "一二十丨口□|"
"""What a stray stroke or a frame beside Latin letters is read as."""


@cache
def _engine() -> Any:
    import zeroc.runtime  # noqa: F401  It turns off the telemetry of what RapidOCR imports.

    # isort: split
    from rapidocr import RapidOCR

    (model,) = (one for one in (files("rapidocr") / "models").iterdir() if "_rec_" in one.name)
    return RapidOCR(
        params={
            "Global.use_det": False,
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": thread_limit() or -1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "Rec.model_path": str(model),  # Without it, RapidOCR may download a model.
            "Rec.rec_img_shape": [3, _HEIGHT, _HEIGHT],
        }
    )


def recognise(line: Gray) -> tuple[str, float]:
    """The text in an upright strip of dark ink, and how sure that is, from 0 to 1."""
    size = max(8, round(_HEIGHT * line.shape[1] / line.shape[0])), _HEIGHT
    strip = cv2.resize(line, size, interpolation=cv2.INTER_CUBIC)
    read = _engine()(cv2.cvtColor(strip, cv2.COLOR_GRAY2BGR))
    if not read.txts:
        return "", 0.0
    text = unicodedata.normalize("NFKC", read.txts[0])
    if any(sign.isascii() and sign.isalnum() for sign in text):
        text = text.strip(_STROKES)
    return " ".join(text.split()), float(read.scores[0])
