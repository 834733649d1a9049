"""Plots each movement mode's path, from `parapet simulate`: plot_modes.py PARAPET OUT.png"""
import json
import pathlib
import subprocess
import sys
import tempfile
from typing import NamedTuple

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

COLORS = {"walk": "#444444", "fall": "#f08c28", "slide": "#c8b400", "dash": "#e63c3c", "wall_run": "#286eff",
          "climb": "#e628d2", "grapple": "#00b4be", "cover": "#1eaa50",
          "ladder": "#96643c", "zipline": "#ff96c8", "hurdle": "#8cc828", "hang": "#8c5ae6"}
Box = tuple[list[float], list[float], str]
Step = dict[str, object]


class Scene(NamedTuple):
    title: str
    boxes: list[Box]
    start: list[float]
    steps: list[Step]
    plan: bool = False
    profile: str = "default"
    markers: str = ""


def go(seconds: float, *hold: str, move: tuple[float, float] = (0, 1), **look: float) -> Step:
    return {"seconds": seconds, "move": move, "hold": hold, **look}


def box(low: list[float], high: list[float], lines: str = "") -> Box:
    return low, high, lines


STILL = (0, 0)
HOOK = box([-0.15, 8, -6.15], [0.15, 8.3, -5.85], "tags = ['Grapple', 'NoCollision']")
SCENES = [
    Scene("Steps, jump, double jump, dash", [box([-2, 0, -5], [2, 0.35, -2]), box([-2, 0, -5], [2, 0.7, -3])], [0, 0, 0],
          [go(1), go(0.4, "jump"), go(0.05), go(0.35, "jump"), go(1.2, "dash")]),
    Scene("Slide under a beam, then climb", [box([-2, 1.15, -9], [2, 3, -6]), box([-2, 0, -18], [2, 2.6, -14])], [0, 0, 0],
          [go(0.6, "sprint"), go(0.8, "crouch"), go(0.35), go(1.3, "jump")]),
    Scene("Wall-run and wall jump", [box([0.5, 0, -17], [1, 4.5, -3])], [0, 0, 0],
          [go(0.5, "sprint"), go(0.9, "sprint", "jump"), go(0.05), go(1.2, "jump")]),
    Scene("Wall to wall, from above", [box([0.5, 0, -12], [1, 6, -3]), box([-3.5, 0, -24], [-3, 6, -11])], [0, 0, 0],
          [go(0.5, "sprint"), go(0.6, "sprint", "jump"), go(0.05), go(1.8, "jump")], plan=True),
    Scene("Swing, reel and let go", [HOOK, box([-2, 0, 0], [2, 4, 3])], [0, 4, 1.5],
          [go(0.35), go(0.35, "grapple", "reel", pitch=22), go(1.05, "grapple"), go(1.4)]),
    Scene("Zip, with the parkour profile", [HOOK], [0, 0, 10], [go(2.3, "grapple", move=STILL, pitch=10)], profile="parkour"),
    Scene("Bounce", [box([-2, 0, -9], [2, 6, -8])], [0, 0, 0], [go(0.7, "sprint"), go(1.2, "jump", "bounce", move=STILL)]),
    Scene("Cover: gap, corner and vault, from above", [box([-2, 0, -3], [-1, 2, 1]), box([-2.2, 0, -9], [-1, 1.2, -6])], [0.5, 0, 0],
          [go(0.4, "cover", move=STILL, yaw=90), go(1.3, move=(1, 0)), go(0.1, "corner", move=(1, 0)), go(1.6, move=(1, 0)),
           go(0.1, move=STILL), go(0.8, "corner", move=STILL), go(0.6, move=(1, 0), yaw=180), go(0.1, move=STILL),
           go(0.8, "corner", move=STILL), go(0.4, move=(1, 0), yaw=270), go(1.2, "jump", move=STILL)], plan=True),
    Scene("Ladder, zipline and jump pad", [box([-2, 0, -5], [2, 5, -2], "tags = ['Ladder']")], [0, 0, 0],
          [go(3), go(0.1, "jump"), go(2.9, move=STILL), go(0.8), go(2, move=STILL)],
          markers="marker = [{ kind = 'zipline', at = [0, 7.8, -3], to = [0, 2.8, -20] },"
                  "{ kind = 'jump-pad', at = [0, 0, -25], to = [0, 0, -35] }]\n"),
    Scene("Hurdle and hang, with the adventure profile", [box([-2, 0, -5.5], [2, 1.15, -5]), box([-2, 0, -15], [2, 3, -12])], [0, 0, 0],
          [go(1.25, "sprint"), go(0.8, "jump"), go(0.1), go(1, "jump", move=STILL)], profile="adventure"),
]


def draw(parapet: str, folder: pathlib.Path, scene: Scene, axes: Axes) -> None:
    level, script, up = folder / "scene.level.toml", folder / "script.json", 0 if scene.plan else 1
    text = scene.markers + "[[block]]\nsize = [200, 1, 200]\nat = [0, -1, 0]\n"
    for low, high, lines in scene.boxes:
        size = [b - a for a, b in zip(low, high)]
        text += f"[[block]]\nsize = {size}\nat = {[low[0] + size[0] / 2, low[1], low[2] + size[2] / 2]}\n{lines}\n"
        axes.add_patch(plt.Rectangle((-high[2], low[up]), size[2], size[up], color="#d4d6db", zorder=0))
    level.write_text(text)
    script.write_text(json.dumps({"start": scene.start, "steps": scene.steps}))
    output = subprocess.check_output([parapet, "simulate", level, "--script", script, "--profile", scene.profile])
    ticks = [json.loads(line) for line in output.splitlines()]
    axes.scatter([-tick["position"][2] for tick in ticks], [tick["position"][up] for tick in ticks], s=5,
                 c=[COLORS[tick["mode"]] for tick in ticks])
    axes.set_title(scene.title, fontsize=10)
    axes.set_aspect("equal", adjustable="datalim")


def main(parapet: str, out: str) -> None:
    figure, grid = plt.subplots(5, 2, figsize=(11, 11), layout="constrained")
    with tempfile.TemporaryDirectory() as folder:
        for scene, axes in zip(SCENES, grid.flat):
            draw(parapet, pathlib.Path(folder), scene, axes)
    handles = [plt.Line2D([], [], marker="o", linestyle="", color=color, label=mode) for mode, color in COLORS.items()]
    figure.get_layout_engine().set(rect=(0, 0.07, 1, 0.93))  # Leaves a strip for the legend.
    figure.legend(handles=handles, loc="lower center", ncols=6, frameon=False, title="The feet on each tick, in metres")
    figure.savefig(out, dpi=90)


main(*sys.argv[1:])
