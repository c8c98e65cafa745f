"""Fixtures. `REGRESS` names the binary, and Chromium is found on PATH."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

from results import Regress

# Long enough for a busy machine: it only ends a test that would otherwise hang.
PATIENCE_MS = 120_000


@pytest.fixture
def regress(tmp_path: Path) -> Regress:
    return Regress(tmp_path)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """A page that fails its test on a script error, or if it loads anything but itself."""
    page = browser.new_page(viewport={"width": 1300, "height": 900})
    page.set_default_timeout(PATIENCE_MS)
    errors: list[str] = []
    loaded: list[str] = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: loaded.append(request.url))
    yield page
    assert errors == []
    assert loaded == [page.url]
    page.close()
