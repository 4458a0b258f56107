"""What only a scan leaves in doubt. What is drawn where is the oracle."""

import numpy as np
import pytest
from counted import counted, learned, scanned
from PIL import Image
from plotted import BODY, HUMPS, RING, Plot, row

from zeroc import load
from zeroc.concepts.figure import Figure
from zeroc.concepts.ink import DETAIL, WORD, Caption, Ink
from zeroc.ink.framing import boxed_in
from zeroc.ink.pattern import Pattern
from zeroc.ink.sheet import Sheet
from zeroc.ink.sighting import Survey
from zeroc.ink.wholes import may_be_part
from zeroc.words.shown import SHOWN, likeness_of

LEVER = [[-120j, -24j, -16 - 24j], [-14 - 30j, 24j, 120j]]
HANDLE = [[x, x + 5] for x in range(-4, 36, 9)] + [
    [52, *(52 + 14 * np.exp(1j * np.linspace(np.pi, 2.5 * np.pi, 20))), 52]
]


def test_a_thin_handle_that_is_level_with_the_label_stays_the_example_s(tmp_path):
    handled, bare = row(4, 200), row(4, 500) + row(4, 800)
    plot = Plot().draw(LEVER, *handled, *bare, size=0.5).draw(HANDLE, *handled, size=0.5, pen=0.4)
    for number, at in enumerate(handled + bare):
        plot.write(f"KM{number + 11}", at + 61, 17)
    assert counted(scanned(plot, tmp_path), handled[0] + 12.5, 28, 24) == len(handled)


@pytest.mark.parametrize(
    ("symbol", "rest", "size", "box"),
    [
        ([*RING, [50, 200]], [[-50, -300 - 150j, -300 + 150j, -50]], 0.175, (0, 14, 14)),
        (
            [*HUMPS, [-110, -60], [60, 110]],
            [[-60 + y, 60 + y] for y in (12j, 24j)],
            0.4,
            (-2.8j, 8.2, 29.8),
        ),
    ],
    ids=["on a tip", "beside bars"],
)
def test_a_symbol_that_stands_whole_in_a_larger_one_is_not_counted(
    tmp_path, symbol, rest, size, box
):
    alone, held = row(4, 250, 300), row(4, 500, 300)
    plot = Plot().border().draw(symbol, *alone, *held, size=size, pen=0.5)
    plot.draw(rest, *held, size=size, pen=0.5)
    assert counted(scanned(plot, tmp_path), alone[0] + box[0], *box[1:]) == len(alone)


def test_the_coils_of_a_transformer_are_a_variant_of_a_coil(tmp_path):
    alone, paired = row(4, 250, 300), row(3, 500, 300)
    plot = Plot().draw([*HUMPS, [-110, -60], [60, 110]], *alone, *paired, size=0.7, pen=0.5)
    facing = [list(np.conj(one) - 44j) for one in (*HUMPS, [-110, -60], [60, 110])]
    path, model = scanned(plot.draw(facing, *paired, size=0.7, pen=0.5), tmp_path), load("drawing")
    model.learn("coil", path, box=(234, 250, 256, 350))
    counts = model.count(["coil"], path)
    assert counts.totals["coil"] == len(alone)
    assert [one.differs for one in counts.variants] == ["part of a larger symbol"]
    half = model.learn("half", path, box=(484, 250, 506, 350))
    model = load("drawing").with_concepts(half.to_toml())
    assert model.count(["half"], path).totals["half"] == len(alone) + 2 * len(paired)


@pytest.mark.parametrize("size", [0.14, 0.2, 0.3])
@pytest.mark.parametrize(
    "gate",
    [
        [-50, -450 - 200j, -450 + 200j, -50],
        list(-300 + 250 * np.exp(1j * np.linspace(-1.5, 1.5, 30))),
    ],
    ids=["tip", "arc"],
)
def test_the_bubble_of_a_gate_is_no_ring_on_a_wire_s_end(tmp_path, gate, size):
    alone, held = row(4, 250, 300), row(2, 600, 300)
    plot = Plot().draw([*RING, [50, 400]], *alone, *held, size=size, pen=0.5)
    plot.draw([gate], held[0], size=size, pen=0.5)
    path = scanned(plot, tmp_path)
    assert counted(path, alone[0] + 25 * size, 50 * size + 5, 75 * size + 5) == len(alone) + 1


