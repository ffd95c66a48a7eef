"""Times Normalscope and its peers in one run, and prints Markdown tables. Start it with run.sh."""

import argparse
import json
import mmap
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from time import perf_counter

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
MODEL_DIRECTORY = "/usr/share/assimp/models"
INTERLEAVED_GROUPS = [["weld", "weld by meshoptimizer"], ["parse", "parse by Assimp"], ["creased", "adaptive", "quads"]]
Measurement = Callable[[], float]


def run_command(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, capture_output=True, text=True).stdout


def prefault_memory(byte_count: int) -> None:
    """Touches and frees `byte_count` bytes. A hypervisor may reclaim free pages, which makes later page faults slow."""
    with mmap.mmap(-1, byte_count, flags=mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_HUGEPAGE)
        for offset in range(0, byte_count, mmap.PAGESIZE):
            memory[offset] = 1


@cache
def time_process(command: str, run_count: int = 5, prefault_bytes: int = 0) -> float:
    """Returns the minimum wall time of `command` in ms. Accepts exit status 1 from check and diff."""
    times = []
    for _ in range(run_count):
        for stale_output in Path().glob("out.*"):
            stale_output.unlink()
        if prefault_bytes:
            prefault_memory(prefault_bytes)
        start = perf_counter()
        run_command(f"{command} || test $? = 1" if re.match("normalscope (check|diff)", command) else command)
        times.append(perf_counter() - start)
    return 1000 * min(times)


def time_normalscope(arguments: str) -> float:
    return time_process(f"normalscope {arguments}")


@cache
def run_core_benchmarks(pattern: str) -> list[tuple[str, float]]:
    options = "--benchmark_format=json --benchmark_repetitions=9 --benchmark_enable_random_interleaving"
    runs = json.loads(run_command(f"bench_core . {options} '--benchmark_filter=^({pattern})/'"))["benchmarks"]
    return [(run["name"].split("/")[0], run["real_time"]) for run in runs if run["run_type"] == "iteration"]


def time_core(name: str) -> float:
    """Returns the minimum time in ms. Compared benchmarks are interleaved, so that host load affects them equally."""
    interleaved = next((group for group in INTERLEAVED_GROUPS if name in group), [name])
    return min(
        milliseconds for run_name, milliseconds in run_core_benchmarks("|".join(interleaved)) if run_name == name
    )


def time_peer(task: str) -> float:
    interpreter = (
        "blender --background --factory-startup --python" if task.startswith("blender") else "/usr/bin/python3"
    )
    return float(
        re.findall(r"milliseconds (\S+)", run_command(f"{interpreter} '{SCRIPT_DIRECTORY}/peers.py' -- {task} ."))[0]
    )


@cache
def measure_window(model: str) -> dict[str, float]:
    lines = run_command(f"bench_window {model} out{Path(model).suffix}").splitlines()
    return {name: float(value) for name, value in (line.split("\t") for line in lines)}


def measure_max_stall(model: str) -> float:
    return max(measure_window(model)["stall while loading"], measure_window(model)["stall while editing"])


def measure_bytes_per_triangle(model: str) -> float:
    """Returns the peak resident memory minus the file size, divided by the triangle count."""
    peak_bytes = 1024 * int(
        run_command(f"/usr/bin/time -f %M normalscope recompute {model} -o out.ply 2>&1 >/dev/null")
    )
    return float(
        (peak_bytes - Path(model).stat().st_size)
        / json.loads(run_command(f"normalscope info --json {model}"))["triangles"]
    )


def measure_time_scaling(prefault: bool) -> float:
    prefault_bytes = 8 * Path("scale_10x.ply").stat().st_size if prefault else 0
    large_ms, small_ms = (
        time_process(f"normalscope recompute scale_{factor}x.ply -o out.ply", 5, prefault_bytes) for factor in (10, 1)
    )
    return large_ms / small_ms / 10


def time_assimp(model: str, output: str) -> float:
    return time_process(
        f"assimp export {model} {output} --drop-normals --gen-smooth-normals --join-identical-vertices", 1
    )


def make_render_comparisons(
    kind: str, model: str, render_target: float = 2
) -> list[tuple[str, Measurement, str, Measurement, float]]:
    def time_f3d() -> float:
        return time_process(f"f3d {model} --dry-run --resolution=1280,720 --output=out.png", 3)

    return [
        (f"`render`, {kind}", lambda: time_normalscope(f"render {model} -o out.png"), "F3D", time_f3d, render_target),
        (
            f"start to an image in the window, {kind}",
            lambda: time_process(f"bench_window {model}"),
            "F3D",
            time_f3d,
            2,
        ),
    ]


