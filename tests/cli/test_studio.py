"""The studio's server, over plain HTTP: who may ask, what it may touch, and what it keeps."""
import json
import os
import re
import shlex
import shutil
import socket
from pathlib import Path

import numpy as np
import pytest

import project
from pictures import write_image
from preview_scenes import model, sphere
from studios import running, started
from unity_projects import write_figure, write_texture

native = pytest.mark.skipif(project.ON_WINDOWS, reason="it needs POSIX links")
SECRET = '{"private": "not for the page"}'


@pytest.fixture
def studio():
    """A small project in art/, whose model is in models/, beside files that are not its own."""
    for folder in ("art", "art-2", "models"):
        Path(folder).mkdir()
    model("models/ball.glb", ball=sphere(rings=8))
    Path("art-2/secret.json").write_text(SECRET)
    Path("art/ramp.json").write_text('{"bands": ["#800, #fff"]}')
    Path("art/toonbake.json").write_text(json.dumps({
        "steps": [{"command": "ramp build", "input": "ramp.json", "output": "out/ramp.png"}],
        "preview": {"input": "../models/ball.glb", "ramp": "out/ramp.png", "size": 32}}))
    with started("art") as server:
        server.root = server.ask("state")["root"]
        server.manifest = server.root + "toonbake.json"
        yield server


def frame(studio):
    memory = studio.root + ".toonbake/memory/frame.png"
    return studio.run("preview", input=studio.manifest, output=memory)["bytes"]


def test_only_its_own_page_is_answered(studio):
    own = f"127.0.0.1:{studio.port}"
    page = studio.request("GET", studio.prefix, Origin=f"http://{own}")
    assert page.status == 200 and b"toonbake studio" in page.body
    assert "default-src 'self'" in page.getheader("Content-Security-Policy")
    assert page.getheader("Access-Control-Allow-Origin") is None
    before = Path("art/ramp.json").read_bytes()
    body = json.dumps({"command": "edit",
                       "options": {"input": studio.root + "ramp.json", "set": "/width=8"}})
    near_miss = studio.prefix[:-2] + ("0/" if studio.prefix[-2] != "0" else "1/")
    for prefix, headers in [
            ("/", {}), (near_miss, {}), (studio.prefix[:-2] + "/", {}),
            *((studio.prefix, {"Host": host}) for host in (
                f"example.invalid:{studio.port}", "127.0.0.1", own + ".example.invalid", "")),
            *((studio.prefix, {"Origin": origin}) for origin in (
                "http://example.invalid", "null", f"https://{own}", f"http://{own}0"))]:
        assert studio.request("GET", prefix, **headers).status == 403
        assert studio.request("POST", prefix + "run", body, **headers).status == 403
    assert Path("art/ramp.json").read_bytes() == before


def test_each_start_has_a_token_of_its_own_and_a_taken_port_is_named(toonbake, studio):
    with started("art") as other:
        assert other.prefix != studio.prefix and len(other.prefix) == len("//") + 32
    done = toonbake("studio", "art", "--no-browser", "--port", studio.port, status=4)
    assert f"127.0.0.1:{studio.port}" in done.stderr and "--port" in done.stderr


def test_it_listens_on_loopback_alone(studio):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f"{studio.port:04X}")]
    assert listening == [f"0100007F:{studio.port:04X}"]


def test_it_serves_no_file_of_the_disk(studio):
    for name in ("toonbake.json", "../art/toonbake.json", "%2e%2e/art-2/secret.json"):
        assert studio.request("GET", studio.prefix + name).status in (403, 404)
    assert studio.request("PUT", studio.prefix + "a.json", "{}").status == 400


@pytest.mark.parametrize("way", ["../art-2/", "out/../../art-2/", "gone/../../art-2/",
                                 "..\\art-2\\", pytest.param("link/", marks=native)])
