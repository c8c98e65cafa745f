"""The page of `regress compare --html`."""

from playwright.sync_api import Page, expect

from results import HOSTILE, HOSTILE_SHOWN, Regress, outcome

# The margins in `chart.js`.
LEFT, RIGHT, TOP, BOTTOM = 72, 28, 14, 46


def tip_at(page: Page, chart: str, x: float, y: float) -> list[str]:
    """What a chart says when the pointer is at these shares of its axes."""
    canvas = page.locator(f"#{chart} canvas")
    box = canvas.bounding_box()
    assert box
    left = LEFT + x * (box["width"] - LEFT - RIGHT)
    top = TOP + (1 - y) * (box["height"] - TOP - BOTTOM)
    canvas.hover(position={"x": left, "y": top})
    return page.locator(f"#{chart} .tip div").all_text_contents()


def show_sample(page: Page, regress: Regress) -> None:
    """The times span three decades, from 10ms to 10s."""
    before = [outcome("same", seconds=0.01), outcome("slow", seconds=1)]
    after = [outcome("same", seconds=0.01), outcome("slow", seconds=10)]
    before += [outcome("hung", seconds=0.1), outcome("gone")]
    after += [outcome("hung", "timeout", 600)]
    page.goto(regress.compare(before, after).as_uri())


def test_it_lists_the_changes(page: Page, regress: Regress) -> None:
    show_sample(page, regress)
    expect(page.locator("header.bad h1")).to_have_text("1 newly broken, 1 slower, 1 removed")
    expect(page.locator(".change")).to_have_text(
        ["solver: hungpass -> timeout", "solver: slow1.00s -> 10.00s (10.0x)", "solver: gonepass"]
    )
    page.get_by_label("Search").fill("slow")
    expect(page.locator("#changes h2")).to_have_text(["slower (1)"])
    expect(page.get_by_role("img", name="Scatter plot of 1 test", exact=True)).to_be_visible()


def test_the_scatter_plot_is_logarithmic_with_failures_at_the_edge(
    page: Page, regress: Regress
) -> None:
    show_sample(page, regress)
    assert tip_at(page, "scatter", 0.6, 0.9) == ["solver: slow", "1.00s -> 10.00s"]
    assert tip_at(page, "scatter", 0.3, 1) == ["solver: hung", "0.10s -> did not pass"]
    assert tip_at(page, "scatter", 0.8, 0.2) == []


def test_the_cactus_plot_ranks_each_side(page: Page, regress: Regress) -> None:
    show_sample(page, regress)
    expect(page.get_by_role("img", name="3 tests passed before, and 2 after")).to_be_visible()
    assert tip_at(page, "cactus", 2 / 3, 1 / 3) == ["solver: hung", "before: 0.10s, number 2"]
    assert tip_at(page, "cactus", 2 / 3, 1) == ["solver: slow", "after: 10.00s, number 2"]


def test_a_slowdown_is_painted_red(page: Page, regress: Regress) -> None:
    show_sample(page, regress)
    count_red = """canvas => {
        const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, at) => at % 4 == 0 && red > 150 && data[at + 1] < 60).length;
    }"""
    page.get_by_label("Search").fill("slow")
    assert page.locator("#scatter canvas").evaluate(count_red) > 10
    page.get_by_label("Search").fill("same")
    assert page.locator("#scatter canvas").evaluate(count_red) == 0


def test_it_opens_with_nothing_to_plot(page: Page, regress: Regress) -> None:
    page.goto(regress.compare([outcome("a", "skip")], [outcome("a", "skip")]).as_uri())
    expect(page.locator("header.good h1")).to_have_text("no changes")
    expect(page.get_by_role("img", name="Scatter plot of 0 tests")).to_be_visible()


def test_hostile_text_stays_text(page: Page, regress: Regress) -> None:
    made = regress.compare([outcome(HOSTILE, seconds=0.1)], [outcome(HOSTILE, seconds=1)])
    page.goto(made.as_uri())
    expect(page.locator("#sides td.name").last).to_have_text("<i>b.jsonl")
    assert page.locator(".change .name").text_content() == f"solver: {HOSTILE_SHOWN}"
    assert tip_at(page, "scatter", 0, 0.9)[0] == f"solver: {HOSTILE_SHOWN}"
    assert page.evaluate("[window.hacked ?? 0, document.images.length]") == [0, 0]


def test_one_slowdown_stands_out_among_100000_tests(page: Page, regress: Regress) -> None:
    same = [outcome(f"t{n}", seconds=0.01 + n / 20_000) for n in range(99_999)]
    made = regress.compare([*same, outcome("odd", seconds=0.1)], [*same, outcome("odd", seconds=1)])
    page.goto(made.as_uri())
    expect(page.get_by_role("img", name="Scatter plot of 100,000 tests")).to_be_visible()
    assert page.locator("*").count() < 200
    assert tip_at(page, "scatter", 0.3, 0.6) == ["solver: odd", "0.10s -> 1.00s"]
