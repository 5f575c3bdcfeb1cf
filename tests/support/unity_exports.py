"""An exported Unity folder, as PyYAML reads it."""
import re
from pathlib import Path

import yaml

SHADER = Path(__file__).parents[2] / "samples/shaders/unity"


def load(path):
    """The last document of a .meta or .mat file, without the tags that only Unity knows."""
    text = re.sub(r"^%.*\n", "", Path(path).read_text(encoding="utf-8-sig"), flags=re.M)
    *_, last = yaml.load_all(re.sub(r"^--- .*", "---", text, flags=re.M), yaml.BaseLoader)
    return last


def guids(folder):
    """By the asset's path in the folder."""
    return {str(meta.relative_to(folder))[:-5]: load(meta)["guid"]
            for meta in Path(folder).rglob("*.meta")}


def links(meta):
    """The guid that a model's .meta file gives each of its materials."""
    return {link["first"]["name"]: link["second"]["guid"]
            for link in load(meta)["ModelImporter"]["externalObjects"]}


class Material:
    def __init__(self, path):
        self.fields = load(path)["Material"]
        self.shader = self.fields["m_Shader"]["guid"]
        self.queue = int(self.fields["m_CustomRenderQueue"])

        def listed(key):
            return dict(item.popitem() for item in self.fields["m_SavedProperties"][key])
        self.textures = {name: slot["m_Texture"].get("guid")
                         for name, slot in listed("m_TexEnvs").items()}
        self.numbers = {name: float(text) for name, text in listed("m_Floats").items()}
        self.colors = {name: [float(value[k]) for k in "rgba"]
                       for name, value in listed("m_Colors").items()}


def shader_properties():
    """The type of each property of our shader."""
    text = (SHADER / "Toon.shader").read_text()
    return dict(re.findall(r'(_\w+) \("[^"]*", (\w+)', text))