def test_paths_outside_the_project_are_refused(studio, way):
    if way == "link/":
        os.symlink("../art-2", "art/link")
    outside = studio.root + way
    for command, options in [
            ("edit", {"input": outside + "secret.json"}),
            ("edit", {"input": outside + "secret.json", "text": "{}", "was": SECRET}),
            ("edit", {"input": outside + "new.json", "text": "{}"}),
            ("lut shadow", {"output": outside + "new.png", "force": True}),
            ("lut shadow", {"output": studio.root + "../models/new.png"})]:
        response = studio.request("POST", studio.prefix + "run",
                                  json.dumps({"command": command, "options": options}))
        assert b'"error"' in response.body and b"not for the page" not in response.body
    assert "lies outside" in studio.run("edit", 403, input=studio.root + "../art-2/new.json",
                                        text="{}")["error"]
    assert os.listdir("art-2") == ["secret.json"] and os.listdir("models") == ["ball.glb"]
    assert Path("art-2/secret.json").read_text() == SECRET


def test_not_even_the_manifest_leads_a_write_out_of_the_project(toonbake):
    Path("art").mkdir()
    step = {"command": "lut shadow", "output": "../game/shadow.png"}
    Path("art/toonbake.json").write_text(json.dumps({"steps": [step]}))
    toonbake("build", "art")
    baked = Path("game/shadow.png").read_bytes()
    Path("art/toonbake.json").write_text(json.dumps({"steps": [{**step, "command": "lut skin"}]}))
    with started("art") as studio:
        refused = studio.run("build", 403, input=studio.ask("state")["manifest"])
    assert "shadow.png lies outside the project's folder" in refused["error"]
    assert Path("game/shadow.png").read_bytes() == baked


@pytest.mark.parametrize("flag", ["in-place", "force", "backup"])
def test_a_character_in_the_project_is_never_replaced(toonbake, flag):
    Path("art").mkdir()
    for name in ("ball", "other"):
        model(f"art/{name}.glb", ball=sphere(rings=8))
    own = Path("art/ball.glb").read_bytes()
    options = {"input": "ball.glb" if flag == "in-place" else "other.glb", "output": "ball.glb"}
    Path("art/toonbake.json").write_text(json.dumps(
        {"steps": [{"command": "outline", **options, flag: True}]}))
    with started("art") as studio:
        [step] = studio.run("build", input=studio.ask("state")["manifest"])["steps"]
        assert f'with "{flag}" it may replace your own file' in step["error"]
        for key in (flag, f" {flag.upper().replace('-', '_')}"):
            studio.run("outline", 400, input="art/ball.glb", output="art/ball.glb", **{key: True})
    assert Path("art/ball.glb").read_bytes() == own
    toonbake("build", "art")
    assert Path("art/ball.glb").read_bytes() != own


def test_an_undoable_run_is_swapped_unless_its_file_has_changed(studio):
    spec, new = Path("art/ramp.json"), Path("art/new.json")
    texts, deeds = [spec.read_text()], []
    for options in ({"set": "/width=8"}, {"set": "/width=16"}, {"input": str(new), "text": "{}"}):
        deeds.append(studio.ask("run", {"command": "edit", "undoable": True,
                                        "options": {"input": str(spec), **options}})["deed"])
        texts.append(spec.read_text())
    for deed, text in zip(deeds[::-1], texts[2::-1]):
        studio.ask("swap", {"deed": deed})
        assert spec.read_text() == text and not new.exists()
    studio.ask("swap", {"deed": deeds[0]})
    assert spec.read_text() == texts[1]
    spec.write_text("{}")
    assert "has been changed since" in studio.ask("swap", {"deed": deeds[0]}, 409)["error"]
    assert spec.read_text() == "{}"
    for deed in (3, -1, "0"):
        studio.ask("swap", {"deed": deed}, 400)


