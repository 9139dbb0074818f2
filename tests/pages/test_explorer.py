"""The explorer, in a real browser."""

import pandas as pd
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

import wuglab
from lab import BARE, VERBS, until

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def explore(lab, command, browser):
    """Opens a trial's page, and gives a function that finds an element by a CSS selector."""

    def open_page(trial, *words):
        output = command("explore", trial, *words, "-o", "page.html")
        assert output.status == 0, output
        browser.get_log("browser")
        browser.get((lab.folder / "page.html").as_uri())
        return lambda selector: browser.find_element("css selector", selector)

    yield open_page
    assert browser.get_log("browser") == []


def last_trial(command, study, *settings):
    output = command("run", f"{study}.toml", *BARE, "--set=seeds=[1]", *settings)
    assert output.status == 0, output
    return wuglab.results(study).table("trials")["trial"].iloc[-1]


def test_a_words_steps_by_keyboard_are_those_of_its_trace(command, explore):
    trial = last_trial(command, "maps", "--set=models.tsom.epochs=30")
    find = explore(trial)
    find("#search").send_keys("sang", Keys.ENTER)
    for step in wuglab.load(trial).trace(["sang"]).itertuples():
        assert find("#node h2").text.startswith(f"Node {step.bmu}:")
        assert f"It wins in {step.node_word_count} word" in find("#node").text
        assert ", ".join(find("#expected table").text.splitlines()).replace(" came next", "") == (
            step.expected
        )
        find("#forward").send_keys(Keys.ENTER)
    assert find("#facts").text.startswith("sing · past")


def test_overlays_colours_nodes_and_epochs(command, explore, browser):
    trial = last_trial(command, "maps", "--set=models.tsom.epochs=[2, 9, 30]")
    find = explore(trial, "walked", "talks")
    assert "Dashed line: talks" in find("#overlay").text
    find("#paradigm").click()
    assert "the 2 other forms of its paradigm" in find("#overlay").text

    def picture():
        return browser.execute_script("return document.getElementById('map').toDataURL()")

    pictures = {picture()}
    for colouring in ("position", "regular", "epoch"):
        Select(find("#colouring")).select_by_value(colouring)
        pictures.add(picture())
    assert find("#epochs").text == "30"
    find("#stage").send_keys(Keys.LEFT)
    assert find("#epochs").text == "9"
    assert len(pictures | {picture()}) == 5

    eighth = find("#map").size["width"] / 8
    ActionChains(browser).move_to_element_with_offset(
        find("#map"), eighth / 2, -eighth / 2
    ).click().perform()
    assert find("#node h2").text.startswith("Node 28:")
    find("#map").send_keys(Keys.DOWN, Keys.LEFT)
    assert find("#node h2").text.startswith("Node 35:")


def test_text_stays_text_in_any_script_and_on_a_narrow_screen(lab, command, explore, browser):
    rows = f"{HOSTILE},{HOSTILE},{HOSTILE},1\nكتب,past,كَتَبَ,1\n"
    (lab.folder / "verbs.csv").write_text(VERBS + rows, encoding="utf-8")
    whole = "--set=data.verbs={variants='keep', periphrases='keep'}"
    find = explore(last_trial(command, "maps", whole))
    find("#search").send_keys("onerror", Keys.ENTER)
    assert find("#word").text.split() == HOSTILE.split()
    assert browser.find_elements("tag name", "img") == []
    find("#search").clear()
    find("#search").send_keys("كتب", Keys.ENTER)
    first, last = find("#steps button:first-child"), find("#steps button:last-child")
    assert (first.text, first.location["x"] > last.location["x"]) == ("ك", True)

    phone = {"width": 360, "height": 700, "deviceScaleFactor": 2, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width == 360


@pytest.mark.parametrize(
    ("workflow", "model", "query", "expected"),
    [
        ("phonotactics", "maxent={selection='gain', min_gain=0.5}", "", "Violated by"),
        ("phonotactics", "cnet={hidden=2, epochs=2}", "sang", "sang"),
        ("phonotactics", "ngram={}", "jumped", "jumped"),
        ("phonotactics", "neighbours={}", "walked", "talked (1)"),
        ("wug", "rules={}", "jumped", "jump → jumped"),
        ("wug", "analogy={}", "walked", "Supported by"),
    ],
)
def test_other_models_are_searchable_lists(command, explore, workflow, model, query, expected):
    settings = (
        f"--set=workflow={workflow}",
        f"--set=models={{{model}}}",
        "--set=data.verbs.holdout=0",
    )
    find = explore(last_trial(command, "grams", *settings))
    find("#search").send_keys(query)
    find("summary").send_keys(Keys.ENTER)
    assert expected in until(lambda: find("details").text.partition("\n")[2], "its words")
    find("#search").send_keys("no such thing")
    assert find("#count").text.startswith("0 of ")


def test_a_saved_map_is_explored_with_the_words_that_it_learned(lab, explore):
    frame = pd.DataFrame({"form": ["aba", "abba", "baa"]})
    wuglab.train("tsom", frame, side=6, epochs=3).save("map.safetensors")
    assert explore("map.safetensors", "bab")("#matches").text.split() == [
        "bab",
        "aba",
        "abba",
        "baa",
    ]


def test_the_report_links_to_the_explorer_and_sorts_its_tables(lab, command, browser):
    last_trial(command, "maps", "--set=datasets=['eng']")
    browser.get(wuglab.results("maps").report().as_uri())
    heading = browser.find_element("xpath", "//th[.='Lemma']")
    browser.execute_script("arguments[0].closest('details').open = true", heading)
    for _ in range(2):
        heading.find_element("tag name", "button").click()
    lemmas = [cell.text for cell in heading.find_elements("xpath", "ancestor::table//td[2]")]
    assert lemmas == sorted(lemmas, reverse=True)
    browser.find_element("link text", "eng, tsom").click()
    assert browser.find_element("id", "map").is_displayed()
