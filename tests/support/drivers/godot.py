"""Godot 4, which imports through its editor as a user's project does."""
import re
import shutil
from pathlib import Path

import project
from drivers import held, process

RENDERERS = ("forward_plus", "mobile", "gl_compatibility")
SHADERS = project.ROOT / "samples" / "shaders"

# PNG is as lossless as the default WebP, and many times quicker to write.
SETTINGS = """config_version=5

[rendering]

textures/lossless_compression/force_png=true
"""


def _name_later_uv_sets(surface):
    """From the third on, Godot keeps UV sets two by two in CUSTOM0, CUSTOM1 and CUSTOM2."""
    for number in range(2, 8):
        custom, second = divmod(number - 2, 2)
        both = surface.get(f"custom{custom}")
        if both is not None and both.shape[1] > 2 * second:
            surface[f"uv{number}"] = both[:, 2 * second:2 * second + 2]


class Project:
    """Put assets in `folder`, call `import_assets`, and then `load`, `draw` or `ask`."""

    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.command = [process.program("GODOT"), "--path", self.folder, "--audio-driver", "Dummy"]
        shutil.copytree(process.HERE / "in_godot", self.folder / "driver")
        if not (self.folder / "project.godot").exists():
            (self.folder / "project.godot").write_text(SETTINGS)

    def add_sample_shaders(self):
        """In res://shaders, as the manual says."""
        shutil.copytree(SHADERS / "godot", self.folder / "shaders")
        shutil.copy(SHADERS / "toonbake.glsl", self.folder / "shaders" / "toonbake.gdshaderinc")

    def address(self, path):
        return "res://" + (self.folder / path).relative_to(self.folder).as_posix()

    def import_assets(self):
        """Godot exits with 0 when an import fails; loading the asset shows it. Returns the log."""
        return process.run([*self.command, "--headless", "--import"])

    def ask(self, script, request, renderer=None):
        """Runs a script that extends driver/errand.gd. With no renderer, nothing can be drawn."""
        if renderer:
            command = ["xvfb-run", "--auto-servernum", *self.command, "--resolution", "64x64",
                       "--rendering-method", renderer]
        else:
            command = [*self.command, "--headless"]
        answer, log = process.ask([*command, "--script", self.address(script), "--"], request)
        assert "SCRIPT ERROR" not in log and "SHADER ERROR" not in log, log[-4000:]
        assert not re.search("compilation (failed|terminated)", log), \
            re.findall(r".*(?:error: |ERROR: 0).*", log)[:10]
        assert renderer in (None, answer["renderer"]), f"Godot fell back from {renderer}\n{log}"
        return answer["results"]

    def load(self, paths):
        answers = self.ask("driver/describe.gd", list(map(self.address, paths)))
        models = [held.Model(answer, v_flipped=Path(path).suffix == ".fbx")
                  for path, answer in zip(paths, answers)]
        for surface in (each for model in models for mesh in model.meshes for each in mesh):
            _name_later_uv_sets(surface)
        return models

    def draw(self, script, shots, renderer):
        """For a script that answers each of `shots` with a picture."""
        return list(map(held.picture, self.ask(script, shots, renderer)))
