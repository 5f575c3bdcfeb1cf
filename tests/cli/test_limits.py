"""The limits and promises of docs/limits.md, tried under caps on memory, time and file size."""
import ctypes
import io
import json
import os
import re
import resource
import select
import shutil
import socket
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fbx_files
import project
from folders import contents
from gltf_files import Gltf
from gradient_files import write_grd
from manifests import paint_masks
from pictures import write_image
from pmx_files import pmx_material, pmx_vertex, write_pmx
from psd_files import Layer, write_psd

MIB = 1 << 20
native = pytest.mark.skipif("TOONBAKE_RUNNER" in os.environ, reason="needs POSIX caps and modes")


def capped(toonbake, line, memory=256 * MIB, file_size=None, **options):
    """Sanitizers and Wine reserve far more address space than they use, so they get no cap."""
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60) if project.SANITIZED else (10, 10))
        if not project.SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        if file_size is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))
    return toonbake(*line.split(), "--threads", 1, status=None, **options,
                    preexec_fn=None if "TOONBAKE_RUNNER" in os.environ else cap)


def assert_refused(toonbake, line, cause, status=5):
    """For its own cause, and so before the memory that it asks for is sought."""
    if "-o" in line.split():
        Path(line.split()[-1]).write_bytes(b"old")
    before = contents()
    done = capped(toonbake, line)
    assert done.returncode == status and re.search(cause, done.stdout + done.stderr), done.stderr
    assert "out of memory" not in done.stderr
    assert contents() == before


def claiming(suffix, width, height):
    """A small picture whose header claims another size."""
    path = Path("claim" + suffix)
    pixels = np.zeros((8, 8, 4 if suffix != ".jpg" else 3), np.uint8)
    if suffix == ".psd":
        write_psd(path, [], (8, 8), merged=pixels)
    else:
        write_image(path, pixels.astype(np.float32) if suffix == ".exr" else pixels)
    data = bytearray(path.read_bytes())
    at, layout, values = {
        ".png": (16, ">2I", (width, height)), ".tga": (12, "<2H", (width, height)),
        ".bmp": (18, "<2I", (width, height)), ".psd": (14, ">2I", (height, width)),
        ".jpg": (data.find(b"\xff\xc0") + 5, ">2H", (height, width)),
        ".exr": (data.find(b"dataWindow") + 29, "<2I", (width - 1, height - 1))}[suffix]
    struct.pack_into(layout, data, at, *values)
    if suffix == ".png":
        struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    path.write_bytes(data)
    return path


PICTURES = [".png", ".tga", ".bmp", ".jpg", ".exr", ".psd"]


@pytest.mark.parametrize("suffix", PICTURES)
def test_a_side_over_the_limit(toonbake, suffix):
    for size in (16385, 1), (1, 16385):
        assert_refused(toonbake, f"convert {claiming(suffix, *size)} -o out.png", "16,?384")


@pytest.mark.parametrize("suffix", PICTURES)
def test_a_size_that_the_bytes_cannot_hold_is_a_cut_off_file(toonbake, suffix):
    assert_refused(toonbake, f"convert {claiming(suffix, 11000, 11000)} -o out.png",
                   "cut off|damaged", status=3)


def test_a_side_at_the_limit(toonbake):
    write_image("wide.png", np.zeros((1, 16384), np.uint8))
    assert capped(toonbake, "convert wide.png --size 2x16384 -o out.png").returncode == 0
    assert Image.open("out.png").size == (2, 16384)


def test_a_picture_over_2_gib(toonbake):
    assert_refused(toonbake, f"convert {claiming('.exr', 16384, 16384)} -o out.exr", "2 GiB")
    assert_refused(toonbake, "lut skin --size 16384 --depth float -o out.exr", "2 GiB")


def test_the_limit_of_keys(toonbake):
    paint_masks("masks", count=257, size=8)
    assert_refused(toonbake, "face bake masks -o out.png", "256")
    write_psd("keys.psd", [Layer(str(i), np.ones((2, 2))) for i in range(257)], (2, 2))
    assert_refused(toonbake, "face bake keys.psd -o out.png", "256")
    Path("masks/257.png").unlink()
    Path("out.png").unlink()
    assert capped(toonbake, "face bake masks --size 8 -o out.png").returncode == 0


TRIANGLE = np.eye(3, dtype=np.float32)


