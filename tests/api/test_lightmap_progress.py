"""A lightmap's bake tells a host how far it is, and stops when asked."""
from pathlib import Path

import library
from shadow_scenes import quad, write


def bake(context, **options):
    model = write("a.glb", floor=quad(), roof=quad((-0.5, 0.5), (-0.5, 0.5), 0.2))
    context.run("lightmap bake", input=model, output="layers", size=64, part="floor", **options)


def test_progress_runs_through_all_the_layers():
    fractions = []
    bake(library.Context(progress=lambda _, fraction: fractions.append(fraction), threads=1))
    assert fractions == sorted(fractions) and fractions[0] < 0.2 and fractions[-1] > 0.6


def test_a_cancel_while_tracing_writes_nothing():
    fractions = []
    bake(library.Context(progress=lambda _, fraction: fractions.append(fraction),
                         cancelled=lambda _: bool(fractions)), status=library.CANCELLED)
    assert not Path("layers").exists()
