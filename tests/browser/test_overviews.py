"""The pages above reports: indexes and comparisons."""

from pathlib import Path
from typing import Callable
from xml.etree import ElementTree

from browser import Browser

Report = Callable[[str], Path]


def test_an_index_says_what_failed_and_links_lead_down_and_back_up(browser: Browser, report: Report) -> None:
    browser.open(report("several"))
    assert browser.text("header") == "Fail 3 scenarios 2 of 3 runs passed."
    assert browser.texts("tbody tr")[0].startswith("lock-fast-clock Fail double-lock double-lock is forbidden")
    browser.follow("tbody tr:nth-child(2) a")
    browser.follow("#variants tbody tr:last-child a")
    assert browser.text("header").startswith("Pass sparse-expiry With sampling")
    browser.follow("nav a")
    browser.follow("nav a")
    assert browser.text("h1") == "Fail 3 scenarios"


def test_an_index_marks_where_servers_differ(browser: Browser, report: Report) -> None:
    browser.open(report("servers"))
    assert browser.texts("tbody th") == ["engine differs", "plain"]
    browser.follow("tbody td:last-child a")
    assert browser.text("h1") == "Fail engine" and "Redis" in browser.text("header")
    browser.follow("nav a")
    assert browser.text("h1") == "Fail 2 scenarios"


def test_a_search_leads_to_its_shrunk_failure_which_shows_the_key_on_each_node(browser: Browser,
                                                                               report: Report) -> None:
    browser.open(report("search"))
    heading = browser.text("h1")
    browser.follow("a[href*=shrunk]")
    assert heading.startswith("Fail") and browser.text("h1").startswith("Fail")
    assert browser.texts(".finding[open] .proof code") and len(browser.texts(".finding[open] .lane.life")) >= 2
    assert "(stream)" in browser.text("#rows") and browser.texts("#steps tbody tr")
    browser.follow("nav a")
    assert browser.text("h1") == heading


def test_junit_tells_servers_apart_and_keeps_line_feeds(report: Report) -> None:
    files = [ElementTree.parse(path) for path in report("servers").parent.rglob("junit.xml")]
    names = [(case.get("classname"), case.get("name")) for file in files for case in file.iter("testcase")]
    assert len(files) == 4 and len(set(names)) == len(names)
    [message] = [failure.attrib["message"] for file in files for failure in file.iter("failure")]
    assert "\n" in message and "\\x0a" not in message


def test_a_comparison_gives_what_decides_and_says_what_not_to_quote(browser: Browser, report: Report) -> None:
    browser.open(report("variants"))
    titles = browser.texts("#variants thead th")
    exact, sampling = (dict(zip(titles, browser.texts(f"#variants tbody tr:nth-child({row}) > *"))) for row in (1, 2))
    assert exact["Memory freed after"].endswith(" ms") and sampling["Memory freed after"].endswith(" ms")
    assert sampling["Memory freed after"] in browser.texts("#variants mark")
    assert exact["Dead keys, peak"].endswith("60,000") and sampling["Dead keys, peak"] == "60,000"
    assert {"Latency, p99", "Latency, worst"} <= set(titles)
    assert sampling["Latency, worst"] in browser.texts("#variants mark")
    assert "simulated costs" in browser.text("caption") and "--scale made the fills 0.02" in browser.text("caption")
    assert "Time 0 is when the keys began to fall due" in browser.text("#charts")