def repeated(primitives=1, nodes=1):
    """A sheet of 20,000 triangles, so many times over. Returns the file, still to be saved."""
    points = np.mgrid[:101, :101, :1].reshape(3, -1).T / 101
    firsts = np.arange(101 * 101).reshape(101, 101)[:-1, :-1].reshape(-1, 1)
    gltf = Gltf()
    primitive = gltf.primitive(firsts + [0, 101, 1, 1, 101, 102], POSITION=points,
                               NORMAL=points * 0 + [0, 0, 1], TEXCOORD_0=points[:, :2])
    gltf.add_mesh(*[primitive] * primitives)
    for _ in range(nodes - 1):
        gltf.json["scenes"][0]["nodes"].append(gltf.add("nodes", {"mesh": 0}))
    return gltf


MODEL_LINES = ["outline {} -o out.glb", "curvature {} -o out.png", "preview {} -o out.png",
               "check {}"]


@pytest.mark.parametrize("line", MODEL_LINES)
def test_primitives_that_multiply_triangles(toonbake, line):
    assert_refused(toonbake, line.format(repeated(primitives=2501).save("many.glb")),
                   "50,?000,?000|50 million")


def test_meshes_that_multiply_triangles(toonbake):
    gltf = repeated()
    gltf.json["meshes"] *= 2501
    assert_refused(toonbake, f"outline {gltf.save('many.glb')} -o out.glb", "50000000|50 million")


@pytest.mark.parametrize("line", [*MODEL_LINES, "outline {} --across-meshes -o out.glb",
                                  "face masks {} --size 16 -o out"])
def test_instances_cost_nothing_or_count_as_triangles(toonbake, line):
    done = capped(toonbake, line.format(repeated(nodes=20_000).save("many.glb")))
    assert done.returncode in (0, 1) or (
        done.returncode == 5 and "triangles" in done.stdout + done.stderr), done.stderr


def test_one_huge_polygon_in_an_fbx(toonbake):
    corners = np.zeros((1, 50_000_003), np.int32)
    fbx_files.write(Path("fan.fbx"), [fbx_files.geometry(1, TRIANGLE, corners)], [])
    done = capped(toonbake, "outline fan.fbx -o out.fbx", memory=512 * MIB)
    assert done.returncode == 5 and "50000000 triangles" in done.stderr


def test_arrays_that_claim_too_much(toonbake):
    gltf = repeated()
    gltf.json["accessors"][0]["count"] = 200_000_000
    assert_refused(toonbake, f"outline {gltf.save('a.glb')} -o out.glb", "2 GiB")
    gltf.json["accessors"][0] = {"count": 100_000_000, "type": "VEC3", "componentType": 5126}
    assert_refused(toonbake, f"outline {gltf.save('a.glb')} -o out.glb", "outside its data", 3)

    fbx_files.write_mesh("a.fbx", TRIANGLE, np.array([[0, 1, 2]]))
    data = bytearray(Path("a.fbx").read_bytes())
    for count in 100_000_000, 1 << 31:
        struct.pack_into("<I", data, data.find(b"Verticesd") + 9, count)
        Path("a.fbx").write_bytes(data)
        assert_refused(toonbake, "outline a.fbx -o out.fbx", "2 GiB, or over what its bytes")

    write_pmx("a.pmx", {"vertices": [pmx_vertex([0, 0, 0])], "corners": []})
    data = bytearray(Path("a.pmx").read_bytes())
    struct.pack_into("<I", data, 33, 100_000_000)
    Path("a.pmx").write_bytes(data)
    assert_refused(toonbake, "outline a.pmx -o out.pmx", "cut off", status=3)


def test_morph_targets_that_multiply_vertices(toonbake):
    gltf = Gltf()
    primitive = gltf.primitive([0, 1, 2], POSITION=np.zeros((100_000, 3)), targets=[{}] * 1000)
    for _ in range(200):
        gltf.add_mesh(primitive)
    assert_refused(toonbake, f"preview {gltf.save('a.glb')} -o out.png", "2 GiB")


def test_one_buffer_named_many_times(toonbake):
    gltf = repeated()
    gltf.save("a.gltf")
    gltf.json["buffers"] *= 10_000
    Path("a.gltf").write_text(json.dumps(gltf.json))
    assert_refused(toonbake, "outline a.gltf -o out.gltf", "over 8 buffers")


def nested(depth, innermost, wrap):
    for _ in range(depth):
        innermost = wrap(innermost)
    return innermost


