"""Every kind of page is legible: on a desktop and a phone, in light and dark.

With LAPSE_SCREENSHOTS naming a folder, a picture of each is left there.
"""

import os
from pathlib import Path
from typing import Callable

from browser import DESKTOP, PHONE, Browser, launch

Report = Callable[[str], Path]

PAGES = ["forbidden", "life", "busy", "wrong", "variants", "servers", "search"]

# Each piece of text that is shown, with its element.
TEXTS = """
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), texts = [];
    for (let node; node = walker.nextNode();) {
        const range = new Range();
        range.selectNode(node);
        const box = range.getBoundingClientRect();
        if (node.data.trim() && box.width > 0 && node.parentElement.checkVisibility()) {
            texts.push({text: node.data, box, element: node.parentElement});
        }
    }
"""

CUT_OFF = "() => {" + TEXTS + """
    const holder = element => element.closest(".bar, td, th, .name, figure, main").getBoundingClientRect();
    const collides = (a, b) => a !== b && a.left < b.right - 1 && b.left < a.right - 1 &&
                               a.top < b.bottom - 4 && b.top < a.bottom - 4;
    const labels = texts.filter(({element}) => element.closest(".axis, .track, svg"));
    return [...texts.filter(({box, element}) => box.left < holder(element).left - 1 ||
                                                box.right > Math.min(holder(element).right, innerWidth) + 1),
            ...labels.filter(a => labels.some(b => collides(a.box, b.box)))].map(({text}) => text);
}"""

# Text with less contrast than WCAG's level AA asks for.
FAINT = "() => {" + TEXTS + """
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    const known = {}, luminance = colour => known[colour] ??= measure(colour);
    const measure = colour => {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(v => ((v / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = element => getComputedStyle(element).backgroundColor === "rgba(0, 0, 0, 0)"
        ? behind(element.parentElement) : getComputedStyle(element).backgroundColor;
    return texts.filter(({element}) => {
        const style = getComputedStyle(element);
        const ratio = luminance(element instanceof SVGElement ? style.fill : style.color) / luminance(behind(element));
        return Math.max(ratio, 1 / ratio) < 4.5;
    }).map(({text}) => text);
}"""


def check_pages(browser: Browser, report: Report, label: str, pages: list[str], widths: list[int]) -> None:
    for page in pages:
        for width in widths:
            browser.open(report(page), width)
            if browser.texts("#rows .keys button"):
                browser.click("#rows .keys button")
            if folder := os.environ.get("LAPSE_SCREENSHOTS"):
                browser.photograph(Path(folder) / f"{page}-{width}-{label}.png")
            assert browser.call("() => document.documentElement.scrollWidth <= innerWidth"), (page, width)
            assert browser.call(CUT_OFF) == [], (page, width)
            assert browser.call(FAINT) == [], (page, width)


def paper(browser: Browser) -> str:
    return str(browser.call("() => getComputedStyle(document.body).backgroundColor"))


def test_light(browser: Browser, browser_name: str, report: Report) -> None:
    check_pages(browser, report, f"{browser_name}-light", PAGES, [DESKTOP, PHONE])
    assert paper(browser) == "rgb(255, 255, 255)"


def test_dark(browser_name: str, report: Report) -> None:
    with launch(browser_name, is_dark=True) as browser:
        check_pages(browser, report, f"{browser_name}-dark", ["forbidden", "life", "variants"], [DESKTOP])
        assert paper(browser) == "rgb(20, 23, 28)"
