"""Markers' shares, their pages in a real browser, and the files that they send back."""

import csv
import json
import re
import shutil

import pytest
from support import mock
from support.early_storage import waits_for_the_browser
from support.mock import Course, attempt, cell, inserted, refused

from coursekit.grading.pages.marker_page import without_name

NAMES = ["Ada Lovelace", "Ben Okri", "Cy Young", "Dora Maar", "Eli Ney", "Fay Wray"]
HOSTILE = "<img src=x onerror='document.title=1'></template></script> **so** $\\lVert w\\rVert$"


def sheet(sign=3, zero="Treats zero"):
    scheme = f"- {sign} points: Uses the rule of signs\n- 1 point: {zero}"
    model = f"SECRET_ANSWER\n=== BEGIN MARK SCHEME ===\n{scheme}\n=== END MARK SCHEME ==="
    return mock.filled(mock.solution(), why=model)


@pytest.fixture(scope="module")
def shared_out(tmp_path_factory):
    works = {
        f"{name}/sheet.ipynb": inserted(
            attempt(why=f"Answer {k}. {HOSTILE}"), "setup", cell(f"By {name.upper()}", "markdown")
        )
        for k, name in enumerate(NAMES)
    }
    works |= {f"{name}/{name}.pdf": "%PDF" for name in NAMES}
    course = Course(tmp_path_factory.mktemp("together"), works, sheet())
    course.grade("--markers", "Ann", "ben")
    return course


@pytest.fixture
def course(shared_out, tmp_path):
    shutil.copytree(shared_out.root, tmp_path / "copy")
    return Course.existing(tmp_path / "copy")


def shares(course):
    return json.loads((course.out / "grading.json").read_bytes())["shares"]["why"]


def send(course, name, *rows, **options):
    columns = ["student", "exercise", "mark", "comment", "rubric", "by_rubric", "version", "saved"]
    with (course.out / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns, **options)
        writer.writeheader()
        writer.writerows({"student": NAMES[0], "exercise": "why"} | row for row in rows)


def ada(course):
    row = course.grade()[NAMES[0]]
    return row["why"], row["needs_review"]


def test_shares_are_equal_and_late_work_moves_none(course):
    before = shares(course)
    assert sorted(before.values()) == ["ann"] * 3 + ["ben"] * 3
    for name in ("Abe Late", "Zoe Late"):
        mock.save(course.submissions / f"{name}.ipynb", attempt())
    course.grade()
    assert shares(course).items() >= before.items()
    assert sorted(shares(course).values()) == ["ann"] * 4 + ["ben"] * 4
    assert "ann 1, ben 1." in course.said


def test_a_marker_who_leaves_hands_on_only_what_is_unmarked(course):
    done = next(student for student, marker in shares(course).items() if marker == "ben")
    send(course, "marks-ben.csv", {"student": done, "mark": 2})
    assert course.grade("--markers", "ann,cy")[done]["why"] == "2"
    assert [student for student, marker in shares(course).items() if marker == "ben"] == [done]
    assert {page.name for page in (course.out / "markers").iterdir()} == {"ann.html", "cy.html"}


def test_a_page_names_no_student(shared_out):
    page = (shared_out.out / "markers" / "ann.html").read_text(encoding="utf-8").casefold()
    assert not [name for name in NAMES if name.split()[1].casefold() in re.findall(r"\w+", page)]
    assert page.count("by [name]") == page.count('download="file-1.pdf"') == 3


def test_a_page_does_not_ask_for_its_storage_too_soon(shared_out, chromium_page):
    address = (shared_out.out / "markers" / "ann.html").as_uri()
    assert waits_for_the_browser(chromium_page, address, "withStorage")


