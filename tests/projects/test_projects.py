"""Projects without the page: verdicts, files and the work folder."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from drawing import F, beside
from plotted import BOWTIE, STEM, Plot, row
from released.record_counting import HERE as RELEASED

import zeroc
from zeroc import ZeroCError, limits
from zeroc.errors import ConflictError
from zeroc.projects import archive
from zeroc.projects.project import Project
from zeroc.projects.revisions import revised
from zeroc.projects.shelf import Shelf
from zeroc.projects.stored import Page, Stored, Verdict
from zeroc.projects.workshop import Workshop

CHAIRS = (zeroc.__path__[0] + "/server/static/examples/chairs.txt", "chairs.txt")
CHAIR = [[1, 0, 0, 0, 0]] * 3 + [[1] * 5] + [[1, 0, 0, 0, 1]] * 3


def pages_of(shelf, path, name, model="drawing", count=0):
    with shelf.receiving() as arrival, Path(path).open("rb") as file:
        shutil.copyfileobj(file, arrival.file)
    sources = [f"{name}#{number + 1}" for number in range(count)] or [name]
    return [Page(name=name, source=one, model=model, document=arrival.digest) for one in sources]


def stored_with(pages, definition):
    concepts, symbols = (
        [{"name": definition.name, "source": definition.to_toml()}],
        [{"name": definition.name}],
    )
    return Stored(name="job", pages=pages, concepts=concepts, symbols=symbols)


def verdict(page, concept, box, right, counted):
    place = {"concept": concept, "score": 1, "box": box, "counted": counted, "added": not counted}
    return Verdict(source=page.source, model=page.model, right=right, place=place)


def boxes(counts):
    return sorted((page.source, match.box) for page in counts.pages for match in page.matches)


@pytest.fixture
def chairs(tmp_path, grid_model):
    shelf = Shelf(tmp_path / "work")
    return shelf, stored_with(pages_of(shelf, *CHAIRS, "grid"), grid_model.learn("chair", CHAIR))


@pytest.mark.parametrize("seed", range(3))
def test_counts_follow_from_the_verdicts_that_stand(chairs, grid_model, seed):
    (shelf, stored), rng = chairs, np.random.default_rng(seed)
    (page,), project = stored.pages, Project(stored, Workshop(shelf))
    original = boxes(project.count())
    places = [match.box for match in grid_model.detect("object", CHAIRS[0], all=True)]
    standing, seen = {}, set()
    for _ in range(7):
        box = places[rng.integers(len(places))]
        if not standing.pop(box, None):
            counted = (page.source, box) in boxes(project.count())
            standing[box] = verdict(page, "chair", box, not counted, counted)
        project = project._with(verdicts=list(standing.values()))
        fresh = Stored.model_validate_json(project._stored.as_json())
        found = boxes(project.count())
        assert found == boxes(Project(fresh, Workshop(shelf)).count())
        assert all(((page.source, at) in found) == one.right for at, one in standing.items())
        seen.add(tuple(found))
    assert len(seen) > 2
    assert boxes(project._with(verdicts=[]).count()) == original


def test_no_match_goes_unseen_when_a_verdict_teaches(tmp_path, grid_model, caplog):
    np.savetxt(tmp_path / "a.txt", beside(np.array(CHAIR), F, F, F, gap=2), "%d")
    shelf = Shelf(tmp_path)
    (page,) = pages = pages_of(shelf, tmp_path / "a.txt", "a.txt", "grid")
    project = Project(stored_with(pages, grid_model.learn("chair", CHAIR)), Workshop(shelf))
    first, wrong, *others = (box for _, box in boxes(project.count()))
    accepted = verdict(page, "chair", first, True, True)
    (after,) = (
        project._with(verdicts=[accepted, verdict(page, "chair", wrong, False, True)]).count().pages
    )
    assert [match.box for match in after.matches] == [first]
    assert len(others) == 2 and set(others) <= {match.box for match in after.near_misses}
    assert "near misses of 2 other matches" in caplog.text


def test_a_verdict_leaves_slanting_neighbours_alone(tmp_path):
    long = [[-90 - 10j, 90 - 10j, 90 + 10j, -90 + 10j, -90 - 10j], [-60 - 10j, -40 + 10j]]
    places = [300 + 300j + 30 * n * (1 + 1j) for n in range(5)]
    path = Plot().draw(long, 900 + 700j).draw(long, *places, turn=45).save(tmp_path / "a.pdf")
    shelf, model = Shelf(tmp_path), zeroc.load("drawing")
    (page,) = pages = pages_of(shelf, path, "a.pdf", count=1)
    project = Project(
        stored_with(pages, model.learn("bar", path, box=(675, 795, 725, 1005))), Workshop(shelf)
    )
    before = boxes(project.count())
    after = boxes(project._with(verdicts=[verdict(page, "bar", before[2][1], False, True)]).count())
    assert len(before) == 6 and after == before[:2] + before[3:]


def test_a_revision_pairs_sheets_that_have_moved(tmp_path):
    first, second = Plot().draw(BOWTIE, *row(5, 300)), Plot().draw(BOWTIE, *row(3, 700, 350))
    cover = Plot().draw(STEM, *row(4, 120), size=3)
    shelf = Shelf(tmp_path)
    old = pages_of(shelf, first.save(tmp_path / "a.pdf", second), "a.pdf", count=2)
    first.draw(STEM, 500 + 300j)
    new = pages_of(shelf, cover.save(tmp_path / "b.pdf", second, first), "b.pdf", count=3)
    given = [verdict(old[0], "v", (270, at - 52, 330, at + 52), False, True) for at in (200, 500)]
    project, dropped = revised(
        Workshop(shelf), Stored(name="job", pages=old, verdicts=given), "a.pdf", new
    )
    assert [page.follows for page in project.pages] == [None, "earlier a.pdf#2", "earlier a.pdf#1"]
    assert [one.source for one in project.verdicts] == ["b.pdf#3", "earlier a.pdf#1"]
    assert (project.verdicts[0].place.box, dropped) == (given[0].place.box, 1)


def test_the_second_release_s_work_folder_gives_its_counts_in_python(tmp_path):
    work = shutil.copytree(RELEASED / "work", tmp_path / "work")
    for title, recorded in json.loads((RELEASED / "exported.json").read_text()).items():
        assert zeroc.open_project(title, work=work).count().totals == recorded["totals"]
    assert (work / "work-before-projects.json").read_bytes() == (
        RELEASED / "work/work.json"
    ).read_bytes()
    with pytest.raises(ZeroCError, match="no project 'My wrok'; did you mean 'My work'"):
        zeroc.open_project("My wrok", work=work)


def test_its_saved_and_spare_concepts_come_along(tmp_path):
    (file := tmp_path / "mine.toml").write_text('[post]\nparts = { it = "line" }\n')
    spare = {"name": "spare", "source": '[spare]\nparts = { a = "post" }\n', "seen": ""}
    desks = {"Forks": {"symbols": [{"name": "post", "on": True}]}}
    work = {"title": "Forks", "desks": desks, "concepts": [spare]}
    (tmp_path / "work.json").write_text(json.dumps({"revision": "a:1", "work": work}))
    shelf = Shelf(tmp_path, file)
    found = [(one.name, [c.name for c in one.concepts]) for one in map(shelf.read, shelf.keys())]
    assert found == [("Forks", ["post"]), ("My work", ["post", "spare"])]


def test_no_tab_writes_over_another_and_a_damaged_project_hides_no_other(chairs):
    shelf, stored = chairs
    key, other = shelf.add(stored), shelf.add(stored)
    shelf.keep(key, stored.model_copy(update={"revision": "a:1"}), "")
    with pytest.raises(ConflictError):
        shelf.keep(key, stored.model_copy(update={"revision": "b:1"}), "")
    (shelf.folder / f"projects/{key}.json").write_text("{")
    assert shelf.names() == {key: f"{key}.json", other: "job (2)"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda files: files.pop("project.json"), "not a whole project"),
        (lambda files: files.update({"project.json": b"[" * 100_000}), "damaged"),
        (lambda files: files.update({"project.json": b'{"format": 2}'}), "needs a newer ZeroC"),
        (
            lambda files: files.update({"project.json": b'{"name": "a", "pages": [3]}'}),
            "at pages.0",
        ),
        (lambda files: files.update({"padding": bytes(2**20)}), "past the limit"),
        (lambda files: files.update({list(files)[1]: b"1 1 1"}), "no longer has it"),
    ],
)
def test_a_bad_file_gets_one_line(chairs, tmp_path, monkeypatch, change, cause):
    monkeypatch.setattr(limits, "PROJECT_BYTES", 2**19)
    archive.pack(*chairs, packed := io.BytesIO())
    with zipfile.ZipFile(packed) as whole:
        files = {name: whole.read(name) for name in whole.namelist()}
    change(files)
    with zipfile.ZipFile(tmp_path / "a.zeroc", "w", zipfile.ZIP_DEFLATED) as changed:
        for name, content in files.items():
            changed.writestr(name, content)
    with pytest.raises(ZeroCError, match=cause):
        zeroc.open_project(tmp_path / "a.zeroc").count()
