"""Draw examples/plant.pdf, a piping diagram of two pages, and say what is on it.

    python examples/plant.py examples/plant.pdf

It prints the true counts, and the commands that learn examples/plant.toml from one box each.
Points are complex numbers, x + iy in millimetres from the top left corner.
"""

import sys
from collections import Counter

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

WIDTH, HEIGHT, PIXELS_PER_MM = 297, 210, 300 / 25.4
INK = "#16222e"
SOUGHT = ("valve", "control-valve", "pump")


def arc(start, stop):
    return np.exp(-1j * np.radians(np.linspace(start, stop, 49)))


BOW = [-4 - 2.4j, 4 + 2.4j, 4 - 2.4j, -4 + 2.4j, -4 - 2.4j]
SYMBOLS = {
    "valve": [BOW],
    "control-valve": [BOW, [0, -5j], [*(3 * arc(0, 180) - 5j), 3 - 5j]],
    "pump": [6 * arc(0, 360), [-6j, 6, 6j]],
    "check-valve": [[-3 - 2.4j, 3, -3 + 2.4j, -3 - 2.4j], [3 - 2.4j, 3 + 2.4j]],
    "cooler": [6 * arc(0, 360), [-6, -3, -1.2 - 3j, 1.2 + 3j, 3, 6]],
    "strainer": [[-4, -4j, 4, 4j, -4], [-4j, 4j]],
    "reducer": [[-2.5 - 2.4j, 2.5 - 1.2j, 2.5 + 1.2j, -2.5 + 2.4j, -2.5 - 2.4j]],
}


class Sheet:
    def __init__(self, number, title):
        self.figure = Figure(figsize=(WIDTH / 25.4, HEIGHT / 25.4))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self.axes.set_axis_off()
        self.number, self.symbols = number, []
        self.line(8 + 8j, 289 + 8j, 289 + 202j, 8 + 202j, 8 + 8j, width=1.4)
        self.line(199 + 202j, 199 + 184j, 289 + 184j)
        self.line(199 + 194j, 289 + 194j, width=0.5)
        self.line(259 + 194j, 259 + 202j, width=0.5)
        self.text(244 + 189.3j, title, 11, weight="bold")
        self.text(229 + 198.2j, "EXAMPLE PLANT, NOT FOR CONSTRUCTION", 7)
        self.text(274 + 198.2j, f"SHEET {number} OF 2", 7)

    def line(self, *points, width=0.9, **style):
        self.axes.plot(np.real(points), np.imag(points), color=INK, lw=width, zorder=1, **style)

    def shape(self, points, fill="white"):
        closed = abs(points[0] - points[-1]) < 1e-6
        style = {"fill": closed, "closed": closed, "joinstyle": "round", "zorder": 2}
        self.axes.fill(np.real(points), np.imag(points), fc=fill, ec=INK, lw=0.9, **style)

    def text(self, at, words, size=7, **style):
        self.axes.text(
            at.real, at.imag, words, size=size, color=INK, ha="center", va="center", **style
        )

    def symbol(self, kind, at, turn=0, size=1.0, tag="", tag_at=6j):
        lines = [at + size * arc(turn, turn)[0] * np.array(line) for line in SYMBOLS[kind]]
        for line in lines:
            self.shape(line)
        self.text(at + tag_at, tag)
        points = np.concatenate(lines) * PIXELS_PER_MM
        box = points.imag.min(), points.real.min(), points.imag.max(), points.real.max()
        self.symbols.append((self.number, kind, tuple(round(side) for side in box)))

    def vessel(self, at, radius, half, name):
        head = radius * (arc(0, 180).real + 0.5j * arc(0, 180).imag) - half * 1j
        self.shape(at + np.array([*head, *-head, head[0]]), "#eef4f9")
        self.text(at, name, 9, weight="bold")

    def instrument(self, at, target, name):
        self.line(at, target, width=0.5, dashes=(5, 3))
        self.shape(at + 5 * arc(0, 360))
        self.text(at, name.replace(" ", "\n"), 6.5)

    def arrow(self, at, turn, words, words_at):
        self.shape(at + arc(turn, turn)[0] * np.array([0, -3.5 - 1.1j, -3.5 + 1.1j, 0]), INK)
        self.text(at + words_at, words)


