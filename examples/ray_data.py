"""Detect a concept in every picture under a folder, on a Ray cluster or on this machine.

    pip install ".[ray]"
    python examples/ray_data.py F pictures/ answers/ --workers 4
    python examples/ray_data.py valve plans/ answers/ --model drawing --concepts mine.toml --all

Each line of the files in `answers/` has a picture's `source`, and either `answer`, the JSON text
that `zeroc detect --json` prints, or `error`. Each page of a PDF is a picture.

By default Ray runs on this machine and sends nothing beyond it. Set RAY_ADDRESS to use a cluster:
ZeroC must be installed on its machines, and they must all reach both folders, which may be `s3://`
addresses.
"""

import argparse
import io
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import zeroc
from zeroc.pictures.names import pages
from zeroc.pictures.read import SUFFIXES


class Detector:
    """Ray makes one per worker, so each worker loads the model once."""

    def __init__(self, concept: str, model: str, definitions: str, every: bool) -> None:
        self.concept, self.every = concept, every
        self.model = zeroc.load(model).with_concepts(definitions)

    def __call__(self, file: dict) -> Iterator[dict]:
        """One row per picture in a file, page by page. A bad file or page gives its error."""
        try:
            names = pages(io.BytesIO(file["bytes"]), file["path"], None)
        except zeroc.ZeroCError as error:
            yield {"source": file["path"], "answer": "", "error": str(error)}
            return
        for name in names:
            try:
                for picture in self.model.read(file["bytes"], name=name):
                    answer = self.model.detect(self.concept, picture, all=self.every).to_dict()
                    yield {"source": picture.source, "answer": json.dumps(answer), "error": ""}
            except zeroc.ZeroCError as error:
                yield {"source": name, "answer": "", "error": str(error)}


def start_locally(workers: int, home: Path) -> None:
    """Start Ray so that it keeps to 127.0.0.1. It reads these settings as it is imported."""
    # Without this file in its home, Ray asks cloud metadata servers where it runs, even with
    # statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(
        HOME=str(home),
        USERPROFILE=str(home),
        RAY_USAGE_STATS_ENABLED="0",
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # On any system, this keeps Ray to 127.0.0.1.
    )
    import ray

    ray.init(
        "local",
        num_cpus=workers + 1,
        num_gpus=0,
        object_store_memory=workers * 100 << 20,
        include_dashboard=False,
    )


def answer_all(args: argparse.Namespace) -> None:
    import ray

    definitions = args.concepts.read_text(encoding="utf-8-sig") if args.concepts else ""
    endings = [suffix[1:] for suffix in SUFFIXES]
    files = ray.data.read_binary_files(args.pictures, include_paths=True, file_extensions=endings)
    files.flat_map(
        Detector,
        fn_constructor_args=(args.concept, args.model, definitions, args.all),
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=args.workers),
    ).write_json(args.answers)
    ray.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("concept")
    parser.add_argument("pictures", help="a folder to read")
    parser.add_argument("answers", help="a folder to write JSON Lines files to")
    parser.add_argument("--model", default="grid")
    parser.add_argument("--concepts", type=Path, help="a concept file")
    parser.add_argument("--all", action="store_true", help="every match, not only the best")
    parser.add_argument(
        "--workers", type=int, default=2, help="at most this many, of one core each"
    )
    args = parser.parse_args()
    try:  # Refuse a wrong name here, before any worker starts.
        zeroc.load(args.model, concepts=args.concepts or ()).check(args.concept)
    except zeroc.ZeroCError as error:
        parser.exit(2, f"{error}\n")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        if not os.environ.get("RAY_ADDRESS"):
            start_locally(args.workers, Path(home))
        answer_all(args)


if __name__ == "__main__":
    main()