SMOOTH_OPTIONS = "-o out.ply --crease 180"
COMPARISONS: list[tuple[str, Measurement, str, Measurement, float]] = [
    (
        "smooth `uniform` normals, topology known",
        lambda: time_core("smooth"),
        "VTK",
        lambda: time_peer("vtk-smooth"),
        2,
    ),
    (
        "creased `angle` normals, with topology",
        lambda: time_core("creased"),
        "VTK",
        lambda: time_peer("vtk-creased"),
        12,
    ),
    ("weld every corner", lambda: time_core("weld"), "meshoptimizer", lambda: time_core("weld by meshoptimizer"), 2),
    ("parse the OBJ", lambda: time_core("parse"), "Assimp", lambda: time_core("parse by Assimp"), 12),
    ("one step of the crease slider", lambda: time_core("slider"), "Blender", lambda: time_peer("blender-slider"), 30),
    ("normals of 240,000 points", lambda: time_core("cloud"), "Open3D", lambda: time_peer("open3d-cloud"), 2),
    (
        "`recompute --crease 180`, PLY",
        lambda: time_normalscope(f"recompute large.ply {SMOOTH_OPTIONS}"),
        "Open3D",
        lambda: time_peer("open3d-large"),
        3,
    ),
    (
        "the same, vertices shuffled",
        lambda: time_normalscope(f"recompute shuffled.ply {SMOOTH_OPTIONS}"),
        "Open3D",
        lambda: time_peer("open3d-shuffled"),
        2,
    ),
    (
        "the same, ASCII PLY",
        lambda: time_normalscope(f"recompute text.ply {SMOOTH_OPTIONS}"),
        "Open3D",
        lambda: time_peer("open3d-text"),
        2,
    ),
    (
        "`recompute`, OBJ",
        lambda: time_normalscope("recompute large.obj -o out.obj"),
        "Blender",
        lambda: time_peer("blender-large"),
        15,
    ),
    (
        "`recompute`, OBJ of quads",
        lambda: time_normalscope("recompute quads.obj -o out.obj"),
        "Blender",
        lambda: time_peer("blender-quads"),
        2,
    ),
    (
        "`recompute`, GLB",
        lambda: time_normalscope("recompute large.glb -o out.glb"),
        "Assimp",
        lambda: time_assimp("large.glb", "out.glb"),
        15,
    ),
    (
        "`recompute`, ASCII STL of 1.1 M to GLB",
        lambda: time_normalscope("recompute text.stl -o out.glb"),
        "Assimp",
        lambda: time_assimp("text.stl", "out.glb"),
        2,
    ),
    (
        "`recompute`, FBX of 0.5 M to OBJ",
        lambda: time_normalscope("recompute some.fbx -o out.obj"),
        "Assimp",
        lambda: time_assimp("some.fbx", "out.obj"),
        2,
    ),
    (
        "`transfer` to 0.1 M triangles",
        lambda: time_normalscope("transfer transfer_target.obj --from scale_1x.ply -o out.obj"),
        "Blender",
        lambda: time_peer("blender-transfer"),
        5,
    ),
    *(
        comparison
        for name in ("glb", "stl", "ply", "obj")
        for comparison in make_render_comparisons(name.upper(), f"large.{name}")
    ),
    *make_render_comparisons("GLB of 0.1 M with a 4096² JPEG", "textured.glb", 3),
]