def test_nesting(toonbake):
    deep = nested(130, [], lambda inner: [fbx_files.Node("Deep", children=inner)])
    for text in False, True:
        fbx_files.write("deep.fbx", deep, [], text=text)
        assert_refused(toonbake, "outline deep.fbx -o out.fbx", "128")
    layers = nested(129, [Layer("1", np.ones((2, 2)))], lambda inner: [Layer("g", children=inner)])
    assert_refused(toonbake, f"face bake {write_psd('deep.psd', layers, (2, 2))} -o out.png", "128")
    write_grd({"deep": {"Clrs": nested(130, 0, lambda inner: [inner])}})
    Path("spec.json").write_text('{"bands": ["set.grd"]}')
    assert_refused(toonbake, "ramp build spec.json -o out.png", "128")
    for name in "deep.gltf", "deep.json":
        Path(name).write_text('{"a":' * 100_000)
    for line in ("outline deep.gltf -o out.gltf", "ramp build deep.json -o out.png",
                 "lut paint deep.json -o out.png", "build deep.json"):
        assert_refused(toonbake, line, "depth|deep")


def test_a_long_chain_of_nodes_is_not_nesting(toonbake):
    gltf = repeated()
    for _ in range(100_000):
        top = gltf.add("nodes", {"children": [len(gltf.json["nodes"]) - 1]})
    gltf.json["scenes"][0]["nodes"] = [top]
    assert capped(toonbake, f"outline {gltf.save('chain.glb')} -o out.glb").returncode == 0


# Each command that writes, with the input that its output could be mistaken for.
WRITERS = {
    "build": ("build steps.json --force", None),
    "check": ("check out/ramp.png --report new/a.html", "out/ramp.png"),
    "convert": ("convert noise.exr --size 300 -o new/a.png", "noise.exr"),
    "curvature": ("curvature character.glb -o new/a.glb", "character.glb"),
    "export": ("export . --to three -o new", None),
    "face bake": ("face bake masks/*.png --size 128 -o new/a.png", "masks/03.png"),
    "face draw": ("face draw character.glb --size 64 --curves 80 -o new/a.png", None),
    "face masks": ("face masks character.glb --part face --size 64 -o new", None),
    "face project": ("face project character.glb -o new/a.glb", "character.glb"),
    "face refine": ("face refine out/face.png --size 128 -o new/a.png", "out/face.png"),
    "face transfer": ("face transfer out/face.png --from-mesh character.glb --mesh character.glb "
                      "--size 64 -o new/a.png", "out/face.png"),
    "init": ("init new/project", None),
    "lightmap bake": ("lightmap bake character.glb --part skin --size 32 -o new/a.png", None),
    "lightmap pack": ("lightmap pack --shadow textures/lightmap.png:g -o new/a.png",
                      "textures/lightmap.png"),
    "lightmap unpack": ("lightmap unpack textures/lightmap.png -o new", None),
    "lines": ("lines textures/lines.png --size 64 -o new/a.png", "textures/lines.png"),
    "lut paint": ("lut paint out/paint.png --impasto 8 -o new/a.png", "out/paint.png"),
    "lut shadow": ("lut shadow -o new/a.png", None),
    "lut skin": ("lut skin --ramp out/ramp.png --size 64 -o new/a.png", "out/ramp.png"),
    "lut specular": ("lut specular -o new/a.png", None),
    "normals": ("normals character.glb -o new/a.glb", "character.glb"),
    "outline": ("outline character.glb -o new/a.glb", "character.glb"),
    "preview": ("preview out/skin.png --ramp out/ramp.png --size 64 -o new/a.png", "out/ramp.png"),
    "ramp build": ("ramp build strip.json -o new/a.png", "out/ramp.png"),
    "ramp extract": ("ramp extract out/ramp.png -o new/a.json", "out/ramp.png"),
    "ramp relayout": ("ramp relayout out/ramp.png -o new/a.png", "out/ramp.png"),
    "ramp restore": ("ramp restore out/ramp.png -o new/a.png", "out/ramp.png"),
    "reference": ("reference schema -o new/a.json", None),
}


@pytest.fixture
def inputs(sample):
    shutil.copytree(sample, ".", dirs_exist_ok=True)
    write_image("noise.exr", np.tile(np.random.default_rng(1).random(4000, np.float32), (99, 1)))
    Path("strip.json").write_text('{"bands": [{"file": "out/ramp.png", "row": 0}]}')
    Path("steps.json").write_text('{"steps": [{"command": "lut skin", "output": "new/a.png"}]}')


