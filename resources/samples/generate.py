"""Writes the bundled samples to this directory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import cos, dist, pi, sin
from pathlib import Path
from random import Random

Vector = tuple[float, float, float]
Ring = list[Vector]

MATERIALS = {
    "paint": (0.9, 0.91, 0.93),
    "livery": (0.1, 0.36, 0.68),
    "metal": (0.62, 0.65, 0.7),
    "glass": (0.1, 0.13, 0.18),
    "glaze": (0.82, 0.8, 0.74),
    "leaf": (0.33, 0.62, 0.22),
}


def normalize_vector(v: Sequence[float]) -> Vector:
    length = dist(v, (0, 0, 0))
    return v[0] / length, v[1] / length, v[2] / length


@dataclass
class Mesh:
    name: str
    positions: list[Vector]
    faces: list[list[int]]
    materials: list[str]
    normals: list[Vector] = field(default_factory=list)
    normal_indices: list[list[int]] = field(default_factory=list)

    def compute_area_vector(self, face: list[int]) -> Vector:
        """Returns the Newell normal of `face`, whose length is twice the face area."""
        edges = [(self.positions[a], self.positions[b]) for a, b in zip(face, face[1:] + face[:1])]
        x, y, z = (sum(p[i] * q[j] - p[j] * q[i] for p, q in edges) for i, j in ((1, 2), (2, 0), (0, 1)))
        return x, y, z

    def shade_flat(self) -> "Mesh":
        self.normals = [normalize_vector(self.compute_area_vector(face)) for face in self.faces]
        self.normal_indices = [[i] * len(face) for i, face in enumerate(self.faces)]
        return self

    def shade_smooth(self) -> "Mesh":
        adjacent_normals: list[list[Vector]] = [[] for _ in self.positions]
        for face in self.faces:
            for vertex in face:
                adjacent_normals[vertex].append(normalize_vector(self.compute_area_vector(face)))
        self.normals = [normalize_vector([sum(axis) for axis in zip(*normals)]) for normals in adjacent_normals]
        self.normal_indices = [list(face) for face in self.faces]
        return self


def loft_rings(name: str, rings: list[Ring], get_material: Callable[[int, int], str]) -> Mesh:
    """Returns a capped, outward-facing tube through `rings`. `get_material` takes a ring index and a side index."""
    n = len(rings[0])
    cells = [(r, s) for r in range(len(rings) - 1) for s in range(n)]
    faces = [[r * n + s, r * n + (s + 1) % n, (r + 1) * n + (s + 1) % n, (r + 1) * n + s] for r, s in cells]
    faces += [list(range(n))[::-1], [(len(rings) - 1) * n + s for s in range(n)]]
    materials = [get_material(r, s) for r, s in [*cells, (0, 0), (len(rings) - 2, 0)]]
    mesh = Mesh(name, [position for ring in rings for position in ring], faces, materials)
    if sum(a * b for face in faces for a, b in zip(mesh.compute_area_vector(face), mesh.positions[face[0]])) < 0:
        mesh.faces = [face[::-1] for face in faces]
    return mesh


def make_circle(x: float, y: float, z: float, radius: float, side_count: int) -> Ring:
    return [
        (x + radius * sin(2 * pi * s / side_count), y + radius * cos(2 * pi * s / side_count), z)
        for s in range(side_count)
    ]


def make_airfoil(x: float, y: float, leading_edge_z: float, chord: float, is_vertical: bool = False) -> Ring:
    upper_surface = [(0, 0), (0.012, 0.024), (0.06, 0.048), (0.28, 0.07), (0.62, 0.05), (1, 0)]
    outline = upper_surface + [(chord_fraction, -height) for chord_fraction, height in upper_surface[-2:0:-1]]
    return [
        (x + is_vertical * h * chord, y + (not is_vertical) * h * chord, leading_edge_z - a * chord) for a, h in outline
    ]


def make_airliner() -> list[Mesh]:
    body_profile = [
        (18, 0.12, -0.55),
        (17.6, 0.55, -0.52),
        (16.7, 1.08, -0.42),
        (15.6, 1.5, -0.26),
        (14.4, 1.86, -0.08),
    ]
    body_profile += [(12.5, 2.05, 0), (8, 2.1, 0), (3, 2.1, 0), (-2, 2.1, 0), (-7, 2.05, 0), (-10.5, 1.75, 0.25)]
    body_profile += [(-14, 1.2, 0.68), (-17, 0.6, 1.1), (-18.3, 0.25, 1.28)]

    def get_fuselage_material(ring: int, side: int) -> str:
        return "glass" if ring == 3 and side in (0, 1, 12, 13) else "livery" if 5 <= side <= 8 else "paint"

    meshes = [
        loft_rings(
            "fuselage", [make_circle(0, y, z, radius, 14) for z, radius, y in body_profile], get_fuselage_material
        )
    ]
    fin = [
        make_airfoil(0, y, leading_edge_z, chord, True)
        for y, leading_edge_z, chord in ((1.2, -9.8, 6.4), (4.8, -13, 4.3), (8, -15.9, 2.4))
    ]
    meshes.append(loft_rings("fin", fin, lambda *_: "livery"))
    wing = [(1, -1.1, 4.8, 8), (6, -0.7, 2, 5), (12, -0.1, -1.2, 3.3), (17.5, 0.6, -4.2, 1.7)]
    tail = [(0.3, 1, -13.2, 3.8), (6.6, 1.6, -17, 1.5)]
    engine_profile = [
        (4.9, 0.7),
        (5.9, 0.85),
        (5.85, 1.02),
        (5.1, 1.17),
        (3.8, 1.15),
        (2.4, 0.85),
        (2.4, 0.5),
        (1.2, 0.1),
    ]
    for side, sign in (("left", 1), ("right", -1)):
        for name, sections in (("wing", wing), ("tailplane", tail)):
            rings = [make_airfoil(sign * x, y, leading_edge_z, chord) for x, y, leading_edge_z, chord in sections]
            meshes.append(loft_rings(f"{side} {name}", rings, lambda *_: "metal"))
        rings = [make_circle(sign * 6, -1.75, z, radius, 12) for z, radius in engine_profile]
        meshes.append(
            loft_rings(f"{side} engine", rings, lambda r, _: "livery" if 1 < r < 5 else "metal" if r else "glass")
        )
    return [mesh.shade_flat() for mesh in meshes]


def make_defective_vase() -> list[Mesh]:
    side_count = 28

    def revolve_profile(name: str, profile: list[tuple[float, float]]) -> Mesh:
        rings = [[(x, height, z) for x, z, _ in make_circle(0, 0, 0, radius, side_count)] for radius, height in profile]
        return loft_rings(name, rings, lambda *_: "glaze").shade_smooth()

    body_profile = [(0.78 + 0.36 * sin(0.3 * i - 0.7) - 0.008 * i, 0.13 * i) for i in range(22)]
    vase = revolve_profile("vase", [(0.3, -0.05), (0.47, -0.05), *body_profile, (0.45, 2.8), (0.35, 2.83)])
    knob = revolve_profile("knob", [(0.26 * sin(pi * i / 10), 3.05 - 0.26 * cos(pi * i / 10)) for i in range(1, 10)])

    for face in [ring * side_count + side for ring in (7, 8, 9) for side in (0, 1, 2)] + [14 * side_count + 5]:
        vase.faces[face].reverse()
        vase.normal_indices[face].reverse()
    for vertex, factor in {
        5 * side_count + 5: -1,
        10 * side_count + 6: -1,
        12 * side_count + 2: -1,
        17 * side_count + 3: 0,
    }.items():
        x, y, z = vase.normals[vertex]
        vase.normals[vertex] = factor * x, factor * y, factor * z
    knob.faces = [face[::-1] for face in knob.faces]
    return [vase, knob.shade_smooth()]


def make_case() -> list[Mesh]:
    """Returns a bevelled case with a recessed lid and a knob, shaded fully smooth, which smears its panels."""

    def make_outline(inset: float, height: float) -> Ring:
        x, z, bevel = 1.6 - inset, 1 - inset, 0.09
        quadrant = [(x, z - bevel), (x - 0.3 * bevel, z - 0.3 * bevel), (x - bevel, z)]
        half = quadrant + [(-a, b) for a, b in reversed(quadrant)]
        return [(a, height, b) for a, b in half + [(-a, -b) for a, b in half]]

    profile = [(0.07, 0), (0.02, 0.02), (0, 0.07), (0, 0.93), (0.02, 0.98), (0.07, 1), (0.25, 1), (0.3, 0.9)]
    body = loft_rings("body", [make_outline(*step) for step in profile], lambda *_: "metal")
    knob_profile = [(0.3, 0.99), (0.3, 1.1), (0.22, 1.1), (0.2, 1.32)]
    knob = loft_rings("knob", [make_circle(0, 0.5, z, radius, 20) for radius, z in knob_profile], lambda *_: "livery")
    return [body.shade_smooth(), knob.shade_smooth()]


def make_bush() -> list[Mesh]:
    """Returns randomly oriented, two-faced leaves in an ellipsoid, each shaded by its own face normal."""
    generator = Random(1)

    def sample_direction() -> Vector:
        return normalize_vector([generator.gauss(0, 1) for _ in range(3)])

    bush = Mesh("leaves", [], [], [])
    for _ in range(500):
        radius = 1 - 0.4 * generator.random() ** 2
        center = [radius * axis * extent for axis, extent in zip(sample_direction(), (1.3, 0.9, 1.1))]
        u, w = sample_direction(), sample_direction()
        v = normalize_vector([u[i] * w[j] - u[j] * w[i] for i, j in ((1, 2), (2, 0), (0, 1))])
        leaf = list(range(len(bush.positions), len(bush.positions) + 4))
        bush.faces += [leaf, leaf[::-1]]
        for s, t in ((-0.26, 0), (-0.05, -0.14), (0.26, 0), (-0.05, 0.14)):
            x, y, z = (c + s * a + t * b for c, a, b in zip(center, u, v))
            bush.positions.append((x, y + 1, z))
    bush.materials = ["leaf"] * len(bush.faces)
    return [bush.shade_flat()]


def write_obj(path: Path, meshes: list[Mesh]) -> None:
    lines = ["mtllib samples.mtl"]
    vertex_base = normal_base = 1
    for mesh in meshes:
        lines.append(f"o {mesh.name}")
        lines += ["v {:.4f} {:.4f} {:.4f}".format(*position) for position in mesh.positions]
        lines += ["vn {:.5f} {:.5f} {:.5f}".format(*normal) for normal in mesh.normals]
        for material in dict.fromkeys(mesh.materials):
            lines.append(f"usemtl {material}")
            for face, normal_indices, face_material in zip(mesh.faces, mesh.normal_indices, mesh.materials):
                if face_material == material:
                    lines.append(
                        "f " + " ".join(f"{v + vertex_base}//{n + normal_base}" for v, n in zip(face, normal_indices))
                    )
        vertex_base += len(mesh.positions)
        normal_base += len(mesh.normals)
    path.write_text("\n".join(lines) + "\n")


def main() -> None:
    output_directory = Path(__file__).parent
    write_obj(output_directory / "airliner.obj", make_airliner())
    write_obj(output_directory / "faulty-vase.obj", make_defective_vase())
    write_obj(output_directory / "case.obj", make_case())
    write_obj(output_directory / "bush.obj", make_bush())
    material_template = "newmtl {0}\nKa {1} {2} {3}\nKd {1} {2} {3}\nKs 0.4 0.4 0.4\nNs 60\n"
    (output_directory / "samples.mtl").write_text(
        "\n".join(material_template.format(n, *color) for n, color in MATERIALS.items())
    )


if __name__ == "__main__":
    main()
