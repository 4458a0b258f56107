"""Make every picture of the manual from the product. It needs the `dev` extra and chromium."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
ZEROC = sys.executable, "-m", "zeroc"


def zeroc(command: str, output: Path) -> Path:
    subprocess.run(
        [*ZEROC, *command.split(), output],
        check=True,
        cwd=ROOT / "examples",
        stdout=subprocess.DEVNULL,
    )
    return output


def counted(folder: Path) -> Image.Image:
    marked = zeroc("count all plant.pdf#1 --concepts plant.toml --mark", folder / "marked.pdf")
    page = pypdfium2.PdfDocument(marked)[0]
    return page.render(1400 / page.get_width()).to_pil()


def grid(folder: Path) -> Image.Image:
    return Image.open(zeroc("detect F drawing.png --all --plot", folder / "grid.png"))


def domains(folder: Path) -> Image.Image:
    commands = (
        "detect F letters-3d.png --model 3d --plot",
        "detect clevr1 clevr.jpg --model objects --plot",
        "detect triangle kandinsky.png --all --model objects --plot",
    )
    plots = [Image.open(zeroc(one, folder / f"{at}.png")) for at, one in enumerate(commands)]
    plots = [one.resize((1000, one.height * 1000 // one.width)) for one in plots]
    column = Image.new("RGB", (1000, sum(one.height for one in plots)))
    for at, one in enumerate(plots):
        column.paste(one, (0, sum(before.height for before in plots[:at])))
    return column


def workbench(folder: Path) -> Image.Image:
    command = [*ZEROC, "serve", "--port", "0", "--work", folder / "work"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1400, "height": 860})
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            done = page.locator("#review[aria-busy=false] #summary")
            expect(done).to_contain_text("matches of valve", timeout=240_000)
            page.wait_for_load_state("networkidle")
            page.screenshot(path=folder / "workbench.png")
        finally:
            server.terminate()
    return Image.open(folder / "workbench.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for make in (counted, grid, domains, workbench):
            picture = make(Path(scratch)).convert("RGB")
            picture.quantize(dither=Image.Dither.NONE).save(IMAGES / f"{make.__name__}.png")