def forced(name):
    return WRITERS[name][0].removesuffix(" --force") + " --force"


def spoil_outputs(toonbake, line):
    """Runs the command, and leaves old files where it wrote. Returns what it wrote."""
    toonbake(*line.split())
    written = contents("new")
    if line.startswith("init"):  # it replaces nothing
        shutil.rmtree("new/project")
    for path in contents("new"):
        path.write_bytes(b"old")
    return written


def test_every_command_that_writes_is_listed(toonbake):
    names = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", toonbake("--help").stdout, re.MULTILINE)
    writing = {name for name in names if re.search(
        "--output|--report", toonbake(*name.split(), "--help").stdout)}
    assert writing | {"build", "init"} == set(WRITERS)


@native
@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk(toonbake, inputs, name):
    line = forced(name)
    written = spoil_outputs(toonbake, line)
    before = contents()
    done = capped(toonbake, line, file_size=max(map(len, written.values())) - 1)
    assert done.returncode == 4 and re.search("new/.*cannot write", done.stderr), done.stderr
    assert contents("new") == {path: before[path] for path in before if path.parts[0] == "new"}
    assert not list(Path().rglob("*.tmp"))


@native
@pytest.mark.parametrize("name", WRITERS)
def test_a_read_only_folder(toonbake, inputs, name):
    line = forced(name)
    spoil_outputs(toonbake, line)
    before = contents("new")
    Path("new").chmod(0o555)

    def lose_privilege():
        """Root may write anywhere by one capability, which the program then starts without."""
        drop_capability, override_modes = 24, 1
        ctypes.CDLL(None).prctl(drop_capability, override_modes, 0, 0, 0)
    done = toonbake(*line.split(), status=4, preexec_fn=lose_privilege)
    assert re.search("new/.*cannot write", done.stderr)
    assert contents("new") == before


