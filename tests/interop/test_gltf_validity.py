"""What we patch and encode, before Khronos's validator."""
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

from gltf_files import Gltf, assert_valid, awkward, png
from model_probes import COLOR, UV0, corner_positions, read_scene, rewrite


def test_every_container_with_split_vertices_and_filled_uv_sets():
    outputs = []
    for seed, (name, embed) in enumerate([("a.glb", False), ("b.gltf", False), ("c.gltf", True)]):
        source = awkward(seed).save(name, embed)
        for slot, extension in (COLOR, "glb"), (COLOR, "gltf"), (UV0 + 3, "glb"):
            outputs.append(f"out/{seed}-{slot}.{extension}")
            rewrite(source, outputs[-1], slot, 3)
    assert_valid(*outputs)


def test_sealed_outputs_with_their_textures(toonbake, sample):
    Path("skin.png").write_bytes(png())
    Path("a.mtl").write_text("newmtl m\nmap_Kd skin.png\n")
    Path("a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                             "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n")
    toonbake("outline", "a.obj", "-o", "out/a.glb")
    toonbake("outline", sample / "character.glb", "-o", "out/b.gltf")
    assert_valid("out/a.glb", "out/b.gltf", sample / "out/character.glb")


def test_an_encoded_scene_reads_back_the_same():
    gltf = Gltf()
    random = np.random.default_rng(2)
    moved = {"KHR_texture_transform": {"offset": [1, 2], "rotation": 0.5, "scale": [3, 4]}}
    mtoon = {"shadeColorFactor": [0.5, 0.25, 0], "outlineWidthMode": "screenCoordinates",
             "outlineWidthFactor": 0.25, "shadingShiftFactor": -0.5,
             "shadeMultiplyTexture": {"index": gltf.add_texture(png()), "extensions": moved}}
    gltf.add("materials", {"name": "skin", "alphaMode": "MASK", "doubleSided": True,
                           "extensions": {"VRMC_materials_mtoon": mtoon}})
    gltf.add_mesh(gltf.primitive(
        [0, 1, 2, 2, 1, 3], material=0, POSITION=random.random((4, 3)),
        TEXCOORD_0=random.random((4, 2)), JOINTS_0=np.uint8([[0, 0, 0, 0]] * 4),
        WEIGHTS_0=[[1, 0, 0, 0]] * 4, targets=[{"POSITION": np.eye(4)[:, 1:]}]), skin=0)
    gltf.json["scenes"][0]["nodes"].append(gltf.add("nodes", {"translation": [1, 2, 3]}))
    gltf.add("skins", {"joints": [1]})
    rewrite(gltf.save("a.glb"), "b.glb", COLOR)
    rewrite("b.glb", "c.glb", "encode")
    assert_valid("c.glb")
    before, after = read_scene("b.glb"), read_scene("c.glb")
    assert_allclose(*(scene["materials"][0]["textures"][1].pop("transform")
                      for scene in (before, after)), rtol=1e-6)
    assert before == after
    assert len(corner_positions(after["meshes"][0])) == 6