def test_only_the_users_own_manifest_leads_out_of_the_project(studio):
    write_image("art-2/red.png", np.full((2, 2, 3), [255, 0, 0], np.uint8))
    before = frame(studio)
    studio.run("edit", input=studio.manifest, set="/preview/ramp=../art-2/red.png")
    studio.ask("state")
    studio.run("preview", 403, input=studio.manifest, describe=True)
    with open("art/toonbake.json", "a") as manifest:
        manifest.write("\n")
    studio.ask("state")
    assert frame(studio) not in (before, b"")


@pytest.mark.parametrize("action, size", [("run", 4 << 20), ("upload/a.png", 512 << 20)])
def test_a_request_over_the_limit_is_refused_unread(studio, action, size):
    with socket.create_connection(("127.0.0.1", studio.port), 60) as link:
        link.sendall(f"POST {studio.prefix}{action} HTTP/1.1\r\nHost: 127.0.0.1:{studio.port}\r\n"
                     f"Content-Length: {size + 1}\r\n\r\n".encode())
        assert link.makefile("rb").readline().startswith(b"HTTP/1.1 413")


def test_a_connection_lasts_until_a_refusal_whose_body_is_no_request(studio):
    def post(path, body=""):
        return (f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{studio.port}\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}")
    state = post(studio.prefix + "state")
    with socket.create_connection(("127.0.0.1", studio.port), 60) as link:
        link.sendall((state + state + post("/state", state) + state).encode())
        answers = link.makefile("rb").read()
    assert re.findall(rb"HTTP/1.1 (\d+)", answers) == [b"200", b"200", b"403"]


def test_senseless_requests_are_refused(studio):
    for body in (b"", b"[", b"\xff", {"command": "edit"}, {"command": "studio", "options": {}},
                 {"command": "build", "options": {"input": studio.manifest, "Watch": True}}):
        studio.ask("run", body, 400)
    studio.ask("other", status=404)
    studio.ask("begin", {"name": "second"}, 409)
    studio.ask("upload/a.png", b"a", 409)
    assert frame(studio)


def test_dropped_files_stay_in_the_new_project():
    Path("a-toonbake").mkdir()
    with started() as studio:
        studio.ask("upload/a.png", b"a", 409)
        for name in ("", "..", "../b", "b\\c", "c:"):
            studio.ask("begin", {"name": name}, 400)
        assert studio.ask("begin", {"name": "a"})["root"].endswith("/a-toonbake-2/")
        for path in ("..%5Cb.png", "%2e%2e/b.png", "../../b.png", "c:/b.png"):
            assert studio.request("POST", f"{studio.prefix}upload/{path}", b"b").status >= 400
        studio.ask("upload/in/%E9%A1%94%20a+b.png", b"a")
        studio.ask("upload/in/%E9%A1%94%20a+b.png", b"b", 409)
    assert {path.as_posix(): path.read_bytes() for path in Path().rglob("*.png")} == \
        {"a-toonbake-2/in/顔 a+b.png": b"a"}


def test_a_frame_is_the_previews_own_and_follows_other_programs(toonbake, studio):
    for stops in ("#800, #fff", "#008, #fff", "#080, #fff"):
        revision = studio.ask("state")["revision"]
        Path("art/ramp.json").write_text(json.dumps({"bands": [stops]}))
        assert studio.ask("state")["revision"] > revision
        studio.run("build", input=studio.manifest)
        toonbake("preview", "art/toonbake.json", "-o", "a.png")
        assert frame(studio) == Path("a.png").read_bytes()
    assert not Path("art/.toonbake/memory").exists()


def test_a_folder_on_the_way_to_a_texture_is_not_watched():
    write_figure("far/models/rin.fbx", textures={"Body": "../../far/paint/body.png"})
    write_texture("far/paint/body.png", meta=False)
    Path("art").mkdir()
    Path("art/toonbake.json").write_text('{"preview": {"input": "../far/models/rin.fbx"}}')
    with started("art") as studio:
        assert studio.frame(size=8)
        revision = studio.ask("state")["revision"]
        Path("download.zip").touch()
        assert studio.ask("state")["revision"] == revision
        Path("far/models/Body_Lightmap.png").touch()
        assert studio.ask("state")["revision"] > revision


