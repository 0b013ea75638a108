"""Plots, as SVG text."""

import io
from collections.abc import Callable, Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_STYLE: dict = {"svg.fonttype": "none", "svg.hashsalt": "datasheet", "text.parse_math": False}
_STYLE |= {"axes.spines.top": False, "axes.spines.right": False, "grid.alpha": 0.3}

type Series = tuple[Sequence | np.ndarray, Sequence | np.ndarray]


def _svg(draw: Callable[[Axes], None], x_label: str, y_label: str) -> str:
    with matplotlib.rc_context(_STYLE):
        figure = Figure((7.5, 3.8), layout="constrained")
        axes = figure.subplots()
        draw(axes)
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.locator_params("x", integer=True)
        axes.grid()
        figure.legend(loc="outside right upper", frameon=False)
        text = io.StringIO()
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
        )
    return text.getvalue()[text.getvalue().index("<svg") :]


def curves(
    series: Mapping[str, Series],
    x_label: str,
    y_label: str = "Accuracy, %",
    dashed: Sequence[str] = (),
) -> str:
    def draw(axes: Axes) -> None:
        for name, (x, y) in series.items():
            style = "--" if name in dashed else ".-" if len(x) < 60 else "-"
            axes.plot(x, y, "o" if len(x) == 1 else style, label=name)

    return _svg(draw, x_label, y_label)


def spread(sizes: Sequence[int], accuracies: np.ndarray) -> str:
    """A column of balls for each size, whose areas are its histogram."""

    def draw(axes: Axes) -> None:
        edges = np.linspace(accuracies.min() - 0.01, 100.01, 41)
        for size, column in zip(sizes, accuracies.T, strict=True):
            shares = np.histogram(column, edges)[0] / len(column)
            middles = ((edges[1:] + edges[:-1]) / 2)[shares > 0]
            axes.scatter(
                [size] * len(middles), middles, 110 * shares[shares > 0], "C0", linewidths=0
            )
        mean, deviation = accuracies.mean(0), accuracies.std(0)
        top = np.minimum(100, mean + deviation)
        axes.fill_between(
            sizes, mean - deviation, top, color="grey", alpha=0.25, label="One deviation"
        )
        axes.plot(sizes, mean, "C1", label="Mean")

    return _svg(draw, "Objects", "Accuracy, %")
