"""The outline's ink in a preview: how much lies inside the face, and how much line is lost."""
from pictures import read_codes

FACE = ["--role", "face", "--role", "eyes", "--only"]
MARGIN = 15


def grown(mask, steps):
    """By a disc, as nearly as steps to four and to eight neighbours in turn make one."""
    for step in range(steps):
        wide = mask.copy()
        wide[:, 1:] |= mask[:, :-1]
        wide[:, :-1] |= mask[:, 1:]
        across = wide if step % 2 else mask
        mask = wide.copy()
        mask[1:] |= across[:-1]
        mask[:-1] |= across[1:]
    return mask


def drawn(run, model, view, words):
    """Where the body is, and where ink shows. `run` runs toonbake."""
    masks = []
    for name in ("uv", "outline"):
        run("preview", model, "-o", "ink.png", "--view", f"{view},0", "--size", 512,
            "--outline-width", 3, "--pass", name, *words)
        masks.append(read_codes("ink.png")[..., 3] > 127)
    return masks


def compare(run, before, after, view, words=FACE):
    """The pixels of ink inside the border, before and after, and the share of the border that had a
    line and has none."""
    (body, old), (_, new) = (drawn(run, model, view, words) for model in (before, after))
    inside = ~grown(~body, MARGIN)
    border = grown(body, 1) & ~body & old
    lost = border & ~grown(new, 1)
    return int((old & inside).sum()), int((new & inside).sum()), lost.sum() / max(border.sum(), 1)