def test_from_the_page_to_the_students_marks(course, chromium_page):
    page, requests = chromium_page, []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: requests.append(error))
    page.goto(address := (course.out / "markers" / "ann.html").as_uri())
    page.wait_for_selector("#answer math")
    assert page.locator("#answer math").count() == page.locator("#answer strong").count() == 1
    assert "SECRET_ANSWER" in page.inner_text("main")

    def whose():
        return NAMES[int(re.search(r"Answer (\d)", page.inner_text("#answer"))[1])]

    first, comment = whose(), '=1+1, "é"'
    page.keyboard.type(f"12c{comment}")
    page.keyboard.press("Control+Enter")
    second = whose()
    page.keyboard.type("1m9\n")
    assert (whose(), "no mark" in page.inner_text("#warning")) == (second, True)
    page.fill("#mark", "2,5")
    page.click("#reuse button")
    page.reload()
    page.wait_for_selector("#answer math")
    assert (whose(), page.input_value("#mark")) == (second, "2.5")
    page.keyboard.press("ArrowRight")
    third = whose()
    page.keyboard.press("0")
    assert page.inner_text("#progress") == "3 of 3 marked, 3 not yet saved"
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(course.out / download.value.suggested_filename)
    assert (set(requests), page.title()) == ({address}, "ann marks sheet")
    assert mock.read_csv(course.out / "marks-ann.csv")[0]["comment"] == f"'{comment}"

    def marks():
        grades = course.grade()
        assert not any(row["needs_review"] for row in grades.values())
        return [grades[student]["why"] for student in (first, second, third)]

    assert marks() == ["4", "2.5", "0"]
    assert "<p>=1+1" in course.page(second)
    assert "rule of signs" in course.page(second)
    assert "Treats zero" in course.page(second).partition('class="unticked"')[2]
    overview = re.sub(r"<[^>]+>", " ", (course.out / "class.html").read_text(encoding="utf-8"))
    assert "ann 3 2.17 of 4 0 ben 0 – 3" in " ".join(overview.split())

    mock.save(course.solution, sheet(sign=2))
    grades = course.grade()
    found = [(grades[s]["why"], bool(grades[s]["needs_review"])) for s in (first, second, third)]
    assert found == [("3", False), ("2.5", True), ("0", True)]  # only pure ticks follow
    assert f"{first}, why: 4 is 3" in course.said
    assert "earlier run: 6" in course.said
    for again in (page, page.context.browser.new_page()):  # the same browser, and another
        again.goto(address)
        again.select_option("#jump", index=1)
        assert (again.input_value("#mark"), again.input_value("#comment")) == ("2.5", comment)
        assert "rubric" in again.inner_text("#warning")
        assert again.inner_text("#progress") == "1 of 3 marked"
    again.keyboard.type("m\n0")
    hand_in(again, course, "marks-ann (1).csv")  # beside the first file
    assert marks() == ["3", "2.5", "0"]


def open_page(page, course):
    page.goto((course.out / "markers" / "ann.html").as_uri())
    page.wait_for_selector("#answer math")
    return NAMES[int(re.search(r"Answer (\d)", page.inner_text("#answer"))[1])]


def hand_in(page, course, name="marks-ann.csv"):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(course.out / name)


def test_a_mistyped_mark_is_no_mark_and_erases_no_tick(course, chromium_page):
    page = chromium_page
    student = open_page(page, course)
    page.keyboard.type("2m15")
    open_page(page, course)
    assert [box.is_checked() for box in page.locator(".item input").all()] == [False, True]
    assert page.input_value("#mark") == ""
    hand_in(page, course)
    assert course.grade()[student]["why"] == ""
    page.fill("#mark", "1.5")
    hand_in(page, course)
    assert course.grade()[student]["why"] == "1.5"
    assert "Treats zero" in course.page(student)


def test_ticking_and_unticking_gives_no_mark(course, chromium_page):
    student = open_page(chromium_page, course)
    chromium_page.keyboard.type("11")
    assert chromium_page.inner_text("#progress").startswith("0 of 3")
    hand_in(chromium_page, course)
    assert course.grade()[student]["why"] == ""


def test_a_typed_mark_that_equals_the_ticks_does_not_follow_them(course, chromium_page):
    student = open_page(chromium_page, course)
    chromium_page.keyboard.type("1m3")
    hand_in(chromium_page, course)
    mock.save(course.solution, sheet(sign=2))
    row = course.grade()[student]
    assert (row["why"], bool(row["needs_review"])) == ("3", True)


