"""Measures `check` and `fix` on a directory of real assets, beside libigl if it is installed. Prints Markdown."""

import argparse
import importlib
import importlib.util
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from time import perf_counter
from typing import Any

BENCH_CORPUS = Path(__file__).resolve().parents[2] / "build/release/bin/bench_corpus"
# Where libigl leaves more than this, a model is mostly flat cards or backdrops, which no exposure test can orient.
MAX_DECIDABLE_RESIDUAL = 0.05
Row = dict[str, Any]


def measure_libigl(stem: Path) -> Row:
    """Returns the residual and the time of libigl on the damaged model that bench_corpus exported."""
    igl, numpy = importlib.import_module("igl"), importlib.import_module("numpy")
    vertices, faces = igl.read_triangle_mesh(f"{stem}.ply")
    vertices, vertex_map = numpy.unique(vertices, axis=0, return_inverse=True)
    faces = vertex_map.reshape(-1)[faces]
    weights = numpy.fromfile(f"{stem}.weights")
    start = perf_counter()
    is_flipped = importlib.import_module("igl.embree").reorient_facets_raycast(vertices, faces)[0].reshape(-1) != 0
    milliseconds = 1000 * (perf_counter() - start)
    return {"igl_residual": float(abs(weights)[(weights < 0) != is_flipped].sum()), "igl_ms": milliseconds}


def print_residuals(title: str, rows: list[Row]) -> None:
    keys = ("damage", "residual", "silent_residual", "igl_residual")
    cells = [f"{mean(row[key] for row in rows):.2%}" if key in rows[0] else "" for key in keys]
    cells += [f"{mean(row[key] for row in rows):,.0f}" if key in rows[0] else "" for key in ("fix_ms", "igl_ms")]
    print(f"| {title} | {len(rows)} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument(
        "--glob", default="*/glTF/*.gltf", help="selects the models; the default suits Khronos's samples"
    )
    parser.add_argument("--rows", type=Path, help="also write each model's results to this JSON file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        command = [BENCH_CORPUS, "--export", directory, *sorted(arguments.directory.glob(arguments.glob))]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        rows: list[Row] = [json.loads(line) for line in output.splitlines()]
        damaged = [row for row in rows if row.get("damage", 0) > 0]
        for row in damaged if importlib.util.find_spec("igl") else []:
            row.update(measure_libigl(Path(directory) / Path(row["path"]).stem))
    if arguments.rows:
        arguments.rows.write_text(json.dumps(rows))

    print(f"Of {len(rows)} models, these fail `check`:\n")
    for row in rows:
        if row["errors"]:
            print(
                f"- {Path(row['path']).stem}: {row['errors']}; `fix` reverses {row['harm']:.2%} of the visible fronts"
            )
    print("\n| models | count | damage | residual | not reported as ambiguous | libigl | ours, ms | libigl, ms |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    decidable = [row for row in damaged if row.get("igl_residual", 1) < MAX_DECIDABLE_RESIDUAL]
    for title, subset in (("all", damaged), (f"libigl leaves under {MAX_DECIDABLE_RESIDUAL:.0%}", decidable)):
        if subset:
            print_residuals(title, subset)


if __name__ == "__main__":
    main()