@native
@pytest.mark.skipif(project.ON_WINDOWS, reason="./run and xdg-open are for POSIX")
def test_the_browser_gets_the_address_and_a_clone_takes_the_callers_paths():
    Path("bin").mkdir()
    Path("clone/build").mkdir(parents=True)
    os.symlink(project.TOONBAKE, "clone/build/toonbake")
    shutil.copy(project.ROOT / "run", "clone")
    os.mkfifo("opened")
    opener = f'echo "$@" > {shlex.quote(str(Path("opened").resolve()))}'
    for name, line in {"xdg-open": opener, "open": opener, "cmake": "", "sudo": "", "apt-get": "",
                       "dpkg-query": "printf installed"}.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{line}\n")
        Path("bin", name).chmod(0o755)
    model("ball.glb", ball=sphere(rings=8))
    mocked = {**os.environ, "PATH": f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}"}
    with running(["clone/run", "studio", "ball.glb"], env=mocked) as studio:
        assert Path("opened").read_text() == studio.address + "\n"
        assert Path(studio.ask("state")["root"]).samefile("ball-toonbake")


@pytest.mark.skipif(not project.ON_WINDOWS, reason="only Windows spells paths so")
def test_a_path_is_known_in_any_case_and_with_any_slash():
    for folder in "角色/Art", "角色/Art-2":
        Path(folder).mkdir(parents=True)
    Path("角色/Art-2/a.json").write_text(SECRET)
    Path("角色/Art/toonbake.json").write_text('{"steps": [], "preview": {"input": "ball.glb"}}')
    model("角色/Art/ball.glb", ball=sphere(rings=8))
    with started("角色\\aRT\\") as studio:
        root = studio.ask("state")["root"]
        assert root.endswith("/角色/Art/")
        typed = root.upper().replace("/", "\\")
        studio.run("edit", input=typed + "TOONBAKE.JSON", set="/preview/size=8")
        studio.run("edit", 403, input=typed + "..\\art-2\\a.json", text="{}")
    assert json.loads(Path("角色/Art/toonbake.json").read_text())["preview"]["size"] == 8
    assert Path("角色/Art-2/a.json").read_text() == SECRET


def test_a_clash_keeps_the_other_edit(studio):
    spec = studio.root + "ramp.json"
    Path("art/ramp.json").write_text('{"bands": ["red, #fff"], "width": 64.0}')
    mine = [{"at": "/height", "value": 4}, {"at": "/bands/0", "value": "blue", "was": "#800, #fff"}]
    assert studio.run("edit", input=spec, changes=mine)["clash"]
    assert studio.run("edit", input=spec, text="{}")["clash"]
    studio.run("edit", input=spec, changes=[{"at": "/width", "value": 8, "was": 64}])
    assert Path("art/ramp.json").read_text() == '{"bands": ["red, #fff"], "width": 8}'


def test_a_killed_server_has_saved_its_edits(toonbake, studio):
    studio.run("edit", input=studio.root + "ramp.json", set="/bands/0=#123, #fff")
    studio.run("build", input=studio.manifest)
    studio.process.kill()
    studio.process.wait()
    baked = Path("art/out/ramp.png").read_bytes()
    shutil.rmtree("art/out")
    toonbake("build", "art")
    assert "#123" in Path("art/ramp.json").read_text()
    assert Path("art/out/ramp.png").read_bytes() == baked


def test_a_character_gets_one_project_and_keeps_it():
    roots = []
    for folder in ("one", "two", "one"):
        if not Path(folder).exists():
            Path(folder).mkdir()
            model(f"{folder}/ball.glb", ball=sphere(rings=8))
        with started(folder) as studio:
            roots.append(studio.ask("state")["root"].split("/")[-2])
    assert roots == ["ball-toonbake", "ball-toonbake-2", "ball-toonbake"]
