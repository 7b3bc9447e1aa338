"""Drives report.html in headless Chromium, from a file and with no server."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from hashscalar.analyse import Results
from hashscalar.report.explorer import explorer_page

pytestmark = pytest.mark.needs("chromium", "chromedriver")

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1400,1100",
)

# Area and cycles by RUU size. 32 is beaten by 16. Scaled over the front, the sums of the two are
# 1, 0.1 + 0.17, 0.5 + 0.08 and 1, so 16 is the knee.
MACHINES = {8: (10, 2400), 16: (11, 1400), 32: (13, 1500), 64: (15, 1300), 128: (20, 1200)}


@pytest.fixture(scope="module")
def browser(tmp_path_factory) -> Iterator[webdriver.Chrome]:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    root_only = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in (*FLAGS, *root_only, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


class Page:
    def __init__(self, browser: webdriver.Chrome, folder: Path) -> None:
        self.browser = browser
        (folder / "report.html").write_bytes(explorer_page(Results.load(folder)))
        browser.get((folder / "report.html").as_uri())
        WebDriverWait(browser, 60, 0.05).until(lambda _: self.find("body[data-ready]"))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def choose(self, select, text):
        Select(self.find(f"#{select}")).select_by_visible_text(text)

    def click(self, xpath):
        self.browser.find_element(By.XPATH, xpath).click()

    def column(self, name, rows="tr"):
        return self.browser.execute_script(
            """const names = [...document.querySelectorAll("th")].map((th) => th.textContent);
            const rows = [...document.querySelectorAll("tbody " + arguments[1])];
            return rows.map((row) => row.cells[names.indexOf(arguments[0])].textContent);""",
            name,
            rows,
        )

    def point_at_centre(self) -> ActionChains:
        """The middle of the plotting area, whose margins are 96, 30, 14 and 46 pixels."""
        return ActionChains(self.browser, 0).move_to_element_with_offset(
            self.find("#plot"), 33, -16
        )


@pytest.fixture
def open_page(browser, fake):
    yield lambda: Page(browser, fake.save())
    assert browser.get_log("browser") == []


def add_window(fake, **entry):
    def measure(run):
        area, cycles = MACHINES[run["ruu.size"]]
        slowdown = 4 if run["workload"] == "sha1" else 1
        options = f"-ruu:size {run['ruu.size']}"
        return {"sim_cycle": cycles * slowdown, "area_mm2": area, "options": options}

    fake.grid("window", {"ruu.size": list(MACHINES)}, measure, ["md5", "sha1"], **entry)


def test_sorts_by_number_in_both_directions(fake, open_page):
    add_window(fake)
    page = open_page()
    page.click("//th/button[.='sim_cycle']")
    assert page.column("sim_cycle")[:3] == ["1,200", "1,300", "1,400"]
    page.click("//th/button[.='sim_cycle']")
    assert page.column("sim_cycle")[:2] == ["9,600", "6,000"]


def test_filters_by_value_and_by_range(fake, open_page):
    add_window(fake)
    page = open_page()
    page.click("//div[@id='choices']//label[.='sha1']")
    assert page.column("workload") == ["md5"] * 5
    page.choose("add-range", "area_mm2")
    page.find("[aria-label='area_mm2 at most']").send_keys("13")
    assert page.column("ruu.size") == ["8", "16", "32"]
    assert page.find("#count").text == "3 rows, 3 plotted"


def test_a_search_opens_on_the_front_of_its_geometric_means(fake, open_page):
    add_window(fake, minimise=["sim_cycle", "area_mm2"])
    page = open_page()
    assert page.column("ruu.size", "tr.front") == ["8", "16", "64", "128"]
    assert page.column("sim_cycle")[0] == "4,800"  # the square root of 2400 x 9600
    page.choose("y-better", "higher")
    assert page.column("ruu.size", "tr.front") == ["8"]


def test_chosen_axes_move_the_point_under_the_mouse(fake, open_page):
    runs = {1: (1000, 10), 2: (3000, 30), 3: (2000, 20)}
    fake.grid(
        "line",
        {"res.ialu": list(runs)},
        lambda run: dict(zip(("sim_cycle", "area_mm2"), runs[run["res.ialu"]], strict=True)),
    )
    page = open_page()
    page.point_at_centre().perform()
    assert not page.find("#tooltip").is_displayed()
    page.choose("x", "area_mm2")
    page.choose("y", "sim_cycle")
    page.point_at_centre().move_by_offset(1, 0).click().perform()
    assert "res.ialu: 3" in page.find("#tooltip").text
    assert page.column("res.ialu", "tr.selected") == ["3"]


def test_copies_a_command_line_to_the_clipboard(fake, open_page):
    add_window(fake)
    page = open_page()
    page.click("//tbody/tr[2]")
    page.find("#copy").click()
    WebDriverWait(page.browser, 10, 0.05).until(lambda _: page.find("#copy").text == "Copied")
    page.browser.execute_script("document.body.append(document.createElement('textarea'))")
    page.find("body > textarea").send_keys(Keys.CONTROL, "v")
    assert page.find("body > textarea").get_property("value") == (
        "(cd results/bin && hashscalar-sim -ruu:size 16 md5) < results/hamlet.txt"
    )


def test_hostile_names_stay_text(fake, open_page):
    name = "</script><img src=x onerror=alert(1)>{{script}} '$(touch owned)'"
    fake.study["title"] = name
    fake.study["warnings"] = [{"experiment": name, "message": name}]
    fake.grid(name, {"bpred": [name, "b"]}, lambda _: {"sim_cycle": 9, "args": ""}, [name])
    for row in fake.rows:
        row["program"] = "'$(touch owned)' \"x\""
    page = open_page()
    assert page.find("h1").text == page.find("#warnings").text == name
    assert page.column("workload") == [name, name]
    assert page.browser.find_elements(By.TAG_NAME, "img") == []

    page.click("//tbody/tr[1]")
    command = page.find("#command").get_property("value")
    (fake.folder.parent / "hamlet.txt").touch()
    stand_in = 'hashscalar-sim() { printf %s "$1"; }; '
    seen = subprocess.check_output(["bash", "-c", stand_in + command], cwd=fake.folder.parents[1])
    assert seen.decode() == "'$(touch owned)' \"x\""


def test_failed_runs_are_listed_but_not_plotted(fake, open_page):
    fake.grid(
        "units",
        {"res.ialu": [1, 2]},
        lambda run: {"sim_cycle": 900} if run["res.ialu"] == 1 else {"status": "wrong output"},
    )
    page = open_page()
    assert page.column("status", "tr.failed") == ["wrong output"]
    assert page.find("#count").text == "2 rows, 1 plotted"


def test_twenty_thousand_rows_are_paged_and_all_sorted(fake, open_page):
    axes = {"mem.lat": list(range(1, 201)), "tlb.lat": list(range(1, 101))}
    fake.grid("large", axes, lambda run: {"sim_cycle": 1000 * run["mem.lat"] + run["tlb.lat"]})
    page = open_page()
    assert page.find("#count").text == "20,000 rows, 20,000 plotted"
    page.click("//th/button[.='speedup']")
    assert page.column("sim_cycle")[:2] == ["200,100", "200,099"]
    page.find("#next").click()
    assert page.find("#page").text == "Page 2 of 400"
    assert page.column("sim_cycle") == [f"{200_050 - row:,}" for row in range(50)]
