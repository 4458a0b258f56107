"""What the second release offered and stored for counting.

The files in `counting/` were written by `python -m released.record_counting`, with the tests and
the source of commit 193d9af on the path. The work folder is what its server kept of a visit.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from penned import FLAG, SQUARE, TRIANGLE, Sheet, ring
from playwright.sync_api import expect, sync_playwright
from released import record
from workbench import VIEW, Bench, launch

import zeroc

HERE = record.HERE / "counting"
PLANT = Path(__file__).parents[2] / "examples" / "plant.pdf"
PLANT_SYMBOLS = ["valve", "control-valve", "pump"]


def draw_plan(path):
    """Two pages with flags, triangles and squares. It gives their boxes, by name."""
    first, second = Sheet(300, 600), Sheet(300, 600)
    poses = (80, 0), (240, 90), (500, 0)
    boxes = {"flag": [first.draw(FLAG, at + 80j, turn=turn) for at, turn in poses]}
    boxes["ring"] = [first.draw(ring(22), 240 + 220j)]
    boxes["peak"] = [first.draw(TRIANGLE, 80 + 220j, size=2)]
    boxes["slot"] = [first.draw([*SQUARE, [-10, 10]], 400 + 220j)]
    boxes["flag"] += [second.draw(FLAG, at + 150j) for at in (100, 250, 400, 540)]
    second.draw(TRIANGLE, 120 + 250j, size=2.4, turn=180)
    first.image.save(path, save_all=True, append_images=[second.image], resolution=300, quality=85)
    return boxes


def answers():
    """The counts of the stored concepts, as JSON."""
    model = zeroc.load("drawing", concepts=[HERE / "symbols.toml", HERE / "plant.toml"])
    plan = model.count(["flag", "peak", "slot"], HERE / "plan.pdf")
    return {"plan": plan.to_dict(), "plant": model.count(PLANT_SYMBOLS, PLANT).to_dict()}


def surface():
    """The first release's kind of list, and the names, fields and columns of counts."""
    counts = zeroc.load().count(["F"], record.PICTURE)
    (page,) = counts.pages
    shown = {"counts": counts, "page": page, "match": page.matches[0]}
    inner = {"page.read", "page.file", "match.of", "match.regions"}  # The manual has none of them.
    names = {f"{kind}.{name}" for kind, one in shown.items() for name in dir(one) if name[0] != "_"}
    names |= {f"{kind} JSON {key}" for kind, one in shown.items() for key in one.to_dict()}
    model = zeroc.load("drawing", concepts=HERE / "symbols.toml")
    found = model.detect("flag", f"{HERE / 'plan.pdf'}#1").to_dict()["matches"][0]
    names |= {f"detect JSON {key}" for key in found}
    names |= {f"part JSON {key}" for part in found["parts"].values() for key in part}
    with tempfile.TemporaryDirectory() as folder:
        counts.save_csv(path := Path(folder, "counts.csv"))
        columns = path.read_text().splitlines()[0].split(",")
    names |= {f"CSV column {at} {name}" for at, name in enumerate(columns)}
    return (names - inner) | record.surface()


def visit(bench, boxes):
    """Verdicts and areas on two desks. It gives what each exports."""
    bench.page.goto("/")
    expect(bench["main"]).not_to_have_attribute("inert", "")
    bench.open(HERE / "plan.pdf")
    bench.box("Box", boxes["flag"][0])
    bench.shows("7 matches")
    bench.box("Leave out", (0, 440, 150, 590))
    bench.shows("6 matches")
    bench.box("Add missed", boxes["ring"][0])
    bench.shows("7 matches")
    bench.press("plan.pdf#2")
    bench.box("Only here", (20, 20, 280, 470))
    bench.shows("6 matches")
    for point, verdict in (((150, 104), "Accept"), ((150, 254), "Reject")):
        bench.page.mouse.click(*bench.at(point))
        bench.press(verdict)
        bench.shows("match")
    if bench.button("Only this one").count():
        bench.press("Only this one")
    bench.shows("5 matches")
    exported = {"My work": json.loads(bench.export("JSON").path().read_text())}
    tours = json.loads(bench.page.request.get("/examples/index.json").text())
    title = next(tour["title"] for tour in tours if tour["file"] == "letters.txt")
    bench.example(title, "match")
    bench.press("Reject")
    bench.shows("match")
    exported[title] = json.loads(bench.export("JSON").path().read_text())
    bench.press("My work")
    bench.shows("5 matches")
    expect(bench["body"]).to_have_attribute("data-kept", "true")
    return exported


def record_work(boxes):
    command = [sys.executable, "-m", "zeroc", "serve", "--port", "0", "--work", HERE / "work"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            empty = {"revision": "a:1", "after": None, "work": {"title": "My work"}}
            httpx.put(f"{url}/page/work", json=empty, trust_env=False)
            with sync_playwright() as playwright, launch(playwright) as browser:
                return visit(Bench(browser.new_context(base_url=url, **VIEW).new_page()), boxes)
        finally:
            server.terminate()


def main():
    shutil.rmtree(HERE, ignore_errors=True)
    HERE.mkdir()
    shutil.copy(PLANT.with_suffix(".toml"), HERE)
    boxes, model = draw_plan(HERE / "plan.pdf"), zeroc.load("drawing")
    for name in ("flag", "peak", "slot"):
        learned = model.learn(name, f"{HERE / 'plan.pdf'}#1", box=boxes[name][0])
        learned.save(HERE / "symbols.toml")
    (HERE / "exported.json").write_text(json.dumps(record_work(boxes)) + "\n")
    counted = json.dumps(answers()).replace(f"{HERE}/", "").replace(f"{PLANT.parent}/", "")
    (HERE / "answers.json").write_text(counted + "\n")
    (HERE / "surface.txt").write_text("\n".join(sorted(surface())) + "\n")


if __name__ == "__main__":
    main()
