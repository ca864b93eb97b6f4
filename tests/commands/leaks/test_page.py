"""-XX:LeakReport=leaks.html, in headless Chromium."""

import pytest


@pytest.fixture
def page_of(browser, rapidan, here):
    def page_of(*arguments):
        rapidan("-XX:LeakReport=leaks.html", *arguments)
        browser.get((here / "leaks.html").as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    yield page_of
    assert browser.get_log("browser") == []


def test_the_graph_marks_each_cut_and_search_narrows_it(page_of):
    find = page_of("--run", "LeakCauses")
    assert len(find("article")) >= 10 and len(find("svg path.cut")) == len(find("li.cut")) >= 10
    find("#search")[0].send_keys("registeredDrivers")
    (article,) = find("article")
    assert "deregisterDriver()" in article.text and "Retains " in article.text
    assert not find("details[open]")
    find("svg g.root")[0].click()
    assert "CUT" in find("details[open] li.cut")[0].text


def test_names_stay_text(page_of):
    find = page_of("-cp", "classes", "Leaky", "odd-name")
    assert "</script>\u00e9\U0001f600" in find("h2")[0].text and len(find("script")) == 2


def test_a_clean_run_says_so(page_of):
    assert "The check passes." in page_of("-cp", "classes", "Leaky", "nothing")("#summary")[0].text
