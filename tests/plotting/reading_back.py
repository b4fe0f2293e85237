"""Read a drawn figure as a person would: by the numbers along its axes."""

import re
import zlib
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np

from leastwise.analysis.inputs import decode
from leastwise.analysis.run import analyse
from leastwise.models.catalogue import CALCULATORS
from leastwise.plotting.drawing.styles import FRAME, MUTED
from leastwise.plotting.plots import plot_named
from leastwise.reading import Limits

NUMBER = r"-?[\d.]+"


def result_of(calculator, **fields):
    return analyse(decode(CALCULATORS[calculator], fields, Limits()), Limits())


def example_of(calculator, **fields):
    return result_of(calculator, **{**CALCULATORS[calculator].example, **fields})


def figure_of(result, name=""):
    return Figure(plot_named(result, name).file("svg"))


@dataclass
class Shape:
    """One path. Its pieces are in points from the top left."""

    colour: str
    is_filled: bool
    has_round_ends: bool
    is_dashed: bool
    pieces: list


@dataclass
class Label:
    text: str
    x: float
    y: float
    anchor: str
    colour: str


def svg_shapes(root):
    for path in root.iterfind("{*}path[@d]"):
        style = dict(part.split(": ") for part in path.get("style").split("; "))
        pieces = [np.array(re.findall(NUMBER, piece), float) for piece in path.get("d").split("M")]
        is_filled = style.get("fill") != "none"
        yield Shape(
            style.get("stroke") or style["fill"],
            is_filled,
            style.get("stroke-linecap") == "round",
            "stroke-dasharray" in style,
            [piece.reshape(-1, 2) for piece in pieces if piece.size],
        )


def pdf_shapes(pdf):
    height = float(re.search(rb"/MediaBox \[ 0 0 \S+ (\S+) \]", pdf)[1])
    content = zlib.decompressobj().decompress(pdf.split(b"stream\n", 1)[1]).decode("latin-1")
    stack, pieces, state, saved = [], [], {"J": ["0"], "d": ["[", "]", "0"]}, []
    for token in re.sub(r"BT\n.*?ET\n", "", content, flags=re.S).split():
        if not token.isalpha():
            stack.append(token)
            continue
        if token in ("m", "l"):
            pieces += [[]] if token == "m" else []
            pieces[-1].append((float(stack[-2]), height - float(stack[-1])))
        elif token in ("S", "f", "B") and pieces:
            channels = state["rg" if token == "f" else "RG"]
            colour = "#" + "".join(f"{round(255 * float(each)):02x}" for each in channels)
            ends, dashes = state["J"] == ["1"], len(state["d"]) > 3
            yield Shape(colour, token != "S", ends, dashes, [*map(np.array, pieces)])
            pieces = []
        elif token == "q":
            saved.append(dict(state))
        elif token == "Q":
            state = saved.pop()
        elif token in ("g", "G"):
            state["rg" if token == "g" else "RG"] = stack * 3
        else:
            state[token] = stack
        stack = []


class Figure:
    def __init__(self, svg):
        root = ElementTree.fromstring(svg)
        self.width, self.height = map(float, root.get("viewBox").split()[2:])
        self.shapes = [*svg_shapes(root)]
        lettering = root.find("{*}g[@font-family]")
        zoom = float(re.search(NUMBER, lettering.get("transform"))[0])
        self.labels = []
        for group in lettering.iterfind(".//{*}text/.."):
            x, y = (zoom * float(each) for each in re.findall(NUMBER, group.get("transform"))[:2])
            (text,) = group
            words = "".join(text.itertext())
            self.labels.append(Label(words, x, y, text.get("text-anchor"), text.get("fill")))
        self.texts = [label.text for label in self.labels]
        frames = [each.pieces[0] for each in self.shapes if each.colour == FRAME]
        self.panels = [Panel(self, frame) for frame in frames if len(frame) == 5]


class Panel:
    def __init__(self, figure, frame):
        self.figure, self.low, self.high = figure, frame.min(axis=0), frame.max(axis=0)

    def scale(self, index, is_log=False):
        """From a place to a value, or to its logarithm."""
        ticks = [
            ((label.x, label.y)[index], float(label.text.replace("−", "-")))
            for label in self.figure.labels
            if (label.colour, label.anchor) == (MUTED, ("middle", "end")[index])
            and self.low[index] - 0.1 <= (label.x, label.y)[index] <= self.high[index] + 0.1
        ]
        places, values = np.array(ticks).T
        return np.polyfit(places, np.log10(values) if is_log else values, 1)

    def values(self, places, log_x=False):
        x, y = (np.polyval(self.scale(i, log_x and i == 0), places[:, i]) for i in (0, 1))
        return np.array([10**x if log_x else x, y])

    def places(self, x, y):
        scales = self.scale(0), self.scale(1)
        return np.array(
            [(at - start) / slope for at, (slope, start) in zip((x, y), scales, strict=True)]
        )

    def pieces(self, colour, **qualities):
        """Those in the panel, and not in the key."""
        return [
            piece
            for shape in self.figure.shapes
            if shape.colour == colour and qualities.items() <= vars(shape).items()
            for piece in shape.pieces
            if self.low[1] <= self._middle(piece) <= self.high[1]
            and piece[:, 0].max() >= self.low[0]
            and piece[:, 0].min() <= self.high[0]
        ]

    def _middle(self, piece):
        """Of the part that is on the sheet."""
        heights = piece[(piece[:, 1] >= 0) & (piece[:, 1] <= self.figure.height), 1]
        return np.median(heights) if heights.size else -1

    def lines(self, colour, log_x=False, **qualities):
        pieces = self.pieces(colour, is_filled=False, has_round_ends=False, **qualities)
        return [self.values(piece, log_x) for piece in pieces]

    def areas(self, colour):
        return [self.values(piece) for piece in self.pieces(colour, is_filled=True)]

    def dots(self, colour):
        pieces = self.pieces(colour, has_round_ends=True)
        return self.values(np.reshape([piece.mean(axis=0) for piece in pieces], (-1, 2)))

    def markers(self, colour):
        """The centres of those that are polygons."""
        pieces = [
            piece for piece in self.pieces(colour, is_filled=True) if np.ptp(piece[:, 0]) < 20
        ]
        return self.values(np.reshape([piece[:-1].mean(axis=0) for piece in pieces], (-1, 2)))

    @property
    def limits(self):
        return np.sort(self.values(np.array([self.low, self.high])))
