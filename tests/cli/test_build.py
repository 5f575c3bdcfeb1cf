"""What `build` runs, skips and protects."""
import os
import random
import re
import shutil
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from manifests import built, convert, paint, paint_masks, write_manifest
from pictures import read_codes, write_image


@pytest.fixture
def chain():
    """a feeds b feeds c, listed backwards, beside a step of its own."""
    paint("a.png", 10)
    paint("x.png", 20)
    write_manifest(convert("out/b.tga", "out/c.png", name="c"),
                   convert("a.png", "out/b.tga", name="b"),
                   convert("x.png", "out/y.png", name="y"))


def test_steps_run_in_dependency_order_and_once(toonbake, chain):
    first = toonbake.json("build")
    assert (first["built"], first["skipped"]) == (3, 0)
    assert np.all(read_codes("out/c.png") == 10)
    second = toonbake.json("build")
    assert (second["built"], second["skipped"]) == (0, 3)


def test_content_decides_and_not_time(toonbake, chain):
    paint("a.bmp", 10)
    write_manifest(convert("a.bmp", "b.png", name="b"), convert("x.png", "y.png", name="y"))
    toonbake("build")
    os.utime("a.bmp")
    assert built(toonbake.json("build")) == []
    before = os.stat("a.bmp")
    paint("a.bmp", 11)
    os.utime("a.bmp", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert os.stat("a.bmp").st_size == before.st_size
    assert built(toonbake.json("build")) == ["b"]


def test_a_change_rebuilds_only_what_depends_on_it(toonbake, chain):
    toonbake("build")
    paint("a.png", 11)
    assert built(toonbake.json("build")) == ["b", "c"]
    Path("out/b.tga").unlink()
    assert built(toonbake.json("build")) == ["b"]


def test_options_count_as_inputs(toonbake):
    paint("a.png", 10)
    for depth, dtype in [(8, np.uint8), (16, np.uint16), (8, np.uint8)]:
        write_manifest(convert("a.png", "b.png", depth=depth))
        assert toonbake.json("build")["built"] == 1
        assert read_codes("b.png").dtype == dtype


def test_a_moved_project_is_still_up_to_date(toonbake, tmp_path):
    paint("one/a.png", 10)
    write_manifest(convert("a.png", "out/b.png"), path="one/toonbake.json")
    toonbake("build", cwd="one")
    shutil.copytree("one", "two")
    assert toonbake.json("build", "two/toonbake.json")["built"] == 0
    assert toonbake.json("build", tmp_path / "two")["built"] == 0


def test_a_failed_step_spares_the_others_and_runs_again(toonbake, chain):
    toonbake("build")
    whole = Path("a.png").read_bytes()
    Path("a.png").write_bytes(whole[:50])
    paint("x.png", 21)
    for expected in (["y"], []):
        result = toonbake.json("build", status=3)
        assert (built(result), result["failed"], result["blocked"]) == (expected, 1, 1)
    assert "a.png" in toonbake("build", status=3).stderr
    assert np.all(read_codes("out/c.png") == 10) and np.all(read_codes("out/y.png") == 21)


def test_an_edited_output_needs_force(toonbake, chain):
    toonbake("build")
    paint("out/y.png", 99)
    assert "edited by hand" in toonbake("build").stderr
    paint("x.png", 21)
    assert "--force" in toonbake("build", status=3).stderr
    assert np.all(read_codes("out/y.png") == 99)
    assert toonbake.json("build", "--force")["built"] == 3
    assert np.all(read_codes("out/y.png") == 21)


def test_without_records_only_equal_files_are_taken_over(toonbake, chain):
    toonbake("build")
    shutil.rmtree(".toonbake")
    paint("out/y.png", 99)
    assert built(toonbake.json("build", status=3)) == ["b", "c"]
    assert np.all(read_codes("out/y.png") == 99)


def test_damaged_records_cost_only_a_rebuild(toonbake, chain):
    toonbake("build")
    state = Path(".toonbake/toonbake.state")
    whole = state.read_bytes()
    for size in range(0, len(whole), 97):
        state.write_bytes(whole[:size])
        result = toonbake.json("build")
        assert result["built"] + result["skipped"] == 3


def test_only_takes_a_step_and_its_needs(toonbake, chain):
    assert built(toonbake.json("build", "--only", "c")) == ["b", "c"]
    assert built(toonbake.json("build", "--only", "out/y.png")) == ["y"]
    assert "did you mean 'c'" in toonbake("build", "--only", "cc", status=2).stderr


def test_a_dry_run_prints_commands_that_do_the_same(toonbake):
    name = "it's $(a) b;.png"
    paint(name, 10)
    write_manifest(convert("out/b.png", "out/c.png", depth=16), convert(name, "out/b.png"))
    script = toonbake("build", "--dry-run").stdout
    assert sorted(os.listdir()) == [name, "toonbake.json"]
    toonbake.as_printed(script)
    by_hand = Path("out/c.png").read_bytes()
    shutil.rmtree("out")
    toonbake("build")
    assert Path("out/c.png").read_bytes() == by_hand
    assert toonbake("build", "--dry-run").stdout == ""


def test_a_folder_of_masks_is_watched_for_new_files(toonbake):
    paint_masks("masks", 4)
    write_manifest({"command": "face bake", "input": "masks", "output": "masks/map.png"},
                   convert("masks/map.png", "masks/copy.png"))
    assert toonbake.json("build")["built"] == 2
    assert toonbake.json("build")["built"] == 0
    paint_masks("masks", 5)
    assert toonbake.json("build")["built"] == 2


def test_masks_that_a_later_step_makes_are_waited_for(toonbake):
    paint_masks("art", 4)
    write_manifest({"command": "face bake", "input": "masks/*.tga", "output": "built.png"},
                   convert("{path}", "masks/{name}.tga", each="art/*.png"))
    toonbake("build")
    toonbake("face", "bake", "art", "-o", "direct.png")
    assert Path("built.png").read_bytes() == Path("direct.png").read_bytes()
    assert toonbake.json("build")["built"] == 0


def test_an_output_named_only_in_a_spec_is_waited_for(toonbake):
    paint("a.png", 77)
    Path("ramp.json").write_text('{"width": 8, "bands": [{"file": "out/row.png"}]}')
    write_manifest({"command": "ramp build", "input": "ramp.json", "output": "out/ramp.png",
                    "name": "ramp"}, convert("a.png", "out/row.png", name="row"))
    for level in (77, 78):
        paint("a.png", level)
        assert built(toonbake.json("build", "--only", "ramp")) == ["ramp", "row"]
        assert np.all(read_codes("out/ramp.png")[..., :3] == level)


@pytest.fixture
def many():
    noise = np.random.default_rng(1)

    def repaint():
        for i in range(12):
            write_image(f"{i}.bmp", noise.integers(0, 256, (200, 200, 3), np.uint8))
    repaint()
    write_manifest(convert("{path}", "out/{name}.png", each="*.bmp"))
    return repaint


def assert_all_built():
    for i in range(12):
        assert np.array_equal(read_codes(f"out/{i}.png"), read_codes(f"{i}.bmp"))


def test_a_killed_build_leaves_whole_outputs_and_the_next_is_right(toonbake, many):
    start = time.perf_counter()
    toonbake("build")
    span = time.perf_counter() - start
    moments = random.Random(2)
    for _ in range(12):
        many()
        process = subprocess.Popen([*toonbake.command, "build", "--quiet"])
        time.sleep(moments.uniform(0, span))
        process.kill()
        process.wait()
        for path in Path("out").glob("*.png"):
            assert read_codes(path).shape == (200, 200, 3)
    toonbake("build")
    assert_all_built()


def test_two_builds_at_once_do_the_work_once(toonbake, many):
    both = [subprocess.Popen([*toonbake.command, "build"], stderr=subprocess.PIPE, text=True)
            for _ in range(2)]
    told = "".join(process.communicate()[1] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert "Built 12," in told and "Built 0," in told
    assert_all_built()


def test_watch_rebuilds_on_save_and_survives_a_half_written_file(toonbake, chain):
    process = subprocess.Popen([*toonbake.command, "build", "--watch"], stderr=subprocess.PIPE,
                               text=True)
    deadline = threading.Timer(120, process.kill)
    deadline.start()

    def wait_for(words):
        assert any(words in line for line in process.stderr)
    try:
        wait_for("Watching")
        whole = Path(paint("new.png", 50)).read_bytes()
        Path("a.png").write_bytes(whole[:50])
        wait_for("cut off")
        Path("a.png").write_bytes(whole)
        wait_for("Built 2")
        assert np.all(read_codes("out/c.png") == 50)
        Path("toonbake.json").write_text('{"steps": [')
        wait_for("toonbake.json: line 1")
        write_manifest(convert("a.png", "out/z.png"))
        wait_for("Built 1")
        assert np.all(read_codes("out/z.png") == 50)
    finally:
        deadline.cancel()
        process.kill()
        process.communicate()


def test_an_emptied_output_is_made_again(toonbake, chain):
    toonbake("build")
    Path("out/y.png").write_bytes(b"")
    assert built(toonbake.json("build")) == ["y"]
    assert np.all(read_codes("out/y.png") == 20)


@pytest.mark.skipif("TOONBAKE_RUNNER" in os.environ, reason="needs the system's own links")
@pytest.mark.parametrize("link, target, read, written", [
    ("alias.png", "out/b.png", "alias.png", "out/b.png"),
    ("alias", "out", "alias/b.png", "out/b.png"),
    ("alias", "out", "alias/*.png", "out/b.png"),
    ("alias", "out", "out/b.png", "alias/b.png")])
def test_an_output_is_waited_for_through_a_link(toonbake, link, target, read, written):
    os.symlink(target, link)
    write_manifest(convert(read, "c.png", name="c"), convert("a.png", written, name="b"))
    for level in (10, 11):
        paint("a.png", level)
        assert built(toonbake.json("build", "--threads", 1)) == ["b", "c"]
        assert np.all(read_codes("c.png") == level)


def test_a_file_that_was_looked_for_in_vain_is_an_input(toonbake):
    Path("m.obj").write_text("mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\n"
                             "f 1/1 2/1 3/1\n")
    write_manifest({"command": "preview", "input": "m.obj", "output": "out/m.png", "size": 32})
    toonbake("build")
    for add in (lambda: Path("m.mtl").write_text("newmtl skin\nmap_Kd art/t.png\n"),
                lambda: paint("art/t.png", 0)):
        assert toonbake.json("build")["built"] == 0
        add()
        assert toonbake.json("build")["built"] == 1


def test_a_steps_untouched_leftovers_go_before_the_next_step_reads_them(toonbake):
    paint_masks("art", 6)
    toonbake("face", "bake", "art", "-o", "map.png")
    for count in (9, 5):
        write_manifest({"command": "face masks", "input": "map.png", "output": "cut",
                        "count": count},
                       {"command": "face bake", "input": "cut", "output": "again.png"})
        toonbake("build")
        assert len(set(os.listdir("cut")) - {".base.png"}) == count


def test_the_untouched_outputs_of_a_lost_match_go(toonbake):
    for name in "abc":
        paint(f"art/{name}.png", 10)
    write_manifest(convert("{path}", "mid/{name}.tga", each="art/*.png"),
                   convert("{path}", "out/{name}.png", each="mid/*.tga"))
    toonbake("build")
    paint("mid/c.tga", 99)
    Path("art/b.png").unlink()
    Path("art/c.png").unlink()
    toonbake("build", "--dry-run")
    assert len(os.listdir("mid")) == 3
    toonbake("build")
    assert sorted(os.listdir("mid")) == ["a.tga", "c.tga"]
    assert sorted(os.listdir("out")) == ["a.png", "c.png"]


def test_the_outputs_of_a_step_that_was_taken_out_stay(toonbake):
    paint("art/a.png", 10)
    last = convert("art/a.png", "z.png")
    write_manifest(convert("art/a.png", "b.png"), convert("{path}", "c.png", each="art/*"), last)
    toonbake("build")
    write_manifest(convert("art/a.png", "z.tga", name="other"))
    toonbake("build")
    assert all(Path(name).exists() for name in ("b.png", "c.png", "z.png"))


@pytest.mark.parametrize("broken", ["ramp.json", "toonbake.json"])
def test_a_failed_build_takes_back_its_report(toonbake, broken):
    Path("ramp.json").write_text('{"width": 8, "bands": ["#803030, #fff"]}')
    write_manifest({"command": "ramp build", "input": "ramp.json", "output": "out/ramp.png"},
                   {"command": "check", "input": "toonbake.json", "report": "out/report.html"})
    toonbake("build")
    page, text = Path("out/report.html").read_text(), Path(broken).read_text()
    for damage in ("{", "{\n\n"):
        Path(broken).write_text(damage)
        error = toonbake("build", status=3).stderr
        told = Path("out/report.html").read_text()
        line = re.search(rf"{broken}: line \d", error)[0]
        assert "The build failed" in told and line in told and "No errors" not in told
    Path(broken).write_text(text)
    toonbake("build")
    assert Path("out/report.html").read_text() == page


def test_a_step_in_place_may_name_its_input_as_its_output(toonbake):
    write_manifest(convert(paint("a.png", 10), "a.png", depth=16, in_place=True))
    assert [toonbake.json("build")["built"] for _ in range(2)] == [1, 0]
    assert np.all(read_codes("a.png") == 10 * 257)
