from itertools import islice

from zeroc.bench.ablations import ablations
from zeroc.bench.langevin import langevin, langevin_3d, langevin_scaling, printed
from zeroc.bench.suite import Options


def test_the_shipped_models_beat_the_paper_on_generated_pictures():
    rows = list(langevin(Options(quick=True)))
    taught = [row for row in rows if row.method == "ZeroC langevin"]
    assert len(taught) == 6
    for row in taught:
        assert row.value < row.paper if "distance" in row.task else row.value > row.paper
    alone = {row.task: row.value for row in rows if row.method.endswith("Eq. 4 alone")}
    assert alone["HD-Letter classification"] > 50
    assert alone["HD-Letter detection"] > 50


def test_the_sampler_finds_letters_in_rgb_renders():
    found = [row for row in langevin_3d(Options(quick=True)) if row.metric == "IoU"]
    assert len(found) == 2
    assert all(row.value > 70 for row in found)


def test_relations_are_what_tells_the_concepts_apart():
    rows = list(ablations(Options(quick=True)))
    assert all(r.high - r.low > 40 for r in rows if r.metric == "accuracy %")  # Of three cases.
    accuracy = {r.method: r.value for r in rows if r.task == "HD-Concept classification"}
    assert accuracy["without relation terms (shipped packs)"] < 50
    assert accuracy["all terms (shipped packs)"] > 50


def test_the_printed_noise_drowns_the_gradient():
    iou = {
        r.method: r.value for r in printed(Options(quick=True)) if r.task == "HD-Letter detection"
    }
    assert iou["Printed, with noise √λ"] < 30 < iou["ZeroC langevin"]


def test_the_sampler_finds_a_lone_letter_at_any_size():
    rows = islice(langevin_scaling(Options(quick=True)), 9)
    assert [row.value for row in rows if row.task.startswith("An F")] == [100] * 3