@pytest.mark.parametrize("kind", ["markdown", "code"])
@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace, ada@uni.example",
        "ada.lovelace@Uni.Example (Lovelace, Ada)",
        "Ada Lovelace, Ada Lovelace <al@uni.example>",
    ],
)
def test_a_name_beside_an_address_is_masked_whole(kind, text):
    ((_, shown),) = without_name([(kind, f"xs@ws.real * 2  # {text}")], "Ada Lovelace")
    assert set(re.findall(r"\w+", shown.partition("#")[2])) == {"name", "address"}
    assert kind != "code" or shown.startswith("xs@ws.real")


def test_markers_who_disagree_are_reported_until_marks_csv_decides(course):
    send(course, "marks-ann.csv", {"mark": 1})
    send(course, "Marks-Ben.CSV", {"mark": "2,0", "student": "ada lovelace"}, delimiter=";")
    mark, review = ada(course)
    assert (mark, "ann gave 1" in review, "ben gave 2" in review) == ("", True, True)
    assert f"({len(NAMES) - 1} left)" in course.said  # not for hers
    course.enter(NAMES[0], "why", mark="3")
    assert ada(course) == ("3", "")


def test_marks_csv_prevails_and_says_so(course):
    send(course, "marks-ann.csv", {"mark": 1})
    course.enter(NAMES[0], "why", mark="3")
    assert ada(course) == ("3", "")
    assert "Ada Lovelace, why (ann)" in course.said


def test_a_second_download_replaces_the_first_by_its_time_not_its_name(course):
    send(course, "marks-ann.csv", {"mark": 1, "saved": "t200"})
    send(course, "marks-ann (1).csv", {"mark": 2, "saved": "t100"})
    assert ada(course) == ("1", "")
    (course.out / "marks-ann.csv").unlink()
    (course.out / "marks-ann (1).csv").unlink()
    assert "has gone" in ada(course)[1]
    assert len(list(course.out.glob("backups/marks-ann*"))) == 2


def test_a_tick_never_moves_to_an_item_with_other_words(course):
    mock.save(course.solution, sheet(zero="The loss is continuous"))
    course.grade()
    send(
        course,
        "marks-ann.csv",
        {
            "mark": 1,
            "by_rubric": 1,
            "rubric": "[x] The loss is continuous",
            "version": version(course),
        },
    )
    assert ada(course) == ("1", "")
    mock.save(course.solution, sheet(zero="The loss is convex"))
    mark, review = ada(course)
    assert (mark, "rubric" in review) == ("1", True)
    assert "convex" not in course.page(NAMES[0])
    mock.save(course.solution, sheet(zero="The loss is continuous"))
    assert ada(course) == ("1", "")


def version(course):
    rows = mock.read_csv(course.out / "marks.csv")
    return next(row["version"] for row in rows if row["student"] == NAMES[0])


def worth(points):
    changed = sheet()
    changed["cells"][mock.position(changed, "why")]["metadata"]["nbgrader"]["points"] = points
    return changed


@pytest.mark.parametrize("has_version", [True, False])
@pytest.mark.parametrize(("points", "counted"), [(8, "4"), (2, "")])
def test_a_file_that_arrives_after_the_points_changed(course, has_version, points, counted):
    hers = {"mark": 4, "version": version(course) * has_version}
    mock.save(course.solution, worth(points))
    course.grade()
    send(course, "marks-ann.csv", hers)
    for _ in range(2):
        mark, review = ada(course)
        assert (mark, f"from 4 to {points}" in review) == (counted, True)


def test_a_typed_zero_does_not_rise_with_the_rubric(course):
    row = {"mark": 0, "by_rubric": 1, "rubric": "[x] Treats zero", "version": version(course)}
    send(course, "marks-ann.csv", row)
    mock.save(course.solution, sheet(sign=2))
    mark, review = ada(course)
    assert (mark, "rubric" in review) == ("0", True)


