"""Detect a concept in every picture under a folder, on a Ray cluster or on this machine.

    pip install ".[ray]"
    python examples/ray_data.py F pictures/ answers/ --workers 4

Each line of the files in `answers/` has a picture's `source`, and either `answer`, the JSON text
that `zeroc detect --json` prints, or `error`. Set RAY_ADDRESS to use a cluster: ZeroC must be
installed on its machines, and they must all reach both folders, which may be `s3://` addresses.
"""

import argparse
import json
from pathlib import Path

import ray
import torch

import zeroc

SUFFIXES = ["png", "gif", "bmp", "jpg", "jpeg", "webp", "tif", "tiff", "json", "txt", "csv", "npy"]


class Detector:
    """Ray makes one per worker, so each worker loads the model once."""

    def __init__(self, concept: str, model: str, definitions: str) -> None:
        torch.set_num_threads(1)
        self.concept, self.model = concept, zeroc.load(model).with_concepts(definitions)

    def __call__(self, file: dict) -> list[dict]:
        """One row per picture in a file. A bad file gives a row with its error."""
        try:
            pictures = self.model.read(file["bytes"], name=file["path"])
            answers = [self.model.detect(self.concept, picture).to_dict() for picture in pictures]
        except zeroc.ZeroCError as error:
            return [{"source": file["path"], "answer": "", "error": str(error)}]
        return [{"source": a["source"], "answer": json.dumps(a), "error": ""} for a in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("concept")
    parser.add_argument("pictures", help="a folder to read")
    parser.add_argument("answers", help="a folder to write JSON Lines files to")
    parser.add_argument("--model", default="grid")
    parser.add_argument("--concepts", type=Path, help="a concept file")
    parser.add_argument(
        "--workers", type=int, default=2, help="at most this many, of one core each"
    )
    args = parser.parse_args()
    try:  # Refuse a wrong name here, before any worker starts.
        zeroc.load(args.model, concepts=args.concepts or ()).check(args.concept)
    except zeroc.ZeroCError as error:
        parser.exit(2, f"{error}\n")
    definitions = args.concepts.read_text(encoding="utf-8") if args.concepts else ""

    files = ray.data.read_binary_files(args.pictures, include_paths=True, file_extensions=SUFFIXES)
    files.flat_map(
        Detector,
        fn_constructor_args=(args.concept, args.model, definitions),
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=args.workers),
    ).write_json(args.answers)


if __name__ == "__main__":
    main()
