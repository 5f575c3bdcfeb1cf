"""From a real character to a Godot scene. No peer does this job."""
import shlex

import harness
import project


def run():
    harness.heading("Export")
    program = shlex.quote(str(project.TOONBAKE))
    for path in project.corpus_files("**/seed-san.glb", "**/Gene_light.pmx", "**/unitychan.fbx"):
        steps = ["rm -rf made", f"{program} init made --from {shlex.quote(str(path))}",
                 f"{program} build made", f"{program} export made --to godot -o made/godot"]
        harness.row(f"{path.name}: init, build, export",
                    harness.measure("sh", "-c", "&&".join(steps)))
        harness.row(f"{path.name}: init alone", harness.measure(
            "sh", "-c", f"rm -rf new && {program} init new --from {shlex.quote(str(path))}"))
        for target in "godot", "three":
            harness.row(f"{path.name}: export to {target} alone",
                        harness.toonbake("export", "made", "--to", target, "-o", f"made/{target}"))
