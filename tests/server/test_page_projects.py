"""Projects, tabs and a server that is stopped, in a real browser."""

import json
import re
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from plotted import BOWTIE, Plot, row
from workbench import VIEW, Bench

import zeroc

BOX = 255, 135, 345, 265


@pytest.fixture
def valves(tmp_path):
    return (
        Plot()
        .draw(BOWTIE, *row(5, 300))
        .save(tmp_path / "a.pdf", Plot().draw(BOWTIE, *row(2, 300)))
    )


@pytest.fixture
def job(bench, valves):
    bench.open(valves)
    bench.box("Box", BOX)
    bench.shows("7 matches of symbol1")
    return bench


def listed(bench, *presses):
    bench["#show-projects"].click()
    bench.press(*presses)


def test_a_second_job_leaves_the_first_alone(job, tmp_path):
    other = Plot().draw(BOWTIE, *row(3, 500)).save(tmp_path / "b.pdf")
    job.open(other, answer="Start a new project")
    job.shows("Nothing is sought yet")
    listed(job, "Rename b")
    job["#project-name"].fill("Pump house")
    job.type("Enter")
    job.press("Copy Mine", "Delete Mine", "Cancel", "Open Mine (2)")
    job.shows("7 matches of symbol1")
    job.open(other, answer="Add to this project")
    job.shows("10 matches of symbol1")
    listed(job, "Delete Mine (2)", "Delete it")
    expect(job["#project-list b"]).to_have_text(["Mine", "Pump house"])
    job.press("Open Mine")
    job.shows("7 matches of symbol1")


def test_a_colleague_python_and_the_command_get_the_counts_of_the_page(job, server, tmp_path):
    job.box("Leave out", (200, 1030, 400, 1170))
    job["#sheet > button"].first.click()
    job.press("Reject")
    job.shows("5 matches of symbol1")
    shown = json.loads(job.export("JSON").path().read_text())
    job["#show-projects"].click()
    job.export("Download Mine").save_as(file := tmp_path / "Mine.zeroc")
    job.press("Close")
    assert json.loads(json.dumps(zeroc.open_project(file).count().to_dict())) == shown
    command = [sys.executable, "-m", "zeroc", "project", "Mine", "--work", server[2], "--json"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert list(map(json.loads, lines)) == shown["pages"]
    job.page.set_input_files("#file", file)
    job.tells("opened as the project “Mine (2)”")
    job.shows("5 matches of symbol1")
    expect(job["#sheet .rejected"]).to_have_count(1)


def test_two_tabs_lose_nothing_of_each_other(bench):
    bench.example("Forks", "4 matches of fork")
    bench.is_kept()
    other = Bench(bench.page.context.new_page())
    other.page.add_init_script("addEventListener('focus', (e) => e.stopImmediatePropagation())")
    other.page.goto(bench.page.url)
    other.shows("4 matches of fork")
    bench.press("Draw")
    bench.drag((18, 9), (18, 12))
    bench.shows("5 matches of fork")
    bench.is_kept()
    other.control("Count fork").uncheck()
    other.press("Keep mine as a copy")
    other.tells("This tab goes on as “Forks (2)”")
    other.press("Undo")
    other.shows("4 matches of fork")
    bench.reload()
    bench.shows("5 matches of fork")


def serving(port, work):
    command = [sys.executable, "-m", "zeroc", "serve", "--port", str(port), "--work", work]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    return process, re.search(r"http://\S+:(\d+)", process.stdout.readline())


def test_a_server_that_is_stopped_in_a_lesson_and_a_search_loses_nothing(browser, valves, tmp_path):
    process, url = serving(0, tmp_path / "first")

    def restart(work):
        nonlocal process
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
        process, _ = serving(url[1], tmp_path / work)

    def stop_during(route, action, work):
        with bench.page.expect_request(f"**/page/{route}"):
            action()
        restart(work)

    try:
        with browser.new_context(base_url=url[0], **VIEW) as context:
            bench = Bench(context.new_page())
            empty = {"name": "Mine", "offering": False}
            context.request.post("/page/projects", data=empty)
            bench.page.goto("/")
            bench.shows("Nothing is sought yet")
            stop_during("advance", lambda: bench.page.set_input_files("#file", valves), "first")
            expect(bench["#board canvas"]).to_have_attribute("data-view", re.compile(","))
            stop_during("learn", lambda: bench.box("Box", BOX), "first")
            bench.shows("7 matches of symbol1")
            bench.is_kept()
            process.send_signal(signal.SIGINT)
            process.communicate()
            process, _ = serving(url[1], tmp_path / "second")
            theirs = context.request.post("/page/projects", data={"name": "Theirs"}).json()
            bench.control("Count symbol1").uncheck()
            bench.tells("stored anew as “Mine”")
            assert "symbols" not in context.request.get(f"/page/projects/{theirs}").json()
    finally:
        process.kill()
        process.communicate()
