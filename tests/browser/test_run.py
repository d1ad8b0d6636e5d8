"""The report of one run: its outcome, its findings and its steps."""

from pathlib import Path
from typing import Callable

from browser import ENTER, Browser

Report = Callable[[str], Path]


def test_the_outcome_comes_first_with_its_reason_and_what_was_forbidden(browser: Browser, report: Report) -> None:
    browser.open(report("lock"))
    assert browser.text("main").startswith("Pass lock-fast-clock")
    browser.open(report("forbidden"))
    assert browser.text("main").startswith("Fail lock-fast-clock double-lock is forbidden, and it occurred: alice and")
    browser.open(report("life"))
    assert "Forbidden anomalies none" in browser.text("header")


def test_what_was_not_judged_is_named(browser: Browser, report: Report) -> None:
    browser.open(report("wrong"))
    assert "Not judged 1 of 51 operations: FROBNICATE (1)" in browser.text("header")


def test_the_bar_of_a_double_lock_starts_with_the_second_grant(browser: Browser, report: Report) -> None:
    browser.open(report("lock"))
    second_grant = browser.boxes("#double-lock-1 .call")[-1]
    overlap = browser.boxes("#double-lock-1 .found .bar")[0]
    assert second_grant["left"] - 1 <= overlap["left"] <= second_grant["right"] + 1 < overlap["right"]


def test_the_timeline_draws_every_finding_and_leads_to_those_described(browser: Browser, report: Report) -> None:
    browser.open(report("wrong"))
    assert browser.texts("#lanes .found .name") == ["not-linearizable ×25"]
    assert len({box["left"] for box in browser.boxes("#lanes .found .bar")}) == 25
    assert "24 more" in browser.text("#findings")
    browser.click("#lanes a[href='#not-linearizable-7']")
    browser.settle()
    assert "GET k" in browser.text("#not-linearizable-7 .proof")
    assert "The timeline shows all 25 findings" in browser.text("#findings")


def test_long_values_show_the_part_that_differs(browser: Browser, report: Report) -> None:
    browser.open(report("wrong"))
    shown = browser.text("#not-linearizable-1")
    assert "differ at byte 71" in shown and "xwrittenx" in shown and "xgarbledx" in shown


def test_a_finding_leads_to_all_that_happened_to_its_key(browser: Browser, report: Report) -> None:
    browser.open(report("lock"))
    assert "with its deadline at 4.0" in browser.text("#double-lock-1 dl.life")
    browser.tab_to("Show all that happened to this key")
    browser.press(ENTER)
    assert browser.text("#life h3") == "The life of key lock"
    assert any("(stream) b lock SET lock alice" in row for row in browser.texts("#rows tr"))
    assert abs(browser.boxes("#timeline")[0]["top"]) < 50


def test_steps_that_may_fail_are_marked(browser: Browser, report: Report) -> None:
    browser.open(report("life"))
    assert browser.texts("#steps .pill") == ["Failed, as it may", "May fail"]
    assert "No step failed but those that may." in browser.text("header")


def test_the_text_of_users_stays_text(browser: Browser, report: Report) -> None:
    browser.open(report("hostile"))
    browser.click("#rows button")
    assert browser.text("#life h3 code") == "</script><!--<img src=x onerror=document.title=1337>\\"
    assert browser.text(".about") == "<script>document.title = 1337</script>"
    assert browser.call("() => [document.title, document.images.length, document.scripts.length]") == [
        "Pass: hostile", 0, 2]
