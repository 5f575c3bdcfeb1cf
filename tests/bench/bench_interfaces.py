"""Every job on a real character: as a command, in `build`, through tb_run, cold and warm, and in
the studio; how soon each stops at a cancel; and what its threads cost on a busy machine."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import library
import project
import real_meshes
import studios

CANCEL_MOMENTS = (0.2, 0.5, 0.8)  # as shares of the job's time
WORTH_THREADS = 0.01  # seconds: a shorter command is mostly its start


def best(call, runs=3):
    def once():
        start = time.perf_counter()
        call()
        return time.perf_counter() - start
    return min(once() for _ in range(runs))


def longest_silence(name, options):
    """The longest time in which the job does not ask whether it is cancelled."""
    asks = [time.perf_counter()]
    context = library.Context(cancelled=lambda _: bool(asks.append(time.perf_counter())))
    context.run(name, **options)
    asks.append(time.perf_counter())
    return max(later - earlier for earlier, later in zip(asks, asks[1:]))


def cancel_delay(name, options, seconds):
    """Cancels at a few moments count the clearing up too, but may miss the worst one."""
    delays = [longest_silence(name, options)]
    for share in CANCEL_MOMENTS:
        due = time.perf_counter() + share * seconds
        context = library.Context(cancelled=lambda _: time.perf_counter() > due)
        context.run(name, status=None, **options)
        delays.append(time.perf_counter() - due)
    return max(delays)


@contextmanager
def one_core_taken():
    hog = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        yield
    finally:
        hog.kill()
        hog.wait()


def busy_ratio(words, runs=5):
    """The median time on every thread over that on one, in turns."""
    def once(*more):
        return best(lambda: subprocess.run([project.TOONBAKE, *words, *more], check=True,
                                           capture_output=True), 1)
    with one_core_taken():
        shared, alone = zip(*((once(), once("--threads", "1")) for _ in range(runs)))
    return sorted(shared)[runs // 2] / sorted(alone)[runs // 2]


def command_line(name, options):
    return [*name.split(), *(f"--{key}={value}" for key, value in options.items())]


def toonbake(*words):
    subprocess.run([project.TOONBAKE, *map(str, words)], check=True, capture_output=True)


def time_job(studio, name, remark, options, large):
    options = {key: str(value.resolve()) if isinstance(value, Path) else value
               for key, value in options.items()}
    words = command_line(name, options)
    Path("one.json").write_text(json.dumps({"steps": [{"command": name, **options}]}))
    runs = 1 if large else 3
    command = best(lambda: toonbake(*words), runs + 1)
    build = best(lambda: toonbake("build", "one.json", "--force"), runs)
    cold = best(lambda: library.Context().run(name, **options), runs)
    context = library.Context(cache_size=2 << 30)
    warm = best(lambda: context.run(name, **options), runs + 1)
    served = best(lambda: studio.run(name, **options), runs + 1)
    times = [command, build, cold, warm, served, cancel_delay(name, options, cold)]
    busy = "" if large or command < WORTH_THREADS else f"{busy_ratio(words):.2f}"
    print(f"| `{name}{remark}` | {' | '.join(f'{1000 * each:,.0f}' for each in times)} | {busy} |",
          flush=True)


def model_jobs(model):
    def job(name, output, remark="", **options):
        return name, remark, {"input": model, "output": Path("made", output), **options}
    yield "inspect", "", {"input": model}
    yield job("outline", "outline.glb", store="uv2")
    yield job("outline", "width.glb", " --width auto", width="auto", target="univrm")
    yield job("normals", "normals.glb")
    yield job("curvature", "curvature.glb")
    yield job("face draw", "drawn.png")
    yield job("face project", "projected.glb")
    yield job("face transfer", "carried.png", input=Path("made/drawn.png"), mesh=model,
              **{"from-mesh": model})
    yield job("lightmap bake", "lightmaps", map="lightmap")
    yield job("preview", "preview.png")
    yield "check", "", {"input": Path("made/outline.glb")}
    yield job("export", "godot", input=Path("toonbake.json"), to="godot")


def image_jobs(masks, side):
    def job(name, source, output, **options):
        return name, "", {**({"input": Path(source)} if source else {}),
                          "output": Path("made", output), **options}
    yield job("face bake", masks, "face.png", size=side)
    yield job("face refine", "made/face.png", "refined.png")
    yield job("face masks", "made/face.png", "masks")
    yield job("convert", "made/face.png", "face.exr")
    yield job("lines", "made/masks/05.png", "lines.png")
    yield job("lightmap pack", None, "packed.png", shadow=Path("made/masks/05.png"))
    yield job("lightmap unpack", "made/packed.png", "channels")
    yield "lightmap inspect", "", {"input": Path("made/packed.png")}
    yield job("ramp build", "sample/ramp.json", "ramp.png", width=side // 4)
    yield job("ramp relayout", "made/ramp.png", "ordered.png", layout="ordered")
    yield job("ramp restore", "made/ramp.png", "restored.png")
    yield job("ramp extract", "made/ramp.png", "ramp.json")
    for kind in "skin", "paint", "shadow", "specular":
        yield job(f"lut {kind}", None, f"{kind}.png", size=side // 2)


def time_project(title, source, large):
    """`source` is a model, beside its textures."""
    print(f"\n## {title}\n\n| Job | Command, ms | `build` | `tb_run` | Warm | Studio "
          "| Slowest cancel | Busy, over one thread |\n|---|--:|--:|--:|--:|--:|--:|--:|",
          flush=True)
    shutil.copytree(source.parent, "character", copy_function=shutil.copyfile)
    Path("character").chmod(0o755)
    model = Path("character", source.name)
    if large:
        model = real_meshes.subdivide(model, model.with_name("large.glb"), rounds=2)
    toonbake("init", "sample")
    masks = shutil.copytree(project.CORPUS / "masks" / "nine-1024" if project.CORPUS else
                            "sample/masks", "masks", copy_function=shutil.copyfile)
    Path(masks).chmod(0o755)
    toonbake("init", ".", "--from", model)
    toonbake("build")
    with studios.started(".") as studio:
        for name, remark, options in (*model_jobs(model),
                                      *image_jobs(masks, 4096 if large else 1024)):
            time_job(studio, name, remark, options, large)


def run():
    toonbake("init", "sample")
    source, = project.corpus_files("**/seed-san.glb") or [Path("sample/character.glb").resolve()]
    top = Path.cwd()
    for title, large in ((f"Each interface, on {source.name} and 1024² images", False),
                         ("With 16 times the triangles and the texels", True)):
        os.chdir(tempfile.mkdtemp(dir=top))
        time_project(title, source, large)
