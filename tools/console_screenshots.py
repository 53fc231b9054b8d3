"""The console's pictures for the docs, taken in Chromium at a phone's size, with a made-up class.

python -m tools.console_screenshots FOLDER [--all]
"""

import argparse
import contextlib
import io
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from appliance.classroom.progress import Progress
from appliance.station.home import Home
from appliance.station.status import read_status
from studies.made_up_class import made_up_names, practise

WIDTH, HEIGHT, GAP = 360, 720, 16
# Each picture is three screens side by side: a page, and how far down it.
PICTURES = {
    "console-class": [("/class", 0), ("/plan/week?name=Semana 3", 0), ("/plan", 0)],
    "console-results": [("/results", 0), ("/results", 660), ("/results", 1340)],
    "console-station": [("/station", 0), ("/station/camera", 0), ("/backups", 0)],
}
OTHER_PAGES = ("/results?pupil=Diego Cruz Peña", "/models", "/station/check")


@contextlib.contextmanager
def running(home: Home, *arguments: str) -> Iterator[IO[str]]:
    environment = os.environ | {"FINGERSPELL_HOME": str(home.folder)}
    command = [sys.executable, "-m", "appliance", *arguments]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout
        finally:
            process.terminate()


def screen(page: Page, address: str, down: int = 0, whole: bool = False) -> Image.Image:
    page.goto(address)
    if address.endswith("camera"):
        page.wait_for_selector(".live:visible")
    if address.endswith("/class"):
        page.locator("summary").first.click()
    page.evaluate("for (const name of document.querySelectorAll('header span')) name.lastChild.data = ''")
    page.evaluate(f"scrollTo(0, {down})")
    return Image.open(io.BytesIO(page.screenshot(full_page=whole))).convert("RGB")


def save_side_by_side(screens: list[Image.Image], path: Path, ground: str = "#8791a3") -> None:
    size = sum(each.width + GAP for each in screens) + GAP, max(each.height for each in screens) + 2 * GAP
    sheet, left = Image.new("RGB", size, ground), GAP
    for each in screens:
        sheet.paste(each, (left, GAP))
        left += each.width + GAP
    sheet.quantize(256, dither=Image.Dither.NONE).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--all", action="store_true", help="also every other page, whole")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        home = Home.at(Path(scratch))
        Progress(home.progress).add(made_up_names(16))
        practise(Progress(home.progress), 6, 12, random.Random(0))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, locale="es-MX")
        page.set_default_timeout(120_000)
        with (
            running(home, "console", "--port", "0") as output,
            running(home, "run", "--camera", "drawn:HOLA", "--display", "none"),
        ):
            page.goto(address := output.readline().split()[-1])
            site = address.partition("/?")[0]
            while not ((status := read_status(home)) and status.fps):
                time.sleep(0.2)
            for name, views in PICTURES.items():
                screens = [screen(page, site + path, down) for path, down in views]
                save_side_by_side(screens, args.folder / f"{name}.png")
            if args.all:
                screens = [screen(page, site + path, whole=True) for path in OTHER_PAGES]
                save_side_by_side(screens, args.folder / "console-others.png")
            page.set_viewport_size({"width": 760, "height": 100})
            page.emulate_media(media="print")
            save_side_by_side(
                [screen(page, f"{site}/results/print", whole=True)], args.folder / "report.png", "white"
            )


if __name__ == "__main__":
    main()
