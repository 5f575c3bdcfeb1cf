"""Every step of a real character's project: as a command, in `build`, and through tb_run, cold and
warm; how soon each stops at a cancel; and what its threads cost on a busy machine."""
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import large_meshes
import library
import project
import real_meshes

CANCEL_MOMENTS = (0.2, 0.5, 0.8)  # as shares of the job's time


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


def busy_ratio(words, runs=7):
    """The median time on every thread over that on one, in turns."""
    def once(*more):
        return best(lambda: subprocess.run([project.TOONBAKE, *words, *more], check=True,
                                           capture_output=True), 1)
    with one_core_taken():
        shared, alone = zip(*((once(), once("--threads", "1")) for _ in range(runs)))
    return sorted(shared)[runs // 2] / sorted(alone)[runs // 2]


def time_job(title, name, options, large=False):
    flags = [f"--{key}={json.dumps(value) if isinstance(value, bool) else value}"
             for key, value in options.items()]
    words = [*name.split(), *flags]
    Path("one.json").write_text(json.dumps({"steps": [{"command": name, **options}]}, default=str))
    runs = 1 if large else 3
    command = best(lambda: subprocess.run([project.TOONBAKE, *words], check=True,
                                          capture_output=True), runs + 1)
    build = best(lambda: subprocess.run([project.TOONBAKE, "build", "one.json", "--force"],
                                        check=True, capture_output=True), runs)
    cold = best(lambda: library.Context().run(name, **options), runs)
    context = library.Context(cache_size=2 << 30)
    warm = best(lambda: context.run(name, **options), runs + 1)
    times = [command, build, cold, warm, cancel_delay(name, options, cold)]
    busy = "" if large else f"{busy_ratio(words):.2f}"
    print(f"| {title} | {' | '.join(f'{1000 * each:,.0f}' for each in times)} | {busy} |",
          flush=True)


def heading(title):
    print(f"\n## {title}\n\n| Job | Command, ms | `build` | `tb_run` | Warm | Slowest cancel "
          "| Busy, over one thread |\n|---|--:|--:|--:|--:|--:|--:|", flush=True)


def model_jobs(model):
    yield "inspect", {"input": model}
    yield "outline", {"input": model, "output": "outline.glb", "store": "uv2"}
    yield "outline", {"input": model, "output": "width.glb", "width": "auto", "target": "univrm"}
    yield "normals", {"input": model, "output": "normals.glb"}
    yield "curvature", {"input": model, "output": "curvature.glb"}
    yield "face draw", {"input": model, "output": "drawn.png"}
    yield "preview", {"input": model, "output": "preview.png"}
    yield "check", {"input": "outline.glb"}


def run():
    subprocess.run([project.TOONBAKE, "init", "sample"], check=True, capture_output=True)
    real = project.corpus_files("**/seed-san.glb")
    model = shutil.copy(real[0], ".") if real else "sample/character.glb"
    masks = project.CORPUS / "masks" / "nine-1024" if project.CORPUS else "sample/masks"
    heading(f"Each interface, on {os.path.basename(model)}")
    for name, options in [("face bake", {"input": masks, "output": "face.png"}),
                          ("ramp build", {"input": "sample/ramp.json", "output": "ramp.png"}),
                          ("lut skin", {"output": "skin.png"}), *model_jobs(model)]:
        time_job(f"`{name}{' --width auto' * ('width' in options)}`", name, options)
    heading("The same model with 16 times the triangles, and large images")
    masks_at = {"input": masks, "output": "face8192.png", "size": 8192}
    real_meshes.subdivide(model, "large.glb", rounds=2)
    for name, options in [("face bake", {"input": masks, "output": "face.png", "size": 4096}),
                          ("lut skin", {"output": "skin.png", "size": 4096}),
                          *model_jobs("large.glb")]:
        time_job(f"`{name}{' --width auto' * ('width' in options)}`", name, options, large=True)
    time_job("`face bake`, 8192²", "face bake", masks_at, large=True)
    time_job("`check`, 8192²", "check", {"input": masks_at["output"]}, large=True)
    time_job("`outline`, FBX of a million triangles", "outline",
             {"input": large_meshes.write(Path("large.fbx"), 1e6), "output": "out.fbx"}, large=True)
