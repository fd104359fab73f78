"""The report, in a real browser."""

import pytest


@pytest.fixture
def show(browser):
    context = browser.new_context(offline=True)

    def show(office, width=1200):
        page = context.new_page()
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((office.home / "current" / "report.html").as_uri())
        return page

    yield show
    context.close()


def test_it_opens_on_the_chart_and_asks_for_nothing_else(demo, show):
    page = show(demo)
    sections = [section.get_attribute("id") for section in page.locator("section").all()]
    assert sections == [
        "chart",
        "table",
        "funnel",
        "degrees",
        "rule",
        "withheld",
        "checks",
        "definition",
    ]
    assert page.locator("#chart svg").first.bounding_box()["y"] < 400
    assert page.requested == [page.url]
    assert "Synthetic data" in page.inner_text("header")
    assert "incomplete" in page.locator("#withheld tr", has_text="TRAN").inner_text()


def test_the_chart_and_the_table_show_the_public_figures(demo, show):
    page = show(demo)
    labels = page.locator("#chart text").all_text_contents()
    table = {row.split()[0]: row for row in page.locator("#table tbody tr").all_inner_texts()}
    cells = demo.public("SELECT degree, students, failed FROM failure_index WHERE NOT suppressed")

    assert len(table) == 70
    assert [label[:2] for label in labels if "admission grade" in label][:3] == ["AP", "NT", "EX"]
    for degree, students, failed in cells:
        assert any(label.startswith(f"{degree} ") for label in labels)
        assert f"{failed:,} / {students:,}" in labels
        assert f"\t{students:,}\t{failed:,}\t{failed / students:.1%}\t" in table[degree]


@pytest.mark.parametrize("width", [390, 1200])
def test_labels_are_legible_and_apart_with_71_degrees(demo, show, width):
    page = show(demo, width)
    boxes = page.eval_on_selector_all(
        "#chart text", "texts => texts.map(text => text.getBoundingClientRect().toJSON())"
    )
    assert min(box["height"] for box in boxes) >= 9
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not any(
        a["left"] < b["right"] and b["left"] < a["right"]
        and a["top"] < b["bottom"] and b["top"] < a["bottom"]
        for number, a in enumerate(boxes)
        for b in boxes[:number]
    )  # fmt: skip


def test_nothing_is_cut_off_on_paper(demo, show):
    page = show(demo, width=688)  # A4, less the margins.
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 688


def test_a_degrees_name_stays_text(office, show):
    name = "<B>$X^$</B>&AMP;'"
    office.enrol(150, failed=20, degree=name)
    office.write().publish()
    page = show(office)
    assert page.inner_text("#table tbody th") == name
    assert name in page.locator("#chart text").all_text_contents()
    assert page.locator("b").count() == 0


def test_it_says_why_when_there_is_nothing_to_show(office, show):
    office.enrol(20, failed=3)
    office.write().publish()
    page = show(office)
    assert "No degree can be shown" in page.inner_text("#chart")
    assert "under 150 students" in page.inner_text("#withheld")


def test_a_degrees_section_opens_by_keyboard_and_fits_a_phone(demo, show):
    page = show(demo, width=390)
    section = page.locator("details", has_text="CIVL Civil Engineering")
    section.locator("summary").focus()
    page.keyboard.press("Enter")

    ((subject,),) = demo.public(
        "SELECT subject FROM hardest_subjects WHERE degree = 'CIVL' AND rank = 1"
    )
    assert subject in section.inner_text()
    assert section.locator("table").count() == 5
    assert max(table.bounding_box()["width"] for table in section.locator("table").all()) <= 390
    assert len(demo.report().encode()) < 3_000_000


def test_the_funnel_names_the_odd_degree_and_leads_to_its_section(demo, show):
    page = show(demo)
    assert "CIVL" in page.locator("#funnel svg").first.locator("text").all_text_contents()
    link = page.locator("#funnel p", has_text="More fail").first.locator("a").first
    assert link.inner_text() == "CIVL Civil Engineering"
    link.click()
    assert "CIVL" in page.inner_text("details[open] summary")
