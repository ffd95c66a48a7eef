"""Writes meshes whose stored normals are a reference for `bench_accuracy`.

Usage: references.py OUTPUT_DIRECTORY FILE... A CAD file is tessellated by Open CASCADE, which stores the exact normals
of its surfaces. Any other file is a dense mesh: Open3D decimates it, and each vertex takes the normal of the original
at the nearest point. A second copy keeps its vertices and normals, and gets Gaussian noise.
"""

import subprocess
import sys
from pathlib import Path

MIN_DENSE_TRIANGLE_COUNT = 40_000
DECIMATION_FACTOR = 16
NOISE_PER_EDGE_LENGTH = 0.1


def tessellate_part(path: Path, output_directory: Path) -> None:
    """Uses a chord error of 0.1% of the part's size, and at most 20° for each step."""
    read_command = f"testreadstep {{{path}}} part" if path.suffix == ".step" else f"restore {{{path}}} part"
    script = f"""pload MODELING XDE OCAF; {read_command}; tclean part; bounding part -save a b c d e f
        incmesh part [expr 0.001 * [dval sqrt((d-a)*(d-a)+(e-b)*(e-b)+(f-c)*(f-c))]] -a 20
        WriteGltf part {{{output_directory / f"cad-{path.stem}.glb"}}}"""
    subprocess.run(["occt-draw", "-b", "-c", script], check=True, capture_output=True)


def decimate_scan(path: Path, output_directory: Path) -> None:
    import numpy
    import open3d

    dense = open3d.io.read_triangle_mesh(str(path))
    dense = open3d.geometry.TriangleMesh(dense.vertices, dense.triangles).remove_duplicated_vertices()
    if not dense.has_triangles():
        sys.exit(f"{path}: Open3D reads no triangles from it")
    while len(dense.triangles) < MIN_DENSE_TRIANGLE_COUNT:
        dense = dense.subdivide_loop()
    mesh = dense.simplify_quadric_decimation(len(dense.triangles) // DECIMATION_FACTOR).remove_unreferenced_vertices()

    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(open3d.t.geometry.TriangleMesh.from_legacy(dense))
    nearest = scene.compute_closest_points(open3d.core.Tensor(numpy.asarray(mesh.vertices, numpy.float32)))
    corners = numpy.asarray(dense.triangles)[nearest["primitive_ids"].numpy()]
    positions = numpy.asarray(dense.vertices)[corners] - nearest["points"].numpy()[:, None]
    weights = numpy.linalg.norm(numpy.cross(numpy.roll(positions, 1, 1), numpy.roll(positions, 2, 1)), axis=2)
    normals = (numpy.asarray(dense.compute_vertex_normals().vertex_normals)[corners] * weights[..., None]).sum(1)
    mesh.vertex_normals = open3d.utility.Vector3dVector(normals)
    open3d.io.write_triangle_mesh(str(output_directory / f"scan-{path.stem}.ply"), mesh.normalize_normals())


def add_noise(path: Path, output_directory: Path) -> None:
    import numpy
    import open3d

    mesh = open3d.io.read_triangle_mesh(str(path))
    mesh = open3d.geometry.TriangleMesh(mesh.vertices, mesh.triangles).remove_duplicated_vertices()
    positions = numpy.asarray(mesh.compute_vertex_normals().vertices)
    corners = positions[numpy.asarray(mesh.triangles)]
    edge_length = numpy.median(numpy.linalg.norm(corners[:, 0] - corners[:, 1], axis=1))
    positions += numpy.random.default_rng(1).normal(0, NOISE_PER_EDGE_LENGTH * edge_length, positions.shape)
    open3d.io.write_triangle_mesh(str(output_directory / f"noisy-{path.stem}.ply"), mesh)


def main() -> None:
    output_directory = Path(sys.argv[1])
    output_directory.mkdir(parents=True, exist_ok=True)
    for path in map(Path, sys.argv[2:]):
        if path.suffix in {".brep", ".rle", ".step"}:
            tessellate_part(path, output_directory)
        else:
            decimate_scan(path, output_directory)
            add_noise(path, output_directory)


if __name__ == "__main__":
    main()
