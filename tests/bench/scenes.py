"""Times scenes of many small meshes, objects, images and files, and prints Markdown tables."""

import argparse
import json
import os
import struct
import tempfile
from pathlib import Path
from typing import Any

from compare import SCRIPT_DIRECTORY, format_value, run_command, time_process

SCENE_NAMES = ["NodePerformanceTest", "Sponza", "CarConcept", "ABeautifulGame"]
COMPONENT_SIZES = {5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
TRIANGLE_VERTICES = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def find_sample(models_directory: Path, name: str) -> Path:
    path = models_directory / name / "glTF" / f"{name}.gltf"
    return path if path.exists() else models_directory / name / "glTF-Binary" / f"{name}.glb"


def read_gltf(path: Path) -> tuple[dict[str, Any], list[bytes]]:
    content = path.read_bytes()
    if path.suffix == ".glb":
        json_end = 20 + struct.unpack_from("<I", content, 12)[0]
        return json.loads(content[20:json_end]), [content[json_end + 8 :]]
    root = json.loads(content)
    return root, [(path.parent / buffer["uri"]).read_bytes() for buffer in root["buffers"]]


def remove_textures(item: dict[str, Any]) -> None:
    for key, value in list(item.items()):
        if key.endswith("Texture") or key in ("images", "textures", "samplers"):
            del item[key]
        elif isinstance(value, dict):
            remove_textures(value)


def write_bare_glb(source_path: Path, output_path: Path) -> None:
    """Writes the static scene at `source_path` without its normals, tangents and images."""
    root, buffers = read_gltf(source_path)
    for item in (root, *root["materials"]):
        remove_textures(item)
    binary = bytearray()
    views: list[dict[str, int]] = []
    accessors: list[dict[str, Any]] = []
    new_indices: dict[int, int] = {}

    def copy_accessor(index: int) -> int:
        if index not in new_indices:
            accessor = root["accessors"][index]
            view = root["bufferViews"][accessor["bufferView"]]
            size = COMPONENT_SIZES[accessor["componentType"]] * COMPONENT_COUNTS[accessor["type"]]
            start = view.get("byteOffset", 0) + accessor.pop("byteOffset", 0)
            offsets = (start + i * view.get("byteStride", size) for i in range(accessor["count"]))
            data = b"".join(buffers[view["buffer"]][offset : offset + size] for offset in offsets)
            new_indices[index] = len(accessors)
            accessors.append(accessor | {"bufferView": len(views)})
            views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
            binary.extend(data + bytes(-len(data) % 4))
        return new_indices[index]

    for primitive in (primitive for mesh in root["meshes"] for primitive in mesh["primitives"]):
        attributes = primitive["attributes"].items()
        primitive["attributes"] = {k: copy_accessor(v) for k, v in attributes if k not in ("NORMAL", "TANGENT")}
        primitive["indices"] = copy_accessor(primitive["indices"])
    root.update(accessors=accessors, bufferViews=views, buffers=[{"byteLength": len(binary)}])
    text = json.dumps(root, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    output_path.write_bytes(header + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary)


def time_directory_check(directory: Path, has_materials: bool) -> float:
    directory.mkdir()
    for i in range(4000):
        (directory / f"{i}.obj").write_text(f"mtllib {i}.mtl\nusemtl a\n{TRIANGLE_VERTICES}f 1 2 3\n")
        if has_materials:
            (directory / f"{i}.mtl").write_text("newmtl a\n")
    return time_process(f"normalscope check {directory}", 3)


def measure_object_megabytes() -> float:
    objects = (f"o {i}\nv {2 * i} 0 0\nv {2 * i + 1} 0 0\nv {2 * i} 1 0\nf -3 -2 -1\n" for i in range(100_000))
    Path("objects.obj").write_text("".join(objects))
    return int(run_command("/usr/bin/time -f %M normalscope recompute objects.obj -o out.obj 2>&1 >/dev/null")) / 1024


def time_image_export(image_count: int) -> float:
    """Converts a model whose images differ in content and have one file name."""
    directory = Path(f"images{image_count}")
    png = (SCRIPT_DIRECTORY.parent / "data/red.png").read_bytes()
    for i in range(image_count):
        (directory / str(i)).mkdir(parents=True)
        (directory / f"{i}/a.png").write_bytes(png + str(i).encode())
    (directory / "a.mtl").write_text("".join(f"newmtl {i}\nmap_Kd {i}/a.png\n" for i in range(image_count)))
    faces = "".join(f"usemtl {i}\nf 1/1 2/1 3/1\n" for i in range(image_count))
    (directory / "a.obj").write_text(f"mtllib a.mtl\nvt 0 0\n{TRIANGLE_VERTICES}{faces}")
    return time_process(f"normalscope convert {directory}/a.obj -o $(mktemp -d -p .)/a.gltf")


def print_tables(models_directory: Path, gltfpack: Path) -> None:
    print("| `recompute` to GLB | ours, ms | gltfpack, ms | ratio |\n|---|--:|--:|--:|")
    for name in SCENE_NAMES:
        write_bare_glb(find_sample(models_directory, name), Path(f"{name}.glb"))
        commands = (
            f"normalscope recompute {name}.glb -o out.glb",
            f"'{gltfpack}' -i {name}.glb -o out.glb -noq -kn -km -kv -gn 42",
        )
        # The runs alternate, so that host load affects both equally.
        runs = [[time_process.__wrapped__(command, 1) for command in commands] for _ in range(15)]
        own_ms, peer_ms = min(run[0] for run in runs), min(run[1] for run in runs)
        print(f"| {name} | {format_value(own_ms)} | {format_value(peer_ms)} | {peer_ms / own_ms:.1f}× |", flush=True)
    print("\n| measure | value |\n|---|--:|")
    info_command = f"normalscope info '{find_sample(models_directory, SCENE_NAMES[0])}'"
    for label, value in {
        "`info`, NodePerformanceTest, ms": time_process(info_command),
        "`check` of 4,000 OBJs, MTLs missing ÷ present": time_directory_check(Path("missing"), has_materials=False)
        / time_directory_check(Path("present"), has_materials=True),
        "`recompute`, OBJ of 100,000 objects, peak MB": measure_object_megabytes(),
        "export of images with one name, 1,600 ÷ 400": time_image_export(1600) / time_image_export(400),
    }.items():
        print(f"| {label} | {format_value(value)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="the Models directory of Khronos's glTF-Sample-Assets")
    parser.add_argument("gltfpack", type=Path, help="a native gltfpack executable")
    arguments = parser.parse_args()
    paths = arguments.models.resolve(), arguments.gltfpack.resolve()
    os.environ["PATH"] = f"{SCRIPT_DIRECTORY.parent.parent}/build/release/bin:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory(dir="/dev/shm") as directory:
        os.chdir(directory)
        print_tables(*paths)


if __name__ == "__main__":
    main()