@pytest.mark.skipif(project.SANITIZED, reason="sanitizers need more address space than any cap")
@native
@pytest.mark.parametrize("name", WRITERS)
def test_running_out_of_memory(toonbake, inputs, name):
    """Raises the cap until the command works. Then it must give its usual bytes, or a report that
    says what it lacks."""
    line = forced(name)
    written = spoil_outputs(toonbake, line)
    before = contents("new")
    memory = 4 * MIB
    while capped(toonbake, "--help", memory - MIB // 4).returncode != 0:
        memory += MIB // 4  # the system's libraries cannot load, so the program never starts
    while (done := capped(toonbake, line, memory)).returncode != 0:
        assert done.returncode == 5 and "out of memory" in done.stderr, (memory, done.stderr)
        assert contents("new") == before
        memory += memory // 8
    if name != "check" or "No picture: out of memory" not in Path("new/a.html").read_text():
        assert contents("new") == written


@pytest.mark.skipif(project.SANITIZED, reason="sanitizers need more address space than any cap")
@native
@pytest.mark.parametrize("line", ["preview card.obj -o out.png", "outline card.obj -o out.glb"])
def test_a_texture_is_not_left_out_for_lack_of_memory(toonbake, line):
    Image.new("RGBA", (6000, 6000)).save("large.tga", compression="tga_rle")
    Path("card.mtl").write_text("newmtl card\nmap_Kd large.tga\n")
    Path("card.obj").write_text("mtllib card.mtl\nusemtl card\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n")
    done = capped(toonbake, line, 128 * MIB)
    assert done.returncode == 5 and "out of memory" in done.stderr, done.stderr


@pytest.mark.parametrize("name", [name for name in WRITERS if WRITERS[name][1]])
def test_an_output_that_is_an_input(toonbake, inputs, name):
    line, source = WRITERS[name]
    *words, output = line.split()
    alias = Path("alias").with_suffix(Path(output).suffix)
    os.link(source, alias)
    before = contents()
    for target in [alias, f"out/../{source}"] if source.endswith(alias.suffix) else [alias]:
        assert "input" in toonbake(*words, target, status=2).stderr
    assert contents() == before


def test_an_output_that_is_a_mask_in_the_folder(toonbake):
    paint_masks("masks")
    before = contents()
    toonbake("face", "bake", "masks", "-o", "masks/4.png", status=2)
    assert contents() == before


@pytest.mark.parametrize("name", [name for name in WRITERS if "-o new/a.png" in WRITERS[name][0]])
def test_an_output_over_the_limit(toonbake, inputs, name):
    line = re.sub(r" --size \d+| -o .*", "", WRITERS[name][0])
    flag = "--height" if name.startswith("ramp") else "--size"
    assert_refused(toonbake, f"{line} {flag} 16385 -o big.png", "16,?384")


def model_naming(kind, name):
    """A model in the folder "in" that names a file as its buffer, material library or texture."""
    Path("in").mkdir(exist_ok=True)
    path = Path("in/a." + kind.split()[0])
    faces = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n"
    if path.suffix == ".gltf":
        gltf = Gltf()
        texture = {"baseColorTexture": {"index": gltf.add_texture(name)}}
        gltf.add_mesh(gltf.primitive(
            material=gltf.add("materials", {"pbrMetallicRoughness": texture}), POSITION=TRIANGLE,
            NORMAL=TRIANGLE, TEXCOORD_0=TRIANGLE[:, :2]))
        gltf.save(path)
        gltf.json["buffers"] += [{"uri": name, "byteLength": 8}] * (kind == "gltf buffer")
        path.write_text(json.dumps(gltf.json))
    elif path.suffix == ".obj":
        Path("in/a.mtl").write_text(f"newmtl m\nmap_Kd {name}\n")
        path.write_text(f"mtllib {name if kind == 'obj library' else 'a.mtl'}\n{faces}")
    elif path.suffix == ".pmx":
        write_pmx(path, {"vertices": [pmx_vertex(p, uv=p[:2]) for p in TRIANGLE],
                         "corners": [0, 1, 2], "textures": [{"name": name}],
                         "materials": [pmx_material("m", 3, maps=[0, -1, 0, 1])]})
    else:
        names = [fbx_files.Node("RelativeFilename", name), fbx_files.Node("FileName", name)]
        fbx_files.write(path, [
            fbx_files.geometry(1, TRIANGLE, [[0, 1, 2]], [
                fbx_files.layer_element("UV", TRIANGLE[:, :2], [0, 1, 2])]),
            fbx_files.thing("Model", 2, "a", "Mesh"), fbx_files.thing("Material", 3, "m"),
            fbx_files.thing("Texture", 4, "t", children=names)],
            [(2, 0), (1, 2), (3, 2), (4, 3, "DiffuseColor")])
    return path


def bake_and_draw(toonbake, model):
    outputs = {".gltf": [".gltf", ".glb"], ".obj": [".glb"]}.get(model.suffix, [model.suffix])
    for line in [*(f"outline {model} -o out/a{suffix}" for suffix in outputs),
                 f"preview {model} --size 16 -o out/a.png"]:
        yield capped(toonbake, line)


NAMINGS = ["gltf buffer", "gltf texture", "obj library", "obj texture", "pmx texture",
           "fbx texture"]


@native
@pytest.mark.parametrize("kind", NAMINGS)
def test_a_model_opens_no_pipe(toonbake, kind):
    """Opening a pipe that has no writer would never return."""
    model = model_naming(kind, "pipe.png")
    os.mkfifo("in/pipe.png")
    for done in bake_and_draw(toonbake, model):
        assert done.returncode == (4 if kind == "gltf buffer" else 0), done.stderr


@pytest.mark.parametrize("kind", NAMINGS)
def test_a_model_opens_no_url(toonbake, kind):
    with socket.create_server(("127.0.0.1", 0)) as server:
        model = model_naming(kind, f"http://127.0.0.1:{server.getsockname()[1]}/a.png")
        for done in bake_and_draw(toonbake, model):
            assert done.returncode == (3 if kind == "gltf buffer" else 0), done.stderr
        assert not select.select([server], [], [], 0)[0]


@pytest.mark.parametrize("way", ["relative", "absolute", pytest.param("link", marks=native)])
@pytest.mark.parametrize("kind", NAMINGS)
def test_a_file_from_outside_the_folder_is_never_copied(toonbake, kind, way):
    secret = b"not for the output"
    picture = io.BytesIO()
    Image.new("RGB", (2, 2)).save(picture, "PNG")
    Path("outside.png").write_bytes(picture.getvalue() + b"\nnewmtl " + secret + b"\n# " + secret)
    model = model_naming(kind, {"relative": "../outside.png", "link": "link.png",
                                "absolute": str(Path("outside.png").resolve())}[way])
    Path("in/link.png").symlink_to("../outside.png")
    for done in bake_and_draw(toonbake, model):
        assert done.returncode == 0, done.stderr
    for data in contents("out").values():
        assert secret not in data and b"base64" not in data
