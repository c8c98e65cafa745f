"""The page of `--html`."""

from playwright.sync_api import Page, expect

from results import HOSTILE_SHOWN, WRONG_ANSWER, Json, Regress, every_status, hostile, outcome


def show(page: Page, regress: Regress, lines: list[Json]) -> None:
    page.goto(regress.report("html", lines).as_uri())


def listed(page: Page) -> list[str]:
    return page.locator(".line .name").all_text_contents()


def toggle(page: Page, chip: str) -> None:
    page.locator("#filters").get_by_role("button", name=chip).click()


def test_new_failures_come_first_and_old_ones_last(page: Page, regress: Regress) -> None:
    show(page, regress, every_status())
    expect(page.locator("header.bad h1")).to_have_text("5 of 10 tests failed")
    expect(page.locator("#no-script")).to_have_count(0)
    assert listed(page)[:6] == [
        "arith/div.smt2",
        "fp/typo.smt2",
        "bv/huge.smt2",
        "fp/mended.smt2",
        "arith/cut.smt2",
        "bv/race.smt2",
    ]


def test_a_failure_shows_its_line_diff_and_rerun(page: Page, regress: Regress) -> None:
    show(page, regress, every_status())
    expect(page.locator(".place figcaption")).to_have_text("arith/div.smt2:9")
    expect(page.locator(".place mark")).to_have_text("unsat")
    expect(page.locator(".expected")).to_have_text(["- unsat"])
    expect(page.locator(".actual")).to_have_text(["+ sat"])
    expect(page.locator(".rerun pre")).to_have_text(WRONG_ANSWER["rerun"])
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("getSelection().toString().trim()") == WRONG_ANSWER["rerun"]


def test_search_covers_names_titles_reasons_and_output(page: Page, regress: Regress) -> None:
    show(page, regress, every_status())
    for query, names in {
        "BV/ mul": ["bv/mul.smt2"],
        "integers": ["arith/add.smt2"],
        "cuda": ["gpu/a.pl0"],
        "division by zero": ["arith/div.smt2"],
        ".*": [],
    }.items():
        page.get_by_label("Search").fill(query)
        assert listed(page) == names


def test_filters_widen_within_a_group_and_narrow_across(page: Page, regress: Regress) -> None:
    show(page, regress, every_status())
    toggle(page, "level 2")
    assert listed(page) == ["bv/huge.smt2", "bv/mul.smt2"]
    toggle(page, "timeout")
    assert listed(page) == ["bv/huge.smt2"]
    toggle(page, "level 2")
    toggle(page, "skip")
    assert listed(page) == ["bv/huge.smt2", "gpu/a.pl0"]
    toggle(page, "frontend")
    assert listed(page) == ["gpu/a.pl0"]
    expect(page.locator("#count")).to_have_text("1 of 10 tests")


def test_filters_tell_new_failures_from_old(page: Page, regress: Regress) -> None:
    show(page, regress, every_status())
    toggle(page, "old")
    assert listed(page) == ["arith/cut.smt2"]


def test_the_slowest_tests_lead_to_their_rows(page: Page, regress: Regress) -> None:
    show(page, regress, every_status())
    slowest = page.locator("#slowest button")
    assert slowest.all_text_contents()[:2] == ["bv/huge.smt210m00s", "bv/mul.smt242.00s"]
    page.get_by_label("Order").select_option("slowest")
    assert listed(page)[:2] == ["bv/huge.smt2", "bv/mul.smt2"]
    toggle(page, "skip")
    slowest.nth(1).click()
    assert listed(page) == ["bv/mul.smt2"]


def test_the_keyboard_is_enough(page: Page, regress: Regress) -> None:
    show(page, regress, [outcome("a"), outcome("b1", title="First"), outcome("b2")])
    for key in ["/", "b", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    assert listed(page) == ["b1", "b2"]
    expect(page.locator(".details")).to_have_text("First · suite solver · level 0 · CPU 0.50s")


def test_it_follows_a_dark_theme(page: Page, regress: Regress) -> None:
    show(page, regress, every_status())
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 246, 248)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 20, 24)")


def test_an_incomplete_run_is_not_green(page: Page, regress: Regress) -> None:
    show(page, regress, [outcome("a", selection={"tests": 3, "shard": 1, "shards": 2})])
    expect(page.locator("header.bad h1")).to_have_text("no result for 2 selected tests")
    expect(page.locator("header")).to_contain_text("shard 2 of 2 is missing")


def test_hostile_text_stays_text(page: Page, regress: Regress) -> None:
    show(page, regress, [hostile(), hostile(), outcome("z")])
    expect(page.locator(".problem")).to_have_text(HOSTILE_SHOWN)
    assert listed(page) == [HOSTILE_SHOWN, "z"]
    assert page.locator(".rerun pre").text_content() == HOSTILE_SHOWN
    assert page.evaluate("[window.hacked ?? 0, document.images.length]") == [0, 0]


def test_100000_tests_make_a_small_document(page: Page, regress: Regress) -> None:
    lines = [outcome(f"dir{n % 100}/t{n}.smt2", level=n % 5) for n in range(99_000)]
    lines += [outcome(f"bad/t{n}.smt2", "fail", failure=WRONG_ANSWER) for n in range(1000)]
    made = regress.report("html", lines)
    assert made.stat().st_size < 8_000_000
    page.goto(made.as_uri())
    expect(page.locator("#count")).to_have_text("100,000 of 100,000 tests")
    assert page.locator("*").count() < 3000
    page.get_by_role("button", name="Show more (99,800 left)").click()
    expect(page.locator(".line")).to_have_count(400)
    expect(page.locator(".line").nth(200)).to_be_focused()
    toggle(page, "level 4")
    expect(page.locator("#count")).to_have_text("19,800 of 100,000 tests")
    page.get_by_label("Search").fill("t98764.")
    assert listed(page) == ["dir64/t98764.smt2"]


def test_a_shared_cause_shows_its_tests(page: Page, regress: Regress) -> None:
    causes = {"a": "`x` is new", "b": "alone", "c": "`x` is new"}
    lines = [outcome(name, "fail", kind="output", cause=cause) for name, cause in causes.items()]
    show(page, regress, lines)
    expect(page.locator("#causes button")).to_have_text(["`x` is new2"])
    page.locator("#causes button").click()
    assert listed(page) == ["a", "c"]
