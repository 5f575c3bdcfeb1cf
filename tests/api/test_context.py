"""tb_run and its context, from Python."""
import json
import os
import shutil
import threading
from pathlib import Path

import pytest

import library
from library import Context, MemoryFiles
from manifests import paint, paint_masks


def files_under(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes()
            for path in Path(folder).rglob("*") if path.is_file() and ".toonbake" not in path.parts}


def test_the_sample_builds_wholly_in_memory_to_the_command_lines_bytes(sample):
    memory = MemoryFiles()
    context = Context(**memory.callbacks())
    context.run("init", folder="art")
    first = context.run("build", input="art")
    assert os.listdir() == []
    made = {path[len("art/"):]: data for path, data in memory.files.items()
            if ".toonbake" not in path}
    assert made == files_under(sample)
    assert context.run("build", input="art")["skipped"] == first["built"] > 0
    memory.files["art/ramp.json"] = memory.files["art/ramp.json"].replace(b"#f", b"#e")
    assert 0 < context.run("build", input="art")["built"] < first["built"]


def test_a_host_that_gives_no_times_still_has_its_changes_seen():
    class Timeless(MemoryFiles):
        def stat(self, user, path, info):
            super().stat(user, path, info)
            info[0].modified = 0
    step = {"command": "convert", "input": "a.bmp", "output": "b.png"}
    memory = Timeless({"toonbake.json": json.dumps({"steps": [step]}).encode()})
    context = Context(**memory.callbacks())
    for level, built in [(10, 1), (10, 0), (11, 1)]:
        memory.files["a.bmp"] = Path(paint("a.bmp", level)).read_bytes()
        assert context.run("build")["built"] == built


OBJ = (b"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl skin\n"
       b"f 1/1 2/2 3/3\n")


def test_a_models_other_files_come_from_the_host_and_never_from_the_disk():
    texture = Path(paint("t.png", 200)).read_bytes()
    memory = MemoryFiles({"m.obj": OBJ, "m.mtl": b"newmtl skin\nmap_Kd t.png\n", "t.png": texture})
    Path("m.mtl").write_text("newmtl skin\nmap_Kd decoy.png\n")
    Path("t.png").write_text("a decoy")
    context = Context(**memory.callbacks())
    context.run("preview", input="m.obj", output="m.png", size=16)
    assert {"m.mtl", "t.png"} <= set(memory.reads)
    context.run("outline", input="m.obj", output="m.glb")
    context.run("curvature", input="m.glb", output="m.gltf")
    buffer = json.loads(memory.files["m.gltf"])["buffers"][0]["uri"]
    context.run("preview", input="m.gltf", output="again.png", size=16)
    assert buffer in memory.reads
    assert sorted(os.listdir()) == ["m.mtl", "t.png"]


def test_a_host_that_cannot_write_gets_an_error():
    callbacks = MemoryFiles().callbacks()
    del callbacks["write"]
    assert "cannot write" in Context(**callbacks).run("lut skin", status=4, output="a.png")["error"]
    assert os.listdir() == []


def test_the_answer_is_that_of_json_and_names_options_without_dashes(toonbake):
    paint_masks("masks")
    result = Context().run("face bake", input="masks", output="a.png", light_side="right")
    assert result == toonbake.json("face", "bake", "masks", "-o", "a.png", "--light-side", "right")
    paint("painted.png", 1)
    error = Context().run("face bake", status=3, input="masks", output="painted.png")["error"]
    told = toonbake.json("face", "bake", "masks", "-o", "painted.png", status=3)["error"]
    assert "`force`" in error and told == error.replace("`force`", "--force")


@pytest.mark.parametrize("name, text, hint", [
    (None, b"{}", "NULL"), (b"face bak", b"{}", "face bake"), (b"lut skin", None, "output"),
    (b"lut skin", b"[1]", "object"), (b"lut skin", b'{"output": ', "line 1"),
    (b"lut skin", b'{"output": "a.png", "sise": 8}', "size")])
def test_misuse_is_a_status_with_a_hint(name, text, hint):
    result = Context().call(name, text)
    assert result["status"] == 2 and hint in result["error"]


