"""Usage: peers.py TASK DIRECTORY, run by Debian's Python or Blender. Prints the task's time in milliseconds."""

import sys
from collections.abc import Callable
from math import radians
from time import perf_counter
from typing import Any


def measure_min_time(run_count: int, run_workload: Callable[[], object]) -> float:
    times = []
    for _ in range(run_count):
        start = perf_counter()
        run_workload()
        times.append(perf_counter() - start)
    return 1000 * min(times)


def time_vtk_filter(directory: str, name: str, run_count: int, **settings: object) -> float:
    import vtk

    reader = vtk.vtkPLYReader()
    reader.SetFileName(f"{directory}/large.ply")
    reader.Update()
    normals_filter = getattr(vtk, name)()
    normals_filter.SetInputData(reader.GetOutput())
    for setting, value in settings.items():
        getattr(normals_filter, f"Set{setting}")(value)
    return measure_min_time(run_count, lambda: (normals_filter.Modified(), normals_filter.Update()))


def time_open3d_mesh(directory: str, name: str) -> float:
    import open3d

    def run_workload() -> None:
        mesh = open3d.io.read_triangle_mesh(f"{directory}/{name}")
        open3d.io.write_triangle_mesh(
            f"{directory}/peer.ply", mesh.compute_vertex_normals(), write_ascii="text" in name
        )

    return measure_min_time(1 if "text" in name else 3, run_workload)


def time_open3d_cloud(directory: str) -> float:
    import open3d

    cloud = open3d.io.read_point_cloud(f"{directory}/cloud.ply")
    return measure_min_time(1, lambda: (cloud.estimate_normals(), cloud.orient_normals_consistent_tangent_plane(15)))


def import_blender_mesh(path: str) -> Any:  # noqa: ANN401
    import bpy

    bpy.ops.wm.obj_import(filepath=path)
    mesh = bpy.context.selected_objects[0].data
    bpy.ops.object.shade_smooth(use_auto_smooth=True, auto_smooth_angle=radians(42))
    return mesh


def time_blender_obj(directory: str, name: str) -> float:
    import bpy

    def run_workload() -> None:
        import_blender_mesh(f"{directory}/{name}")
        bpy.ops.wm.obj_export(filepath=f"{directory}/peer.obj", export_selected_objects=True)

    return measure_min_time(1, run_workload)


def time_blender_slider(directory: str) -> float:
    mesh = import_blender_mesh(f"{directory}/large.obj")
    mesh.auto_smooth_angle = radians(30)
    return measure_min_time(2, mesh.calc_normals_split)


def time_blender_transfer(directory: str) -> float:
    import bpy

    import_blender_mesh(f"{directory}/scale_1x.obj")
    source = bpy.context.selected_objects[0]
    import_blender_mesh(f"{directory}/transfer_target.obj")
    target = bpy.context.selected_objects[0]
    bpy.context.view_layer.update()
    modifier = target.modifiers.new("transfer", "DATA_TRANSFER")
    modifier.object = source
    modifier.use_loop_data = True
    modifier.data_types_loops = {"CUSTOM_NORMAL"}
    modifier.loop_mapping = "POLYINTERP_NEAREST"
    return measure_min_time(1, bpy.context.view_layer.update)


TASKS: dict[str, Callable[[str], float]] = {
    "vtk-smooth": lambda directory: time_vtk_filter(directory, "vtkTriangleMeshPointNormals", 5),
    "vtk-creased": lambda directory: time_vtk_filter(
        directory, "vtkPolyDataNormals", 1, FeatureAngle=42, Consistency=False
    ),
    "open3d-large": lambda directory: time_open3d_mesh(directory, "large.ply"),
    "open3d-shuffled": lambda directory: time_open3d_mesh(directory, "shuffled.ply"),
    "open3d-text": lambda directory: time_open3d_mesh(directory, "text.ply"),
    "open3d-cloud": time_open3d_cloud,
    "blender-large": lambda directory: time_blender_obj(directory, "large.obj"),
    "blender-quads": lambda directory: time_blender_obj(directory, "quads.obj"),
    "blender-slider": time_blender_slider,
    "blender-transfer": time_blender_transfer,
}

if __name__ == "__main__":
    print("\nmilliseconds", TASKS[sys.argv[-2]](sys.argv[-1]))