def test_the_instructor_confirms_a_markers_mark_until_the_next_change(course):
    send(course, "marks-ann.csv", {"mark": 1, "version": version(course)})
    mock.save(course.solution, sheet(zero="Treats 0"))
    course.enter(NAMES[0], "why", version="")  # before any run has shown the change
    assert ada(course)[1]
    course.enter(NAMES[0], "why", version="")
    for _ in range(2):
        assert ada(course) == ("1", "")
    mock.save(course.solution, sheet(zero="Treats nought"))
    assert ada(course)[1]


@pytest.mark.parametrize(
    "name",
    [
        "marks_backup.csv",
        "marks-cy.csv",
        "markers/marks-ann.csv",
        "Copy of marks-ann.csv",
        "old/a.txt",
    ],
)
def test_only_the_teams_files_count_and_any_other_is_named(course, name):
    send(course, "marks-ann.csv", *({"student": student, "mark": 1} for student in NAMES))
    (course.out / "old").mkdir()
    mock.save(course.out / "old" / "rooms.csv", "student,room\nAda Lovelace,4\n")
    for mark, is_final in [(2, False), (1, True)]:
        send(course, name, {"mark": mark, "saved": "t1800000000000"})
        assert ada(course) == ("1", "")
        assert name in course.said
        assert "rooms.csv" not in course.said
        assert "backups" not in course.said
        for text in (course.said, (course.out / "class.html").read_text("utf-8")):
            assert ("Every mark is in" in text) == is_final


def test_a_table_of_marks_that_cannot_be_read_is_named(course):
    send(course, "marks-ann.csv", *({"student": student, "mark": 1} for student in NAMES))
    mock.save(course.out / "ann's marks.ods", "PK")
    course.grade()
    assert "ann's marks.ods" in course.said
    assert "Every mark is in" not in course.said


def test_a_mark_for_an_earlier_answer_needs_review(course):
    row = next(r for r in mock.read_csv(course.out / "marks.csv") if r["student"] == NAMES[0])
    send(course, "marks-ann.csv", {"mark": 1, "version": row["version"]})
    mock.save(course.submissions / NAMES[0] / "sheet.ipynb", attempt(why="Better."))
    assert "changed since ann marked it" in ada(course)[1]


def test_what_cannot_be_counted_is_named(course):
    send(course, "marks-ann.csv", {"student": "s0123456789", "mark": 1})
    send(course, "marks (1).csv", {"mark": 1})
    assert ada(course) == ("", "")
    assert "not counted: marks-ann.csv, line 2" in course.said
    assert "not counted: marks (1).csv" in course.said
    send(course, "marks-ann.csv", {"mark": 5})
    assert "marks-ann.csv, line 2: the mark 5 is not between 0 and 4" in refused(*course.command)
    assert "cannot be a marker's name" in refused(*course.command, "--markers", "../ann")


def test_a_mark_given_out_of_other_points_needs_review(course):
    course.enter(NAMES[0], "why", mark="4")
    mock.save(course.solution, worth(8))
    assert "from 4 to 8" in ada(course)[1]
    assert "from 4 to 8" in ada(course)[1]
    course.enter(NAMES[0], "why", mark="8")
    assert ada(course) == ("8", "")


def test_slips_in_marks_csv_are_named(course):
    course.enter(NAMES[0], "why", comment="2.5")
    course.enter(NAMES[1], "(adjustment)", mark="25")
    assert "under comment" in ada(course)[1]
    assert "by an adjustment: Ben Okri" in course.said
    with (course.out / "marks.csv").open("a", encoding="utf-8") as file:
        file.write("Ben Okri,(adjustment),,,25,again,\n")
    assert "second adjustment" in refused(*course.command)


def test_a_mark_that_was_sorted_away_from_its_student_names_them(course):
    rows = {
        r["student"]: r for r in mock.read_csv(course.out / "marks.csv") if r["exercise"] == "why"
    }
    course.enter(NAMES[0], "why", mark="1", version=rows[NAMES[1]]["version"])
    assert "the version of Ben Okri's work" in ada(course)[1]