def test_messages_and_progress_reach_the_host_and_nothing_is_printed(capfd):
    paint_masks("masks", size=512)
    messages, fractions = [], []
    context = Context(message=lambda _, kind, text: messages.append((kind, text.decode())),
                      progress=lambda _, fraction: fractions.append(fraction))
    context.run("face bake", input="masks", output="a.png")
    assert messages[-1][0] == library.NOTE and "a.png" in messages[-1][1]
    assert len(fractions) > 1 and 0 <= min(fractions) < max(fractions) <= 1
    error = context.run("face bake", status=4, input="none", output="a.png")["error"]
    assert messages[-1] == (library.ERROR, error)
    assert capfd.readouterr() == ("", "")


LONG_JOBS = {
    "face bake": {"input": "masks", "size": 2048},
    "lut skin": {"size": 2048},
    "lines": {"input": "masks/05.png", "size": 2048},
    "curvature": {"input": "character.glb", "size": 2048, "part": "face"},
    "preview": {"input": "toonbake.json", "size": 1536},
}


@pytest.mark.parametrize("asks", [1, 3])
@pytest.mark.parametrize("name", LONG_JOBS)
def test_a_cancel_leaves_the_old_output_and_a_context_that_works(sample, name, asks):
    shutil.copytree(sample, ".", dirs_exist_ok=True)
    Path("old.png").write_bytes(b"old")
    answers = iter([False] * (asks - 1) + [True])
    context = Context(cancelled=lambda _: next(answers, False))
    before = sorted(os.listdir())
    context.run(name, status=library.CANCELLED, output="old.png", force=True, **LONG_JOBS[name])
    assert Path("old.png").read_bytes() == b"old" and sorted(os.listdir()) == before
    context.run("lut skin", output="new.png", size=8)


def test_a_cancelled_build_is_finished_by_the_next(sample):
    Context().run("init", folder=".")
    notes = []
    context = Context(threads=1, message=lambda _, kind, text: notes.append(text),
                      cancelled=lambda _: len(notes) >= 2)
    context.run("build", status=library.CANCELLED)
    assert Context().run("build")["skipped"] >= 2
    assert files_under(".") == files_under(sample)


def test_a_cancel_ends_a_watch():
    Context().run("init", folder=".")
    notes = []
    context = Context(message=lambda _, kind, text: notes.append(text),
                      cancelled=lambda _: any(b"Watching" in note for note in notes))
    context.run("build", status=library.CANCELLED, watch=True, only="face")


def test_a_warm_context_reads_a_character_again_only_when_it_changes(sample):
    memory = MemoryFiles(files_under(sample))
    context = Context(cache_size=1 << 28, **memory.callbacks())

    def draw():
        memory.reads.clear()
        context.run("preview", input="character.glb", output="a.png", size=64)
        return memory.files.pop("a.png")
    first = draw()
    texture = next(path for path in memory.reads if path.startswith("textures/face"))
    assert draw() == first and memory.reads == []
    memory.files[texture] = Path(paint("flat.png", 0)).read_bytes()
    assert draw() != first and texture in memory.reads


def test_contexts_run_side_by_side(sample):
    hosts = [MemoryFiles() for _ in range(3)]

    def build(memory):
        context = Context(**memory.callbacks())
        context.run("init", folder=".")
        context.run("build", only="face")
    threads = [threading.Thread(target=build, args=[memory]) for memory in hosts]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert {memory.files["out/face.png"] for memory in hosts} == {
        (sample / "out/face.png").read_bytes()}


def test_a_model_saved_during_its_step_in_place_survives_and_is_baked():
    saved = OBJ.replace(b"v 0 1 0", b"v 0 2 0")

    class Artist(MemoryFiles):
        def read(self, user, path, data, size):
            whole = super().read(user, path, data, size)
            if path == b"m.mtl" and self.files["m.obj"] == OBJ:
                self.files["m.obj"] = saved
            return whole
    step = {"command": "outline", "input": "m.obj", "in-place": True, "store": "normal"}
    memory = Artist({"toonbake.json": json.dumps({"steps": [step]}).encode(), "m.obj": OBJ,
                     "m.mtl": b"newmtl skin\n"})
    context = Context(**memory.callbacks())
    assert context.run("build")["built"] == 1
    assert b"v 0 2 0" in memory.files["m.obj"] and b"vn " in memory.files["m.obj"]
    assert context.run("build")["built"] == 0
