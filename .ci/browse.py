"""Opens report pages in Chromium, prints what is wrong with each, and exits with 1 if anything is.

With STATEWISE_SCREENSHOTS set to a folder, it also saves a picture of each page in each view.
"""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

VIEWS = {"desktop": (1200, False), "dark": (1200, True), "phone": (375, False)}

# WCAG's level AA for text of ordinary size.
LEAST_CONTRAST = 4.5

UNFOLD = "document.querySelectorAll('details').forEach(fold => { fold.open = true; })"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"

# No report has these, so they can only have come from text that was not escaped.
INTRUDERS = """[...document.querySelectorAll('*')]
    .filter(node => node.matches('script, img, iframe, a, b, x-hostile, body style')
        || node.getAttributeNames().some(name => name.startsWith('on')))
    .map(node => node.localName)"""

# Each distinct pair of a text's colour and the colour behind it.
COLOURS = """() => {
    const pairs = new Set();
    for (const node of document.body.querySelectorAll('*')) {
        if (node.localName === 'title') continue;
        if (![...node.childNodes].some(child => child.data?.trim())) continue;
        const style = getComputedStyle(node);
        const shape = node.closest('g')?.querySelector('rect, ellipse, path[fill][stroke]');
        const layers = shape ? [getComputedStyle(shape).fill] : [];
        for (let outer = node; outer; outer = outer.parentElement) {
            layers.push(getComputedStyle(outer).backgroundColor);
        }
        const behind = layers.find(colour => colour.startsWith('rgb(')) ?? 'rgb(255, 255, 255)';
        pairs.add(`${node.localName === 'text' ? style.fill : style.color} on ${behind}`);
    }
    return [...pairs];
}"""


def luminance(colour: str) -> float:
    channels = [float(part) / 255 for part in colour.strip("rgba()").split(",")[:3]]
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(pair: str) -> float:
    darker, lighter = sorted(luminance(colour) for colour in pair.split(" on "))
    return (lighter + 0.05) / (darker + 0.05)


def inspect(browser: Browser, file: Path, view: str) -> list[str]:
    width, is_dark = VIEWS[view]
    page = browser.new_page(
        viewport={"width": width, "height": 800},
        color_scheme="dark" if is_dark else "light",
        offline=True,
    )
    requests: list[str] = []
    problems: list[str] = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: problems.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: problems.append(f"error: {error.message}"))
    page.goto(file.resolve().as_uri())
    if folder := os.environ.get("STATEWISE_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{file.stem}-{view}.png", full_page=True)
    page.evaluate(UNFOLD)
    problems += [f"request: {url}" for url in requests[1:]]
    problems += [f"element: {name}" for name in page.evaluate(INTRUDERS)]
    problems += [
        f"contrast: {it}" for it in page.evaluate(COLOURS) if contrast(it) < LEAST_CONTRAST
    ]
    if overflow := page.evaluate(OVERFLOW):
        problems.append(f"scrolls sideways: by {overflow} px")
    page.close()
    return [f"{file.name}, {view}: {problem}" for problem in problems]


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        files = [Path(name) for name in sys.argv[1:]]
        problems = [it for file in files for view in VIEWS for it in inspect(browser, file, view)]
        browser.close()
    print(*problems, sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
