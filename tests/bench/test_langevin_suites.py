from zeroc.bench.ablations import ablations
from zeroc.bench.langevin import langevin
from zeroc.bench.suite import Options


def test_the_shipped_model_beats_the_paper_on_generated_pictures():
    rows = list(langevin(Options(quick=True)))
    assert len(rows) == 4
    assert all(row.value > row.paper for row in rows)


def test_relations_are_what_tells_the_concepts_apart():
    rows = ablations(Options(quick=True))
    accuracy = {r.method: r.value for r in rows if r.task == "HD-Concept classification"}
    assert accuracy["without relation terms (shipped packs)"] < 50
    assert accuracy["all terms (shipped packs)"] > 50
