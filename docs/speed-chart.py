#!/usr/bin/env python3
"""Draws speed.svg from the table of times in performance.md. It needs matplotlib."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).parent
# The rows that are drawn, by their first cell, with their titles in the chart.
RUNS = {"all files, optimised": "optimised", "all files, `-O0`": "-O0"}
COLOURS = {"glslc": "#9a9a9a", "tepui": "#1f6fc4"}


def seconds(page: str, run: str) -> list[float]:
    """The times of glslc and of tepui."""
    row = re.search(rf"^\| {re.escape(run)} \| ([\d.]+) s \| ([\d.]+) s \|", page, re.M)
    if not row:
        raise SystemExit(f"performance.md has no times for: {run}")
    return [float(time) for time in row.groups()]


def main() -> None:
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    # The same figures give the same bytes.
    plt.rcParams.update({"svg.hashsalt": "tepui", "svg.fonttype": "none"})
    figure, panels = plt.subplots(len(RUNS), sharex=True, figsize=(7, 2.4), layout="constrained")
    for panel, (run, title) in zip(panels, RUNS.items()):
        times = seconds(page, run)
        bars = panel.barh(list(COLOURS), times, color=list(COLOURS.values()))
        panel.bar_label(bars, [f"{time:g} s" for time in times], padding=4)
        panel.set_title(title, loc="left", fontsize=10, fontweight="bold")
        panel.invert_yaxis()
        panel.margins(x=0.1)
        panel.tick_params(length=0, labelbottom=False)
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    panels[-1].set_xlabel("CPU time for all the shaders, on one thread. Less is better.")
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
