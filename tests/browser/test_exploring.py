"""The filter, the zoom and the life of a key."""

import re
from pathlib import Path
from typing import Callable

from pytest import approx

from browser import ENTER, RIGHT, TAB, Browser

Report = Callable[[str], Path]


def period(browser: Browser) -> list[float]:
    return list(browser.call("() => ['from', 'to'].map(name => document.forms[0][name].valueAsNumber)"))


def column(browser: Browser, number: int) -> list[str]:
    return browser.texts(f"#rows td:nth-child({number})")


def test_the_keyboard_filters_by_key_client_node_and_time(browser: Browser, report: Report) -> None:
    browser.open(report("life"))
    browser.tab_to("Key")
    browser.press("sess")
    assert set(column(browser, 5)) == {"session", "session:other"}
    browser.press("ion")
    assert set(column(browser, 5)) == {"session"} and set(column(browser, 3)) == {"script", "(stream)"}
    browser.press(TAB + "s")
    assert column(browser, 6) == ["SET session alice PX 1000", "GET session", "GET session"]
    browser.press(TAB + "a")
    assert column(browser, 6) == ["SET session alice PX 1000"]
    browser.press(TAB + "1")
    assert browser.text("#count") == "Nothing matches."


def test_a_life_shows_the_deadline_the_hidden_stretch_and_the_deletion(browser: Browser, report: Report) -> None:
    browser.open(report("life"))
    browser.click("#rows .keys button")
    on_replica = browser.text("#life dl").split(" b ")[1]
    found = re.fullmatch(r"stored from (\S+) s to (\S+) s, with its deadline at \2 s "
                         r"hidden from \2 s to (\S+) s, then deleted", on_replica)
    assert found, on_replica
    stored, due, deleted = map(float, found.groups())
    assert (due - stored, deleted - due) == approx((1, 2), abs=0.11)
    hidden, axis = browser.boxes("#lanes .hidden")[-1], browser.boxes("#lanes .axis")[0]
    assert (hidden["left"] - axis["left"]) / axis["width"] == approx(due / period(browser)[1], abs=0.01)
    assert browser.boxes("#lanes .deletion")[-1]["left"] + 5 == approx(hidden["right"], abs=1)


def test_the_timeline_zooms_by_keys_buttons_and_dragging(browser: Browser, report: Report) -> None:
    browser.open(report("busy"))
    end = period(browser)[1]
    whole = browser.text("#count"), browser.text("#lanes .axis")
    browser.tab_to("Timeline")
    browser.press("++" + RIGHT)
    assert period(browser) == approx([end * 4 / 8, end * 6 / 8], abs=1e-5)
    assert browser.text("#count") != whole[0] and browser.text("#lanes .axis") != whole[1]
    assert float(column(browser, 1)[-1].split()[0]) <= end * 6 / 8
    browser.click("#zoom button:last-child")
    assert (browser.text("#count"), browser.text("#lanes .axis")) == whole
    browser.drag("#lanes .axis", 0.2, 0.3)
    assert period(browser) == approx([end * 0.2, end * 0.3], rel=0.02)
    browser.tab_to("Next")
    browser.press(ENTER)
    assert browser.text("#count").startswith("51 to 100 of ")


def test_a_million_operations_open_and_the_page_says_what_it_leaves_out(browser: Browser, report: Report) -> None:
    browser.open(report("million"))
    left_out, listed = (int(re.findall(r"[\d,]{7,}", browser.text(part))[0].replace(",", ""))
                        for part in ("#left-out", "#count"))
    assert left_out + listed == 1_000_000
    assert "left out of this page" in browser.text("#lanes")
    browser.call("() => document.forms[0].key.focus()")
    browser.press("4999")
    assert set(column(browser, 5)) == {"user:4999"}
