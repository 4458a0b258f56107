from zeroc.bench.ablations import ablations
from zeroc.bench.langevin import langevin, langevin_3d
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
    rows = ablations(Options(quick=True))
    accuracy = {r.method: r.value for r in rows if r.task == "HD-Concept classification"}
    assert accuracy["without relation terms (shipped packs)"] < 50
    assert accuracy["all terms (shipped packs)"] > 50