@pytest.mark.parametrize(
    "other",
    [
        [[-400, -50]],
        [[-400j, 400j]],
        [list(np.add(RING[0], y)) for y in (100j, 200j, -100j, -200j)],
    ],
    ids=["wire", "crossing", "neighbours"],
)
def test_other_ink_that_meets_a_ring_is_no_larger_symbol(tmp_path, other):
    ends, through = row(3, 250, 300), row(3, 600, 300)
    plot = Plot().draw([*RING, [50, 400]], *ends, *through, size=0.2, pen=0.5)
    path = scanned(plot.draw(other, *through, size=0.2, pen=0.5), tmp_path)
    model = load("drawing")
    model.learn("ring", path, box=(235, 285, 265, 325))
    variants = model.count(["ring"], path).variants
    parts = [m.box for one in variants if "larger symbol" in one.differs for _, m in one.places]
    assert not [box for box in parts if box[0] < through[0].imag < box[2]]


@pytest.mark.parametrize(
    "outline",
    [[0, *(60 * np.exp(1j * np.linspace(-np.pi / 2, 0, 20))), 0], [0, 60, 60 - 60j, -60j, 0]],
    ids=["quadrant", "square"],
)
def test_only_a_ring_is_taken_for_a_bubble(tmp_path, outline):
    plot = Plot().draw([outline, [-30j, -120 - 30j]], *row(4, 250, 300), pen=0.5)
    assert not may_be_part(learned(scanned(plot, tmp_path), (184, 285, 256, 366)))


def areas(*windows):
    masks = np.zeros((len(windows), 140, 140), bool)
    for mask, window in zip(masks, windows, strict=True):
        mask[window] = True
    return masks


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize(
    ("loose", "is_part"),
    [
        (np.s_[68:72, 55:115], True),
        (np.s_[68:72, 55:130], False),  # It leaves the box.
        (np.s_[68:72, 95:115], False),  # It does not hang on the symbol.
        (np.s_[21:24, 30:40], False),  # The box has no room to spare on that side.
    ],
)
def test_a_lopsided_box_holds_a_further_part(loose, is_part, turn):
    masks = np.rot90(areas(np.s_[25:115, 25:50], loose, np.s_[20:120, 20:120]), turn, (1, 2))
    known, loose, inside = masks.copy()
    assert np.array_equal(boxed_in(known, loose, inside), loose & is_part)


@pytest.mark.parametrize(
    ("word", "turn", "is_shown"),
    [("PN6", 0, True), ("PN6", 1, True), ("PN6", 2, True), ("PN1", 0, False), ("", 0, False)],
)
def test_a_word_is_known_by_its_ink_however_its_symbol_is_turned(tmp_path, word, turn, is_shown):
    plot = Plot(300, 600).draw([*RING, [50, 70]], 150 + 150j).write("PN6", 150 + 150j, 30)
    plot.draw([*RING, [50, 70]], 450 + 150j, turn=90 * turn).write(word, 450 + 150j, 30)
    gray = np.array(Image.open(scanned(plot, tmp_path)))
    darkness = 1 - gray[90:210, 90:226].astype(np.float32) / 255
    roles = np.full(darkness.shape, DETAIL, np.uint8)
    roles[40:80, 25:95] = WORD
    caption = Caption("PN6", (60, 62), (24, 62))
    ink = Ink(Ink.packed(darkness, roles), (0, 0, 120, 136), captions=(caption,))
    survey = Survey(Sheet(gray), Pattern(Figure({}, (120, 136), ink=ink))).search()
    copy = next(one for one in survey.sightings if one.centre.real > 300)
    assert (likeness_of(caption, copy) > SHOWN) == is_shown


@pytest.mark.parametrize("pitch", [19, 20])
def test_every_resistor_of_a_bank_is_counted_on_a_busy_sheet(tmp_path, pitch):
    alone = [at for y in (120, 200, 280) for at in row(12, y, 150, 110)]
    banked = [at for n in range(6) for at in row(3, 500 + pitch * n, 300)]
    plot = Plot().border().draw(BODY, *alone, *banked, size=0.3, pen=0.45)
    for number, at in enumerate(alone + banked):
        plot.write(f"R{number + 10}", at, 14)
    assert counted(scanned(plot, tmp_path), alone[0], 13, 26) == len(alone + banked)


@pytest.mark.parametrize(
    ("body", "count"),
    [(list(0.14 * np.array(RING[0])), 8), ([-7 - 20j, 7 - 20j, 7 + 20j, -7 + 20j, -7 - 20j], 4)],
    ids=["terminal", "fuse"],
)
def test_a_wire_through_a_ring_changes_nothing_and_one_through_a_frame_does(tmp_path, body, count):
    half, (plain, threaded) = max(np.imag(body)), (row(4, y, 300) for y in (250, 600))
    plot = Plot().border().draw([body], *plain, *threaded, pen=0.55)
    plot.draw([[-90j, -half * 1j], [half * 1j, 90j]], *plain, pen=0.55)
    plot.draw([[-90j, 90j]], *threaded, pen=0.55)
    assert counted(scanned(plot, tmp_path), plain[0], half + 18, 12) == count
