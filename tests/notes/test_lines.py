import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.notes import lines
from brain.notes.diff import word_diff
from brain.notes.markdown import as_html, escape, join_lines, split_lines

MARKDOWN = st.text("ab -*1.`|#>\n~[]:", max_size=60)
SECTIONS = st.lists(st.sampled_from(["- a b", "- a c", "- d", "- e f g", "h", "- e f"]), max_size=7)


def test_a_line_is_a_bullet_paragraph_table_or_code_block():
    blocks = [
        "One\nparagraph.",
        "- a\n  - nested",
        "- b",
        "| x |\n|---|\n| 1 |",
        "```\n- c\n\nd\n```",
    ]
    assert split_lines(join_lines(blocks)) == blocks


def test_an_open_code_block_is_closed():
    assert split_lines("```sh\nls") == ["```sh\nls\n```"]


@given(MARKDOWN)
def test_splitting_loses_no_text(text):
    def ink(value):
        return "".join(value.split()).rstrip("`~")

    assert ink("".join(split_lines(text))) == ink(text)


@pytest.mark.django_db
@given(st.lists(SECTIONS, min_size=1, max_size=5))
def test_a_whole_new_text_becomes_edits_that_give_exactly_that_text(versions):
    landed = []
    for wanted in versions:
        landed += lines.edits_from_text("s", lines.visible(landed), join_lines(wanted))
        assert [line.text for line in lines.visible(landed)] == wanted
        assert lines.edits_from_text("s", lines.visible(landed), join_lines(wanted)) == []


@pytest.mark.parametrize(
    "text",
    ["<script>x</script>", "[a](javascript:x)", "![a](https://far.example/p.png)", "# Costs"],
)
def test_markdown_makes_no_script_image_or_heading(text):
    html = as_html(text)
    assert not any(part in html for part in ("<script", 'href="javascript', "<img", "<h1"))


@given(st.text("a_*[]()<>`~\\&#;!", min_size=1))
def test_escaped_text_makes_no_markup(text):
    from html import unescape

    assert unescape(as_html(f"x {escape(text)} y")) == f"<p>x {text} y</p>\n"


def test_an_amount_is_replaced_as_a_whole():
    assert word_diff("Costs € 4.926,00 now", "Costs € 4.200,00 now") == [
        ("same", "Costs € "),
        ("del", "4.926,00"),
        ("ins", "4.200,00"),
        ("same", " now"),
    ]


@given(MARKDOWN, MARKDOWN)
def test_a_diff_holds_both_texts_whole(old, new):
    pieces = word_diff(old, new)
    assert "".join(text for mark, text in pieces if mark != "ins") == old
    assert "".join(text for mark, text in pieces if mark != "del") == new


def test_a_long_paragraph_is_compared_word_by_word():
    words = [f"woord{number % 900}" for number in range(2500)]
    changed = [*words[:1200], "anders", *words[1201:]]
    pieces = word_diff(" ".join(words), " ".join(changed))
    assert [each for each in pieces if each[0] != "same"] == [
        ("del", "woord300"),
        ("ins", "anders"),
    ]
