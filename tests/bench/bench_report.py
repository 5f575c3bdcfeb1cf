"""The report beside the check alone, and import settings beside a check of the same files."""
from pathlib import Path

import harness
from bench_build import make_cast, once
from project import TOONBAKE


def time_report(case, manifest):
    timing = harness.toonbake("check", manifest, "--report", "report.html")
    megabytes = Path("report.html").stat().st_size / 1e6
    checked = harness.toonbake("check", manifest)
    harness.row(f"{case}: a report of {megabytes:.1f} MB", timing, "`check` alone", checked)
    return checked


def run():
    harness.heading("check --report and import-settings")
    once(TOONBAKE, "init", "sample")
    once(TOONBAKE, "init", "demo")
    once(TOONBAKE, "build", "demo")
    time_report("The sample project", "demo/toonbake.json")
    cast = make_cast(50)
    once(TOONBAKE, "build", cast)
    checked = time_report("50 characters", f"{cast}/toonbake.json")
    assets = sorted(Path(cast).glob("out/*/*"))
    harness.row(f"`import-settings`, {len(assets)} files",
                harness.toonbake("import-settings", *assets, "--engine", "unity"),
                "`check` alone", checked)
