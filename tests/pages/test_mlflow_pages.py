"""What a new user sees after `wuglab ui`, in a real browser."""

import pytest

from lab import until

pytestmark = pytest.mark.slow


def test_the_link_opens_a_table_to_compare_and_runs_show_no_bookkeeping(lab, browser):
    def shows(*texts):
        def found():
            page = browser.find_element("tag name", "body").text
            return page if all(text in page for text in texts) else None

        return until(found, f"the page to show {texts}")

    lab.run("run", "maps.toml", "--serial", "--set=seeds=[1]", "--set=models.tsom.alpha=[0.3, 0.6]")
    link = lab.start("ui").says("Ctrl-C").output.out.split()[-1]
    browser.get(link)
    shows("verbs tsom alpha=0.6 seed 1", "recall_accuracy")
    headings = browser.find_elements("css selector", "[role=columnheader]")
    assert {"dataset", "alpha", "seed", "recall_accuracy"} <= {each.text for each in headings}

    browser.find_element("link text", "verbs tsom alpha=0.6 seed 1").click()
    page = shows("explorer.html", "wuglab.trial")
    assert [tag for tag in ("mirrored", "bulk", "revised") if f"wuglab.{tag}" in page] == []
    browser.get(browser.find_element("link text", "explorer.html").get_attribute("href"))
    browser.switch_to.frame(until(lambda: browser.find_elements("tag name", "iframe"), "it")[0])
    shows("Step 1:")
    browser.switch_to.default_content()

    browser.get(link.replace("/runs?", "/models?"))
    shows("verbs tsom alpha=0_3 seed 1", "Ready")
