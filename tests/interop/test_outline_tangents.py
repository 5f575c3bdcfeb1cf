"""Tangents against the mikktspace package and Blender, and one character in two formats."""
import subprocess

import numpy as np
import pytest
from scipy.spatial import cKDTree

import fbx_files
import large_meshes
from gltf_files import assert_valid, write_glb
from outlines import Baked, degrees_between, from_frame, mikk_tangents, unit, write_cube

BLENDER_TANGENTS = """
import bpy, numpy as np
given = np.load("mesh.npz")
mesh = bpy.data.meshes.new("mesh")
mesh.from_pydata(given["positions"].tolist(), [], given["faces"].tolist())
mesh.uv_layers.new().data.foreach_set("uv", given["uvs"].ravel())
mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
mesh.calc_tangents()
np.save("frames.npy", [[*c.normal, *c.tangent, c.bitangent_sign] for c in mesh.loops])
"""


def terrain(seed, side=24):
    """Bumpy quads whose UVs fold over themselves and, in places, span no area."""
    random = np.random.default_rng(seed)
    x, y = np.indices((side, side)).reshape(2, -1)
    positions = np.column_stack([x, y, 0 * x]) + random.uniform(-0.25, 0.25, (side * side, 3))
    uvs = np.column_stack([abs(x - side // 2), y]) + random.uniform(-0.6, 0.6, (side * side, 2))
    uvs[random.random(len(uvs)) < 0.2 * (seed % 2)] = 0
    first = np.flatnonzero((x < side - 1) & (y < side - 1))[:, None]
    return np.float32(positions), np.float32(uvs / side), first + [0, side, side + 1, 1]


def mismatches(path):
    """For each corner, whether the file's tangent is not MikkTSpace's."""
    baked = Baked(path)
    meshes = [[baked.gltf.corners(each, name) for name in ("POSITION", "NORMAL", "TEXCOORD_0")]
              for each in baked.primitives]
    expected = np.concatenate(mikk_tangents(*[
        (positions, normals, np.column_stack([uvs[:, 0], 1 - uvs[:, 1]]))
        for positions, normals, uvs in meshes]))
    tangents = baked["TANGENT"]
    turned = degrees_between(tangents[:, :3], expected[:, :3]) > 0.1
    return turned | (tangents[:, 3] != expected[:, 3])


@pytest.mark.parametrize("seed", range(6))
def test_mirrored_and_degenerate_uvs(toonbake, seed):
    """Seeds from 2 add collapsed and doubled faces, and from 4 share no vertices."""
    positions, uvs, quads = terrain(seed)
    random = np.random.default_rng(seed)
    normals = unit([0, 0, 1] + random.uniform(-0.3, 0.3, positions.shape))
    faces = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    if seed >= 2:
        faces = np.vstack([faces, faces[::50, [0, 0, 1]], faces[::70]])
    attributes = {"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs}
    if seed >= 4:
        faces, attributes = None, {name: rows[faces.ravel()] for name, rows in attributes.items()}
    toonbake("outline", write_glb("in.glb", faces, **attributes), "-o", "out.glb")
    wrong = mismatches("out.glb")
    assert not wrong.any(), np.flatnonzero(wrong)


def fbx_directions(path, tangents):
    geometry = fbx_files.read(path)["Objects"]["Geometry"]
    colors, normals = (fbx_files.corner_values(geometry, kind) for kind in ("Color", "Normal"))
    return from_frame(colors[:, :3] * 2 - 1, normals, tangents)


@pytest.mark.parametrize("seed", range(2))
def test_quads_decode_with_blenders_tangents(toonbake, seed):
    """Directions lean far from the normals here, so that a wrong tangent shows."""
    positions, uvs, quads = terrain(seed)
    np.savez("mesh.npz", positions=positions, faces=quads, uvs=uvs[quads])
    subprocess.run(["blender", "-b", "--factory-startup", "--python-exit-code", "1",
                    "--python-expr", BLENDER_TANGENTS], check=True, capture_output=True)
    frames = np.load("frames.npy")
    # A wall along each quad, after them all, tilts the directions and shares no tangent.
    walls = np.column_stack([quads[:, 0], quads[:, 1], len(positions) + quads[:, 0]])
    extra = np.zeros((walls.size, 3)) + [0, 1, 0]
    fbx_files.write_mesh("in.fbx", np.vstack([positions, positions + [0, 0, 3]]),
                         [*quads.tolist(), *walls.tolist()], np.vstack([frames[:, :3], extra]),
                         [np.vstack([uvs[quads.ravel()], extra[:, :2]])])
    toonbake("outline", "in.fbx", "-o", "out.fbx")
    toonbake("outline", "in.fbx", "-o", "exact.fbx", "--store", "normal")
    exact = fbx_files.corner_values(fbx_files.read("exact.fbx")["Objects"]["Geometry"], "Normal")
    decoded = fbx_directions("out.fbx", np.vstack([frames[:, 3:], np.ones((walls.size, 4))]))
    assert np.median(degrees_between(exact[:quads.size], frames[:, :3])) > 15
    wrong = degrees_between(decoded, exact)[:quads.size] > 1
    assert not wrong.any(), (wrong.sum(), np.flatnonzero(wrong))


def test_every_store_is_valid_gltf(toonbake):
    sources = [write_cube("bare.glb", NORMAL=None, TEXCOORD_0=None),
               large_meshes.write("a.glb", 8000)]
    stores = ("color", "uv2", "tangent", "normal")
    for store in stores:
        toonbake("outline", *sources, "-o", store, "--store", store, "--miter")
    assert_valid(*(f"{store}/{source}" for store in stores for source in sources))
    assert not mismatches("color/a.glb").any()


def test_seed_san_has_mikktspaces_tangents_and_is_valid(toonbake, corpus):
    source = corpus / "characters/seed-san/seed-san.glb"
    assert "TANGENT" not in Baked(source)
    toonbake("outline", source, "-o", "out.glb")
    wrong = mismatches("out.glb")
    print("tangents unlike MikkTSpace's:", wrong.sum(), "of", len(wrong))
    assert wrong.mean() < 1e-3
    assert_valid("out.glb")


def fbx_corners(geometry):
    """Positions, UVs and decoded directions, with quads cut as MikkTSpace cuts them."""
    positions = geometry["Vertices"].value.reshape(-1, 3)
    vertices = fbx_files.corner_vertices(geometry)
    normals, uvs, colors = (fbx_files.corner_values(geometry, kind)
                            for kind in ("Normal", "UV", "Color"))
    ends = np.flatnonzero(geometry["PolygonVertexIndex"].value < 0) + 1
    corners = []
    for face in np.split(np.arange(len(vertices)), ends[:-1]):
        if len(face) == 4:
            even, odd = np.linalg.norm(uvs[face[:2]] - uvs[face[2:]], axis=1)
            corners += face[[0, 1, 2, 0, 2, 3] if even < odd else [0, 1, 3, 1, 2, 3]].tolist()
        else:
            corners += [face[k] for i in range(1, len(face) - 1) for k in (0, i, i + 1)]
    arrays = positions[vertices[corners]], unit(normals[corners]), uvs[corners]
    return arrays[0], arrays[2], from_frame(colors[corners, :3] * 2 - 1, arrays[1],
                                            mikk_tangents(arrays)[0])


def test_seed_san_decodes_alike_as_fbx_and_as_glb(toonbake, corpus):
    folder = corpus / "characters/seed-san"
    toonbake("outline", folder / "seed-san.glb", folder / "new_seedsan_betterfbx.fbx", "-o", ".")
    glb = Baked("seed-san.glb")
    places = cKDTree(np.hstack([glb["POSITION"], glb["TEXCOORD_0"] * [1, -1] + [0, 1]]))
    directions = glb.directions()
    errors = []
    for geometry in fbx_files.read("new_seedsan_betterfbx.fbx")["Objects"].all("Geometry"):
        if geometry.values[2] == "Mesh":
            positions, uvs, decoded = fbx_corners(geometry)
            distances, twins = places.query(np.hstack([positions / 100, uvs]))
            assert distances.max() < 1e-4
            errors.append(degrees_between(decoded, directions[twins]))
    errors = np.concatenate(errors)
    print("within 1, 2 and 5 degrees:", [np.mean(errors < limit) for limit in (1, 2, 5)])
    assert np.mean(errors < 1) > 0.99