def pumping():
    sheet = Sheet(1, "FEED AND PUMPING")
    line, put = sheet.line, sheet.symbol
    line(18 + 30j, 78 + 30j, 78 + 60j)
    line(78 + 110j, 78 + 140j, 112 + 140j)
    line(112 + 120j, 206 + 120j, 206 + 160j, 112 + 160j, 112 + 120j)
    line(206 + 140j, 240 + 140j, 240 + 52j, 280 + 52j)
    line(240 + 76j, 96 + 76j)
    line(206 + 76j, 192 + 52j, 148 + 52j, 134 + 76j)
    line(78 + 132j, 44 + 166j, 44 + 182j)
    line(60 + 66j, 38 + 66j, 38 + 104j, 60 + 104j)
    sheet.vessel(78 + 85j, 20, 24, "T-101\nFEED TANK")
    sheet.arrow(24 + 30j, 0, "RAW WATER", 3 - 5j)
    sheet.arrow(280 + 52j, 0, "TO SHEET 2", -6 - 5j)
    sheet.arrow(44 + 184j, 270, "DRAIN", 4j)
    put("valve", 44 + 30j, tag="V-101")
    put("control-valve", 63 + 30j, tag="LV-101")
    put("valve", 49 + 66j, size=0.7, tag="V-102", tag_at=-5j)
    put("valve", 49 + 104j, size=0.7, tag="V-103", tag_at=5j)
    put("valve", 61 + 149j, 45, tag="V-104", tag_at=9 + 3j)
    put("valve", 95 + 140j, size=1.4, tag="V-105", tag_at=7j)
    for row, train in ((120j, "A"), (160j, "B")):
        put("valve", 124 + row, tag=f"V-106{train}")
        put("strainer", 140 + row, tag=f"S-101{train}", tag_at=7j)
        put("pump", 159 + row, tag=f"P-101{train}", tag_at=9.5j)
        put("check-valve", 178 + row, tag=f"NR-101{train}")
        put("valve", 195 + row, tag=f"V-107{train}")
    put("reducer", 222 + 140j, tag="80×50")
    put("valve", 240 + 112j, 90, tag="V-108", tag_at=-9)
    put("control-valve", 170 + 76j, tag="PV-102")
    put("valve", 149 + 76j, tag="V-109")
    put("valve", 191 + 76j, tag="V-110")
    put("valve", 170 + 52j, size=0.85, tag="V-111", tag_at=-5j)
    put("check-valve", 114 + 76j, 180, tag="NR-102")
    put("valve", 256 + 52j, size=1.2, tag="V-112")
    sheet.instrument(25 + 85j, 38 + 85j, "LT 101")
    sheet.instrument(260 + 94j, 240 + 94j, "PT 102")
    sheet.instrument(260 + 128j, 240 + 128j, "FI 103")
    sheet.text(222 + 73j, "RECYCLE, DN 50")
    return sheet


def cooling():
    sheet = Sheet(2, "COOLING AND DOSING")
    line, put = sheet.line, sheet.symbol
    line(18 + 62j, 190 + 62j)
    line(52 + 62j, 52 + 32j, 140 + 32j, 140 + 62j)
    line(96 + 62j, 96 + 112j)
    line(214 + 100j, 214 + 150j, 280 + 150j)
    line(214 + 44j, 214 + 24j, 252 + 24j)
    line(230 + 86j, 246 + 86j, 276 + 103.32j)
    line(36 + 150j, 36 + 176j, 160 + 176j, 160 + 62j)
    line(214 + 128j, 184 + 128j, 184 + 164j)
    sheet.vessel(210 + 74j, 22, 24, "R-201\nMIXER")
    sheet.vessel(36 + 138j, 13, 11, "T-202\nDOSING")
    sheet.arrow(24 + 62j, 0, "FROM SHEET 1", 3 - 6j)
    sheet.arrow(96 + 96j, 90, "CHILLED WATER", 20j)
    sheet.arrow(254 + 24j, 0, "VENT", 6)
    sheet.arrow(276 + 103.32j, -30, "SAMPLE", 5j)
    sheet.arrow(282 + 150j, 0, "PRODUCT", -5 - 5j)
    sheet.arrow(184 + 166j, 270, "DRAIN", 4j)
    put("valve", 70 + 62j, size=1.2, tag="V-201")
    put("cooler", 96 + 62j, size=1.3, tag="E-201", tag_at=-11j)
    put("valve", 122 + 62j, size=1.2, tag="V-202")
    put("control-valve", 96 + 32j, size=1.2, tag="TV-201")
    put("control-valve", 96 + 84j, 90, tag="TV-202", tag_at=10)
    put("valve", 56 + 176j, size=0.8, tag="V-203")
    put("strainer", 76 + 176j, size=0.8, tag="S-201")
    put("pump", 100 + 176j, size=0.75, tag="P-202", tag_at=8j)
    put("check-valve", 124 + 176j, size=0.8, tag="NR-201")
    put("pump", 160 + 146j, 90, 0.75, tag="P-203", tag_at=-11)
    put("valve", 160 + 120j, 90, 0.8, tag="V-204", tag_at=-8)
    put("control-valve", 160 + 96j, 270, 0.8, tag="FV-203", tag_at=-9)
    put("reducer", 175 + 62j, 180, tag="50×80")
    put("valve", 234 + 24j, size=0.8, tag="V-205")
    put("valve", 260 + 94.08j, -30, tag="V-206", tag_at=5 - 6j)
    put("valve", 184 + 146j, 90, tag="V-207", tag_at=9)
    put("valve", 214 + 118j, 90, 1.4, tag="V-208", tag_at=10)
    put("pump", 234 + 150j, size=1.25, tag="P-201", tag_at=11j)
    put("check-valve", 256 + 150j, tag="NR-202")
    sheet.instrument(160 + 42j, 160 + 62j, "TT 201")
    sheet.instrument(252 + 60j, 232 + 60j, "AT 204")
    return sheet


def draw(path):
    """Write the PDF. Return each symbol's page, kind and box, in pixels at 300 dpi."""
    with rc_context({"pdf.fonttype": 42}), PdfPages(path, metadata={"CreationDate": None}) as pdf:
        sheets = pumping(), cooling()
        for sheet in sheets:
            pdf.savefig(sheet.figure)
    return [symbol for sheet in sheets for symbol in sheet.symbols]


if __name__ == "__main__":
    (path,) = sys.argv[1:]
    symbols = draw(path)
    for name in SOUGHT:
        pages = Counter(page for page, kind, _ in symbols if kind == name)
        page, _, box = next(symbol for symbol in symbols if symbol[1] == name)
        wider = ",".join(map(str, np.add(box, (-10, -10, 10, 10))))
        print(f"# {name}: {pages[1]} on page 1, {pages[2]} on page 2")
        print(f"zeroc learn {name} {path}#{page} --box {wider} --concepts examples/plant.toml")
