"""`outline` on real glTF, VRM, OBJ and PMX files: they bake, and outside readers miss nothing."""
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import project
from gltf_files import Gltf, assert_valid, validator_errors
from model_probes import assert_gltf_kept
from pmx_files import assert_pmx_kept, read_pmx
from unsealed import same_model

GLTFS = project.corpus_files("**/*.glb", "**/*.gltf", "**/*.vrm")
COMPRESSED = [path for path in GLTFS if re.search("Draco|meshopt", str(path))]
OBJS = project.corpus_files("**/*.obj")


def everywhere(source):
    """The options that colour all of a model."""
    return ["--target", "univrm"] * (source.suffix == ".vrm")


def mended(source):
    """Tangents that lie along their normals are replaced."""
    gltf = Gltf(source)
    framed = [each for each in gltf.primitives() if "TANGENT" in each["attributes"]]
    cosines = [np.sum(gltf.corners(each, "NORMAL") * gltf.corners(each, "TANGENT")[:, :3], axis=1)
               for each in framed]
    return ["TANGENT"] * any(np.any(np.abs(each) > 0.98) for each in cosines)


def bake_twice(toonbake, source, output, *options):
    """The second time needs no --replace, and changes nothing."""
    toonbake("outline", source, "-o", output, "--replace", *options)
    again = output.with_stem("again")
    toonbake("outline", output, "-o", again, *options)
    assert same_model(again, output), source
    return output


@pytest.mark.parametrize("source", COMPRESSED)
def test_compressed_files_get_the_way_out(toonbake, source):
    assert "gltf-transform" in toonbake.refuses("outline", source, output="a.glb", status=5)


def test_every_gltf_bakes_and_keeps_the_rest(toonbake, corpus):
    sources = [path for path in GLTFS if path not in COMPRESSED]
    outputs = [bake_twice(toonbake, source, Path(str(i), source.name), *everywhere(source))
               for i, source in enumerate(sources)]
    errors = [Counter(error["code"] for error in each)
              for each in validator_errors(*sources, *outputs)]
    for source, output, before, after in zip(sources, outputs, errors, errors[len(sources):]):
        assert not after - before, source
        assert_gltf_kept(source, output, ["COLOR_0", *mended(source)], added=["TANGENT", "NORMAL"])
        gltf = Gltf(output)
        assert all(gltf.tag(primitive, "COLOR_0") for primitive in gltf.primitives()), source


def other_lines(path, ours):
    """All but the lines that a store may rewrite, of which only the given part counts."""
    text = Path(path).read_bytes().decode("latin-1")
    for pattern, kept in [(r"# toonbake[ -].*\n|mtllib.*", ""), *ours]:
        text = re.sub(f"(?m)^(?:{pattern})", kept, text)
    return text


@pytest.mark.parametrize("store, ours", [
    ("color", [(r"(v\s+\S+\s+\S+\s+\S+).*", r"\1")]),
    ("normal", [(r"vn\s.*\n", ""),
                (r"f\s.*", lambda face: re.sub(r"(\d+)(/-?\d+)?\S*", r"\1\2", face[0]))])])
def test_every_obj_bakes_and_keeps_the_rest(toonbake, corpus, store, ours):
    for i, source in enumerate(OBJS):
        output = bake_twice(toonbake, source, Path(str(i), "a.obj"), "--store", store)
        assert other_lines(source, ours) == other_lines(output, ours), source


def test_every_obj_becomes_a_valid_glb(toonbake, corpus):
    outputs = [f"{i}.glb" for i in range(len(OBJS))]
    for source, output in zip(OBJS, outputs):
        bake_twice(toonbake, source, Path(output))
    assert_valid(*outputs)


@pytest.mark.parametrize("source", project.corpus_files("**/*.pmx"))
def test_every_pmx_bakes_and_keeps_the_rest(toonbake, source):
    output = bake_twice(toonbake, source, Path("a.pmx"))
    assert_pmx_kept(source, output)
    ours = read_pmx(output)
    for old, new in zip(read_pmx(source)["textures"], ours["textures"]):
        was, now = (each["name"].replace("\\", "/") for each in (old, new))
        if (source.parent / was).is_file():
            assert (source.parent / was).read_bytes() == Path(now).read_bytes()
    before, after = (json.loads(project.node("read_pmx.js", path)) for path in (source, output))
    for part in "materials", "bones", "frames", "rigidBodies", "constraints":
        assert before[part] == after[part]
    assert len(before["faces"]) == len(after["faces"])
    assert [np.ravel(vertex["auvs"]).tolist() for vertex in after["vertices"]] == [
        vertex["extra"] for vertex in ours["vertices"]]


def test_blender_finds_the_same_models_with_colours(toonbake, corpus):
    names = ["characters/seed-san/seed-san.glb", "vrm/Godette_vrm_v4.vrm",
             "gltf/Box With Spaces/glTF/Box With Spaces.gltf", "obj/blender_282_suzanne.obj",
             "gltf/SimpleSparseAccessor/glTF-Embedded/SimpleSparseAccessor.gltf"]
    sources = [corpus / name for name in names]
    outputs = [Path("out", source.name).resolve() for source in sources]
    for source, output in zip(sources, outputs):
        toonbake("outline", source, "-o", output, "--replace", *everywhere(source))
    subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1",
                    "--python", project.ROOT / "tests" / "support" / "models_in_blender.py", "--",
                    "found.json", *sources, *outputs], check=True, capture_output=True)
    found = json.loads(Path("found.json").read_text())
    assert found[0]["pictures"] > 0 and found[0]["shapes"] > 0
    assert [{**facts, "colored": True} for facts in found[:len(names)]] == found[len(names):]


def test_baked_curvature_is_valid(toonbake, sample):
    toonbake("curvature", sample / "character.glb", "-o", "out.glb")
    assert_valid("out.glb")
