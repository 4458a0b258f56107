"""Editing and saving concepts in a real browser, without losing any."""

import tomllib

import pytest
from playwright.sync_api import expect

PAIR = '[pair]\nparts = { a = "line", b = ["line", "magenta"] }\n'
TEE = '[Tee]\nparts = { top = "line", stem = "line" }\nrelations = ["top perp-mid stem"]\n'


@pytest.fixture
def forks(bench):
    bench.example("Forks", "4 matches of fork")
    return bench


def saved(bench, concept_file):
    bench.press("Save to mine.toml")
    expect(bench["#saving"]).to_contain_text("✓ Saved")
    return tomllib.loads(concept_file.read_text())


def test_pointer_edits_keep_comments_and_the_description(forks, concept_file):
    text = f'# Above.\n{PAIR.rstrip()}  # Beside.\ndescription = "Two # lines"\n# Below.\n'
    forks["#text"].fill(text)
    forks.shows("of pair")
    forks["[data-part=a]"].drag_to(forks["[data-part=b]"])
    forks.control("Relation").select_option("perp-mid")
    forks.shows("1 match of pair")
    forks["[data-part=a]"].click()
    forks.control("Name of the part").fill("stem")
    forks.press("+ Part")  # The click that ends the renaming counts too.
    forks.writes("part3")
    assert forks.table("pair")["relations"] == ["stem perp-mid b"]
    forks["[data-part=part3]"].click()
    forks.type("Delete")
    expect(forks["#graph .part"]).to_have_count(2)
    expect(forks["#graph :focus"]).to_have_count(1)
    assert saved(forks, concept_file)["pair"]["description"] == "Two # lines"
    assert all(f"# {word}." in concept_file.read_text() for word in ("Above", "Beside", "Below"))


def test_a_concept_that_is_typed_over_stays_and_is_saved_with_its_user(forks, concept_file):
    forks["#text"].fill(TEE)
    forks.shows("of Tee")
    forks["#text"].fill('[pink]\nparts = { it = ["tee", "magenta"] }\n')
    forks.shows("1 match of pink")
    forks["#text"].press("Control+Home")
    forks.type(*["ArrowRight"] * 5, *"ish")
    forks.shows("1 match of pinkish")
    assert set(saved(forks, concept_file)) == {"format", "Tee", "pinkish"}


def test_text_with_a_mistake_is_neither_lost_nor_saved(forks, concept_file):
    broken = '[fork]\nparts = { a = "line" }\nrelations = ["a cross b" "b cross a"]'
    forks["#text"].fill(broken)
    expect(forks["#text-error"]).to_contain_text("a comma or a closing ] is missing (at line 3")
    expect(forks["#lines .wrong"]).to_contain_text("relations")
    forks.press("+ Part")
    forks.tells("The text has a mistake")
    forks.press("Catalogue", "E")
    forks["#symbols"].get_by_text("fork").click()
    forks.reload()
    expect(forks["#text"]).to_have_value(broken)
    forks.press("Save to mine.toml")
    forks.tells("Nothing was saved")
    forks["#text"].fill('[fork]\nparts = { a = "lime" }')
    expect(forks["#text-error"]).to_contain_text("did you mean 'line'")
    forks.press("Save to mine.toml")
    forks.tells("“fork” would not work")
    assert not concept_file.exists()


def test_concepts_that_reach_into_a_part_follow_it_or_stop_the_save(bench, concept_file):
    user = '[two]\nparts = { a = "tee", b = "line" }\nrelations = ["a.stem parallel b"]\n'
    concept_file.write_text(TEE + user)
    bench.reload()
    bench.press("New grid", "Catalogue", "Tee")
    bench["[data-part=stem]"].click()
    bench.control("Name of the part").fill("leg")
    bench.type("Enter")
    bench.writes("leg")
    assert saved(bench, concept_file)["two"]["relations"] == ["a.leg parallel b"]
    bench["[data-part=leg]"].press("Delete")
    bench.press("Save to mine.toml")
    bench.tells("“two” would not work")


def test_every_definition_in_the_text_is_searched_and_undo_takes_single_steps(forks):
    before = forks.page.input_value("#text")
    forks["#text"].fill(f'{before}\n[bend]\nparts = {{ a = ["line", "yellow"] }}\n')
    forks.shows("3 matches of bend")
    expect(forks["#symbols"]).to_contain_text("fork 4")
    forks.press("Draw")
    forks.drag((20, 20))
    forks.press("Undo")
    forks.shows("3 matches of bend")
    forks["#text"].press("Control+z")
    expect(forks["#text"]).to_have_value(before)


def test_the_keyboard_works_the_graph_and_its_lists(forks):
    forks.tab_to("Part line1")
    forks.type("Tab", "Space")
    forks.tab_to("Concept 1 of the part")
    forks.keys.type("rect", delay=40)
    forks.writes('line2 = "rect"')
    forks.tab_to("Relation line3 perp-mid")
    forks.type("Enter", "Delete")
    expect(forks["#graph .relation"]).to_have_count(7)


