"""The page that -XX:Record writes, in headless Chromium."""

import json
import re
import statistics
import subprocess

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

    def go_to(self, time):
        self.browser.execute_async_script(
            "addEventListener('hashchange', () => arguments[1]()); location.hash = `t=${arguments[0]}`", time
        )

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
    assert page["now-title"] == "Update Refs"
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
    assert first_unloaded in ("Unlink: System Dictionary", "Unlink: Weak Class Links")
    assert any("for Dependency$Library" in loaders for _, loaders, _ in steps)
    assert all("armed 0" not in code for title, _, code in steps if title == "Weak Roots")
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
    [(["Echo"], 0, "The program runs alone"), (["-Xmx12m", "Recorded", "memory"], 1, "Pause Full GC")],
)
def test_runs_with_no_cycle_or_no_memory_can_be_stepped_through(page_of, arguments, code, title):
    assert [title] in page_of(*arguments, code=code).at_each_step("now-title")


def test_a_long_run_is_bounded_and_says_what_it_thinned(page_of, here):
    page = page_of("-Xmx600m", "Recorded", "regions", 2000, 1000)
    assert (here / "run.html").stat().st_size < 33 << 20
    assert re.search(r"region maps \([\d,]+ of [\d,]+ events; one cycle in \d+", page["notices"])
    assert re.search(r"1,\d\d\d cycles", page["summary"])
    page.find("#scrub")[0].send_keys(Keys.END)  # The page may open on a cycle that came before the heap was full.
    assert re.search(r"traced \(blue is live\) 1,[56]\d\d", page["region-legend"])


def test_the_barriers_are_those_that_were_on(page_of):
    steps = page_of("-Xmx48m", "Recorded", "still").at_each_step(
        "now-title", "now-barriers", "now-remark", "now-context"
    )
    still = [barriers for _, barriers, remark, _ in steps if "Nothing moves" in remark]
    assert still and not any("load" in barriers for barriers in still)
    assert {barriers for title, barriers, _, _ in steps if title == "Evacuation"} == {"Barriers: load"}
    after_updating = [
        step for before, step in zip(steps, steps[1:]) if (before[0], step[0]) == ("Update Refs", "Cleanup")
    ]
    assert {barriers for _, barriers, _, _ in after_updating} == {"Barriers: none"}
    assert any(re.search(r"It frees \d+ regions?: \d", remark) for _, _, remark, _ in after_updating)


def test_in_a_full_collection_the_program_is_stopped(page_of):
    steps = page_of("--run", "OutOfMemory").at_each_step("now-title", "now-context", "now-barriers")
    cycle = next(context for title, context, _ in steps if title == "Pause Full GC").split(" · ")[0]
    within = [step for step in steps if step[1].startswith(f"{cycle} · ")]
    assert len(within) > 5
    assert all("the program is stopped" in context and "none" in barriers for _, context, barriers in within)


def test_the_counts_and_the_median_are_those_of_the_log(page_of, here):
    page = page_of("-Xlog:gc,safepoint:run.log", "--run", "Plugins")
    log = (here / "run.log").read_text()
    pauses = [int(total) for total in re.findall(r"Total: (\d+) ns", log)]
    about = json.loads(page["trace"])["otherData"]
    assert about["totals"]["cycles"] == len(set(re.findall(r"GC\((\d+)\)", log))) and not about["started_late"]
    assert about["pauses"]["count"] == len(pauses)
    assert about["pauses"]["median_ns"] == pytest.approx(statistics.median_low(pauses), rel=0.25)


def test_a_thinned_run_says_where_cycles_were_left_out(page_of):
    page = page_of("Recorded", "regions", 1, 6000)
    events = json.loads(page["trace"])["traceEvents"]
    starts = [event for event in events if event["ph"] == "B"]
    steps = [later["args"]["stretch"] - each["args"]["stretch"] for each, later in zip(starts, starts[1:])]
    assert min(steps[5:-5]) > 1, "the last cycles are as thin as the rest"
    middle = len(starts) // 2
    next_start = starts[middle + 1]["ts"]
    end = max(event["ts"] for event in events if event["ph"] == "E" and event["ts"] < next_start)
    page.go_to((end + next_start) / 2)
    assert (page["now-title"], page["now-barriers"]) == ("A cycle that was left out", "Barriers: not recorded")


def test_a_run_that_the_verifier_stopped_says_so(page_of):
    assert "The verifier stopped" in page_of("-XX:Break=load-barrier", "--run", "LessonEvacuation", code=4)["notices"]


def test_a_killed_run_claims_nothing(browser, build, here):
    command = [build / "rapidan", "-XX:Record=run.html", "-cp", "classes", "Leaky", "frame"]
    with subprocess.Popen(command, cwd=here, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    browser.get((here / "run.html").as_uri())
    page = Page(browser)
    assert "killed" in page["notices"] and page["now-title"] == "Nothing was recorded"
    assert page["steps"] == page["summary"] == ""


def test_any_loader_can_be_seen_to_die(page_of):
    page = page_of("--run", "Plugins")
    assert page.find("#loader-list tr")[0].text.count("–") == 3, "one that never dies comes first"
    name = page.find("#loader-list tr")[50].find_element("tag name", "td").get_attribute("title")
    page.find("#loader-search")[0].send_keys(name)
    _, found_dead, unlinked, _ = page.find("#loader-list tr:first-child button")
    found_dead.click()
    assert page["now-title"] == "Pause Final Mark" and not page.find("#loaders .asked.dead")
    unlinked.click()
    assert page["now-title"] == "Unlink: System Dictionary" and page.find("#loaders .asked.dead")


def test_arming_and_healing_are_stops_and_an_nmethod_is_found_by_keyboard(page_of):
    page = page_of("--run", "LessonCodeRoots")
    remarks = " ".join(remark for (remark,) in page.at_each_step("now-remark"))
    assert re.search(r"Final Mark arms \d+.*Thread main heals LessonCodeRoots::tick.*the direct way", remarks)
    page.find("#nmethod-search")[0].send_keys("::tick")
    page.press(Keys.TAB + Keys.TAB + Keys.ENTER)
    assert "heals LessonCodeRoots::tick" in page["now-remark"]


def test_the_address_keeps_the_moment_and_focus_survives_a_change_of_cycle(page_of):
    page = page_of("--run", "Dependency")
    page.find("#steps button")[1].send_keys(Keys.ENTER)
    page.press_with_shift(Keys.RIGHT)
    assert page.find("#steps button:focus")
    clock = page["clock"]
    is_kept = "return Math.abs(location.hash.slice(3) / 1e3 - arguments[0]) < 0.002"
    WebDriverWait(page.browser, 60).until(
        lambda _: page.browser.execute_script(is_kept, float(clock[:-3].replace(",", "")))
    )
    page.browser.refresh()
    assert page["clock"] == clock
    page.find("#next")[0].send_keys(" ")
    assert page["play"] == "Stop"


def test_on_a_low_screen_the_sentence_stays_in_view(page_of, browser):
    page, size = page_of("--run", "WatchedObjects"), {
        "width": 1280,
        "height": 600,
        "deviceScaleFactor": 1,
        "mobile": False,
    }
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    box = browser.execute_script(
        "scrollTo(0, 700); return arguments[0].getBoundingClientRect()", *page.find("#now-does")
    )
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert 120 < box["top"] and box["bottom"] < 600
