"""The page that -XX:Record writes, in headless Chromium."""

import json
import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

MARKUP = '</script><!--<img src=x>"\\ \u00e9\U0001f600'


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def __getitem__(self, name):
        return self.browser.execute_script("return document.getElementById(arguments[0]).textContent", name)

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def press_with_shift(self, key):
        ActionChains(self.browser).key_down(Keys.SHIFT).send_keys(key).key_up(Keys.SHIFT).perform()

    def at_each_step(self, *names):
        """Steps through the whole run, and gives the texts of the named elements at each stop."""
        script = """
            const text = (id) => document.getElementById(id).textContent, seen = [];
            const scrub = Object.assign(document.getElementById("scrub"), {value: 0});
            scrub.dispatchEvent(new Event("input"));
            while (Number(scrub.value) < 1000) {
                document.getElementById("next").click();
                seen.push(arguments[0].map(text));
            }
            return seen;"""
        return self.browser.execute_script(script, names)


@pytest.fixture
def page_of(browser, rapidan, here, with_api):
    """Any error in the console, such as a refused request, fails the test."""

    def page_of(*arguments, **options):
        rapidan("-XX:Record=run.html", *arguments, env=with_api, **options)
        browser.get((here / "run.html").as_uri())
        return Page(browser)

    yield page_of
    assert browser.get_log("browser") == []


def test_keyboard_and_mouse_move_through_a_cycle(page_of):
    page = page_of("--run", "Dependency")
    assert (page["now-title"], page["now-source"]) == ("Evacuation", "gc/evacuate/evacuation.c")
    assert re.search(r"collection set [1-9]", page["region-legend"])
    page.press(Keys.RIGHT)
    assert page["now-title"] == "Updating references"
    page.press_with_shift(Keys.RIGHT)
    page.press(Keys.RIGHT)
    assert page["now-context"].startswith("Cycle 1 · the program is stopped")
    assert page["safepoint-name"].startswith("InitMark") and "deflating idle monitors" in page["safepoint"]
    page.press(" ")
    WebDriverWait(page.browser, 60).until(lambda _: page["now-title"] != "Pause Init Mark")
    page.press(" ")
    assert page["play"] == "Play"
    page.find("#steps button")[0].send_keys(Keys.ENTER)
    assert page["now-title"] == "Reset"
    page.press("r")
    lanes = page.find("#lanes .u-over")[0]
    ActionChains(page.browser).move_to_element_with_offset(lanes, -lanes.size["width"] // 2 + 3, 0).click().perform()
    assert page["now-context"] == "Before any cycle"
    ActionChains(page.browser).click_and_hold(lanes).move_by_offset(100, 0).release().perform()
    assert page.find("#show-run")[0].get_attribute("aria-pressed") == "false"


def test_loaders_and_code_change_from_step_to_step(page_of):
    steps = page_of("--run", "Dependency").at_each_step("now-title", "loaders", "nmethod-legend")
    first_unloaded = next(title for title, loaders, _ in steps if "unloaded" in loaders)
    assert first_unloaded in ("Unlink: loaders", "Unlink: weak class links")
    assert any("for Dependency$Library" in loaders for _, loaders, _ in steps)
    assert all("armed 0" not in code for title, _, code in steps if title == "Weak roots")
    assert all("armed 0" in code for title, _, code in steps if title == "Rendezvous")


def test_objects_are_followed_through_both_barriers(page_of):
    steps = page_of("--run", "WatchedObjects").at_each_step("object-event", "buffer", "objects")
    assert any("saves C" in event and buffer.endswith(": C") for event, buffer, _ in steps)
    assert any(event.startswith("The load barrier in thread main heals A.left") for event, _, _ in steps)
    assert max(objects.count("forwards") for _, _, objects in steps) >= 3
    assert "forwards" not in steps[-1][2] and "dead" in steps[-1][2]


def test_names_stay_text(page_of):
    page = page_of("Recorded", "names", "<b>")
    assert page["title"] == "Recorded names <b>"
    assert MARKUP in page["loaders"] and MARKUP in page["objects"]
    threads = [each["args"]["name"] for each in json.loads(page["trace"])["traceEvents"] if each["ph"] == "M"]
    assert MARKUP in threads
    assert page.find("img, #title b") == []


@pytest.mark.parametrize(
    "arguments, code, title",
    [(["Echo"], 0, "The program runs alone"), (["-Xmx12m", "Recorded", "memory"], 1, "Pause Full")],
)
def test_runs_with_no_cycle_or_no_memory_can_be_stepped_through(page_of, arguments, code, title):
    assert [title] in page_of(*arguments, code=code).at_each_step("now-title")


def test_a_long_run_is_bounded_and_says_what_it_thinned(page_of, here):
    page = page_of("-Xmx600m", "Recorded", "regions", 2000, 1000)
    assert (here / "run.html").stat().st_size < 33 << 20
    assert re.search(r"region maps \([\d,]+ of [\d,]+ events; one cycle in \d+", page["notices"])
    assert re.search(r"1,\d\d\d cycles", page["summary"])
    page.press("r")
    assert re.search(r"traced \(blue is live\) 1,[56]\d\d", page["region-legend"])