METRICS: list[tuple[str, Measurement, str]] = [
    ("`adaptive` ÷ `angle`", lambda: time_core("adaptive") / time_core("creased"), "at most 5"),
    ("creased normals of 2.2 M quads, with topology, ms", lambda: time_core("quads"), ""),
    (
        "`check` ÷ `recompute`, GLB",
        lambda: time_normalscope("check large.glb") / time_normalscope("recompute large.glb -o out.glb"),
        "at most 3",
    ),
    # Assimp takes many minutes over this one.
    ("`recompute`, GLB of 20,000 meshes, ms", lambda: time_normalscope("recompute many_meshes.glb -o out.glb"), ""),
    ("`fix`, GLB, ms", lambda: time_normalscope("fix large.glb -o out.glb"), ""),
    ("`diff`, PLY with GLB, ms", lambda: time_normalscope("diff large.ply large.glb"), ""),
    ("`recompute`, directory of 1,000 files, ms", lambda: time_normalscope("recompute batch -o batch-out"), ""),
    ("`info`, small OBJ, ms", lambda: time_normalscope("info small.obj"), "under 50"),
    ("peak bytes a triangle beyond the file, PLY", lambda: measure_bytes_per_triangle("large.ply"), "at most 80"),
    ("time a triangle, 44 M ÷ 4.4 M, memory claimed first", lambda: measure_time_scaling(prefault=True), "at most 1.3"),
    ("time a triangle, 44 M ÷ 4.4 M, memory as found", lambda: measure_time_scaling(prefault=False), "at most 1.3"),
    (
        "memory a triangle, 44 M ÷ 4.4 M",
        lambda: measure_bytes_per_triangle("scale_10x.ply") / measure_bytes_per_triangle("scale_1x.ply"),
        "at most 1.3",
    ),
    ("a pick, ms", lambda: time_core("pick"), "under 50"),
    ("all frames of `sydney.md2`, ms", lambda: time_core("md2"), "under 5"),
    ("one pose of 1 M triangles, ms", lambda: time_core("deforming"), "under 16.7"),
    ("empty window up, ms", lambda: time_process("bench_window"), "under 500"),
    (
        "`sydney.md2` playing with arrows, frames a second",
        lambda: measure_window(f"{MODEL_DIRECTORY}/MD2/sydney.md2")["playback"],
        "60",
    ),
    ("orbit of 10 M triangles, frames a second", lambda: measure_window("scan.ply")["orbit"], "at least 20"),
    ("orbit of 0.1 M textured triangles, frames a second", lambda: measure_window("textured.glb")["orbit"], "30"),
    ("orbit of 20,000 meshes, frames a second", lambda: measure_window("many_meshes.glb")["orbit"], ""),
    ("longest stall with 20,000 meshes, ms", lambda: measure_max_stall("many_meshes.glb"), "under 100"),
    ("longest stall with a 4096² texture, ms", lambda: measure_max_stall("textured.glb"), "under 100"),
    ("longest stall while loading 10 M, ms", lambda: measure_window("scan.ply")["stall while loading"], "under 100"),
    (
        "longest stall in recompute, export and undo of 10 M, ms",
        lambda: measure_window("scan.ply")["stall while editing"],
        "under 100",
    ),
    ("recompute to a full-quality frame, 10 M, ms", lambda: measure_window("scan.ply")["recompute"], ""),
    ("undo to a full-quality frame, 10 M, ms", lambda: measure_window("scan.ply")["undo"], ""),
    ("hover over a face, 1 M, ms", lambda: measure_window("edit.glb")["hover"], "under 16"),
    ("click on a face, 1 M, ms", lambda: measure_window("edit.glb")["click"], "under 16"),
    ("local edit to a full-quality frame, 1 M, ms", lambda: measure_window("edit.glb")["local edit"], "under 50"),
    ("processor time of an idle window, ms a second", lambda: measure_window("scan.ply")["idle"], "0"),
]


def format_value(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}"


def print_tables(row_pattern: str) -> None:
    print("| work | ours, ms | peer | theirs, ms | ratio | target |\n|---|--:|---|--:|--:|---|")
    for label, measure_own, peer_name, measure_peer, target_ratio in COMPARISONS:
        if re.search(row_pattern, label):
            own_ms, peer_ms = measure_own(), measure_peer()
            target_text = f"{target_ratio}×" + ("" if peer_ms / own_ms >= target_ratio else ", **missed**")
            timings = f"{format_value(own_ms)} | {peer_name} | {format_value(peer_ms)}"
            print(f"| {label} | {timings} | {peer_ms / own_ms:.1f}× | {target_text} |", flush=True)
    print("\n| measure | value | target |\n|---|--:|---|")
    for label, measure_value, target_text in METRICS:
        if re.search(row_pattern, label):
            print(f"| {label} | {format_value(measure_value())} | {target_text} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=lambda text: Path(text).resolve(), help="default: a generated mesh")
    parser.add_argument("--triangles", default="4.44e6", help="triangle count of the generated meshes")
    parser.add_argument("--only", default="", help="regular expression that selects the rows to run")
    arguments = parser.parse_args()
    os.environ["PATH"] = f"{SCRIPT_DIRECTORY.parent.parent}/build/release/bin:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory(dir="/dev/shm") as directory:
        os.chdir(directory)
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_RUNTIME_DIR"] = directory
        subprocess.run(["bench_inputs", ".", arguments.triangles, *filter(None, [arguments.model])], check=True)
        create_torus = "bpy.ops.mesh.primitive_torus_add(major_segments=1000, minor_segments=250)"
        export_fbx = "bpy.ops.export_scene.fbx(filepath='some.fbx')"
        run_command(f'blender --background --factory-startup --python-expr "import bpy; {create_torus}; {export_fbx}"')
        print_tables(arguments.only)


if __name__ == "__main__":
    main()