def test_the_editor_covers_format_2(bench, concept_file):
    bench.example("Concepts as parts", "2 matches of boxed-F")
    bench["#text"].fill('[frame]\nparts = { box = "rect" }\n')
    bench.shows("of frame")
    everything = len(bench.boxes())
    bench.press("+ None")
    bench["[data-part=part2]"].click()
    bench.control("Concept 1 of the part").select_option("F")
    bench.press("+ Relation")
    bench.control("Relation").select_option("inside")
    bench.writes("part2 inside box")
    bench.shows(f"{everything - 2} match" if everything > 2 else "No match")
    bench.press("Back to the outer definition", "Remove None of 1", "+ Count")
    bench.press("Back to the outer definition")
    bench.control("Count 1: max").fill("30")
    bench.press("+ Any")
    bench.press("Back to the outer definition", "+ Unlike")
    bench.press("Back to the outer definition")
    bench.control("Threshold").fill("0.7")
    bench.writes("min_score = 0.7")
    frame = saved(bench, concept_file)["frame"]
    assert (len(frame["any"]), len(frame["unlike"])) == (2, 1)
    assert frame["any"][0]["count"] == [{"parts": {"part2": "object"}, "min": 1, "max": 30}]


def test_no_label_of_a_six_part_graph_covers_another(forks):
    parts = ", ".join(f'part{n} = "line"' for n in range(6))
    relations = [f"part{a} perp-edge part{b}" for a in range(6) for b in range(a) if a - b != 3]
    for some in (relations[::2], relations):
        forks["#text"].fill(f"[six]\nparts = {{ {parts} }}\nrelations = {some}")
        expect(forks["#graph .relation"]).to_have_count(len(some))
        boxes = [one.bounding_box() for one in forks["#graph button"].all()]
        for index, a in enumerate(boxes):
            for b in boxes[:index]:
                sides = ("x", "width"), ("y", "height")
                assert any(a[p] + a[s] < b[p] + 1 or b[p] + b[s] < a[p] + 1 for p, s in sides)


def test_saving_never_overwrites_an_edit_unasked(forks, concept_file):
    assert len(saved(forks, concept_file)["fork"]["parts"]) == 4
    forks.control("Whole objects only").check()
    forks.writes("whole")
    theirs = 'format = 1 # Edited.\n\n[fork]\nparts = { box = "rect" }\n'
    concept_file.write_text(theirs)
    forks.page.evaluate("dispatchEvent(new Event('focus'))")
    forks.press("Save to mine.toml")
    expect(forks["#question pre"]).to_contain_text('box = "rect"')
    assert concept_file.read_text() == theirs
    forks.press("Replace it with mine")
    expect(forks["#saving"]).to_contain_text("✓ Saved")
    assert "# Edited." in concept_file.read_text()
    assert tomllib.loads(concept_file.read_text())["fork"]["whole"]
    concept_file.write_text(theirs)
    forks.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(forks["#saving"]).to_contain_text("Not saved: fork")
    assert forks.table("fork")["whole"]  # The project keeps its own, until it is told otherwise.
    forks.press("Revert")
    forks.writes('box = "rect"')


def test_without_a_file_all_concepts_are_downloaded(forks):
    unnamed = {"file": None, "concepts": []}
    forks.page.route("**/api/concepts", lambda route: route.fulfill(json=unnamed))
    forks.press("New")
    forks.shows("of concept1")
    forks.reload()
    text = forks.export("Download concepts").path().read_text()
    assert set(tomllib.loads(text)) == {"format", "fork", "concept1"}


def test_work_outlives_a_stopped_server(forks):
    forks.page.route("**/page/**", lambda route: route.abort())
    forks.press("Draw")
    forks.drag((18, 9), (18, 12))
    forks.tells("Start zeroc serve again")
    forks.page.unroute_all()
    forks.shows("5 matches of fork")
    expect(forks["#notice"]).not_to_contain_text("server")
    expect(forks["body"]).to_have_attribute("data-kept", "true")
    forks.page.route("**/page/projects/*", lambda route: route.abort(), times=1)
    forks.press("Undo")
    forks.reload()
    forks.shows("4 matches of fork")


def test_a_name_is_no_identity(forks, concept_file):
    forks.drag((3, 10))
    forks.press("Reject", "Withdraw", "Accept")
    forks["#text"].press("Control+Home")
    forks.type(*["ArrowRight"] * 5, "s")
    forks.shows("4 matches of forks")
    forks.type("Backspace")
    expect(forks["#symbols li"]).to_have_text(["fork 4×"])
    expect(forks["#sheet .accepted"]).to_have_count(1)
    forks["#name"].fill("trident")
    forks.type("Control+s")
    forks.tells("Saved trident")
    forks.control("Whole objects only").check()
    assert saved(forks, concept_file)["trident"]["whole"]
    forks.press("Undo")
    assert list(saved(forks, concept_file)["trident"]) == ["parts", "relations"]
    forks.press("Catalogue", "Delete trident from the file", "Delete it")
    expect(forks.button("Delete trident from the file")).to_have_count(0)
    assert set(tomllib.loads(concept_file.read_text())) == {"format"}


def test_a_fault_is_named_by_its_line_whether_the_concept_is_counted_or_not(forks):
    forks["#text"].fill(f'# Mine.\n{TEE}\n[box]\nparts = {{ it = "box" }}\n')
    expect(forks["#text-error"]).to_contain_text("cyclic definition")
    expect(forks["#lines .wrong"]).to_contain_text('it = "box"')
    forks.control("Count box").uncheck()
    forks.shows("box is not counted")
    expect(forks["#text-error"]).to_contain_text("cyclic definition")


def test_a_count_can_be_made_at_most_none(forks):
    forks.press("+ Count", "Back to the outer definition", "+ Part")
    expect(forks["#graph .part"]).to_have_count(5)
    forks.control("Count 1: max").fill("0")
    forks.type("Enter")
    forks.writes("max = 0")
    table = forks.table("fork")
    assert table["count"][0]["parts"].keys().isdisjoint(table["parts"])
    assert "min" not in table["count"][0]
