"""The real site in a real browser.

LSQ_SITE names a finished build of both editions. Without it, the English edition is built here
from the stored outputs, and the tests marked `full` cannot run.
"""

import os
import re
from contextlib import contextmanager, redirect_stderr
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from playwright.sync_api import expect
from scratch_book import ROOT

from lsq_helpers.publishing.book import Book
from lsq_helpers.publishing.site import preview

BUILT = os.environ.get("LSQ_SITE")
EDITIONS = ["", "zh/"] if BUILT else [""]
NAMES = [Path(name).with_suffix(".html").as_posix() for name in Book(ROOT).names()]
PAGES = [edition + name for edition in EDITIONS for name in NAMES]
CHAPTER = "notebooks/01_best_line.html"
PHONE, DESKTOP = 375, 1366
PATIENCE = 120_000  # milliseconds: a busy machine is not a fault

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if BUILT:
        return Path(BUILT).resolve()
    folder = tmp_path_factory.mktemp("site")
    with redirect_stderr(StringIO()) as warnings:
        preview(Book(ROOT), folder)
    assert warnings.getvalue() == ""
    return folder


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def served(site):
    """The address of the site, served from below the top as GitHub Pages would."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()


@contextmanager
def reading(browser, top, name, width=DESKTOP, scheme="light"):
    """Open a page, and fail on any script error, failed request or request to elsewhere."""
    faults = []

    def refuse(route):
        faults.append(f"outside request to {route.request.url}")
        route.abort()

    def record(note):
        if note.type == "error":
            faults.append(f"{note.text} {note.location['url']}")

    with browser.new_context(viewport={"width": width, "height": 800}, color_scheme=scheme) as tab:
        tab.route(re.compile(rf"^(?!{re.escape(top)})https?:"), refuse)
        tab.set_default_timeout(PATIENCE)
        page = tab.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", record)
        page.goto(f"{top}/{name}")
        page.locator("main").wait_for()
        page.wait_for_load_state()
        page.evaluate("async () => { await window.MathJax?.startup.promise }")
        page.evaluate("async () => { await document.fonts.ready }")
        yield page
    assert faults == []


@cache
def parsed(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_as_a_file_on_a_phone_with_its_maths_set(browser, site, name):
    with reading(browser, site.as_uri(), name, PHONE) as page:
        assert page.locator("mjx-merror").all_text_contents() == []
        # MathJax shows a command that it does not know in red, and reports nothing.
        assert page.locator('mjx-mtext[style*="red"]').count() == 0
        assert page.locator("article .math:not(:has(mjx-container))").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE


def test_no_link_is_dead(site):
    @cache
    def ids(path):
        return {element["id"] for element in parsed(path).select("[id]")}

    dead = []
    for path in (site / name for name in PAGES):
        for element in parsed(path).select("a[href], link[href], [src]"):
            url = urlsplit(element.get("href") or element.get("src", ""))
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if not url.scheme and not (
                target.is_file() and (not url.fragment or unquote(url.fragment) in ids(target))
            ):
                dead.append(f"{path.name}: {url.geturl()}")
    assert dead == []


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_font_has_every_chinese_character_on_the_pages(site, edition):
    glyphs = TTFont(site / edition / "_static/chinese.woff").getBestCmap()
    text = "".join(parsed(site / edition / name).get_text() for name in NAMES)
    assert {letter for letter in text if "\u2e80" <= letter <= "\uffef"} <= set(map(chr, glyphs))


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_front_door_leads_on_to_a_search_that_works_from_files(browser, site, edition):
    with reading(browser, site.as_uri(), f"{edition}index.html") as page:
        assert page.url.endswith(f"{edition}book/index.html")
        search(page, edition)


def search(page, edition):
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").first.fill("损失函数" if edition else "residual")
    page.keyboard.press("Enter")
    expect(page.locator(f'#search-results a[href*="{CHAPTER}"]').first).to_be_visible()


@pytest.mark.full
@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize(("edition", "twin"), [("", "zh/"), ("zh/", "")])
def test_a_reader_finds_their_way(browser, served, edition, twin, width, scheme):
    with reading(browser, served, edition + CHAPTER, width, scheme) as page:
        assert page.evaluate("document.documentElement.dataset.theme") == scheme
        assert serious_faults(page) == []
        page.locator('p a[href*="#eq-"]').first.click()
        expect(page.locator(".lsq-equation:target")).to_be_in_viewport()
        hint = page.locator("article details").first
        expect(hint.locator("p:not(.lsq-paper-only)").first).to_be_hidden()
        hint.locator("summary").click()
        expect(hint.locator("p:not(.lsq-paper-only)").first).to_be_visible()

        page.locator(".lsq-code-switch").click()
        expect(page.locator(".cell_input:visible")).to_have_count(0)
        page.reload()
        expect(page.locator(".cell_input:visible")).to_have_count(0)
        expect(page.locator(".lsq-equation mjx-container").last).to_be_visible()

        if width == PHONE:
            scrolled = page.evaluate("""() => [...document.querySelectorAll("div.math")]
                .map((box) => (box.scrollLeft = 50, box.scrollLeft))""")
            assert max(scrolled) > 0 and page.evaluate("scrollX") == 0
            page.locator(".primary-toggle:visible").click()
        page.locator('.bd-links a[href="02_why_best.html"]:visible').click()
        page.wait_for_url(f"{served}/{edition}notebooks/02_why_best.html")
        page.locator(".lsq-twin").click()
        page.wait_for_url(f"{served}/{twin}notebooks/02_why_best.html")
        search(page, twin)


@pytest.mark.full
@pytest.mark.parametrize("name", PAGES)
def test_a_served_page_is_small_and_accessible(browser, served, name):
    # The editions share their code, equations and styles, so each takes one of the two views.
    view = (PHONE, "dark") if name.startswith("zh/") else (DESKTOP, "light")
    with reading(browser, served, name, *view) as page:
        sizes = page.evaluate("performance.getEntries().map((load) => load.decodedBodySize || 0)")
        assert 1e6 < sum(sizes) < 5e6
        assert serious_faults(page) == []


def serious_faults(page):
    """What axe finds in the parts of a page that are ours, not the theme's."""
    ours = {"include": [["article"], [".lsq-twin"], [".lsq-code-switch"]]}
    # Axe's preloading would ask for the theme's imported styles at a wrong address.
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, context=ours, options=options).response["violations"]
    return [
        f"{fault['id']}: {node['html'][:200]}"
        for fault in found
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical")
    ]
