"""The pictures of scanned pages: their size, and servers that take none."""

import io

import pytest
from PIL import Image

from sources.readers.ocr import as_jpeg
from tests.support.claude import Failure, proposing
from tests.support.making import extract, picture, read_source, saved, section

LINE = section("- Paid for sealant.", passages=["Totaal"])


@pytest.fixture
def scan(owner, bathroom, claude):
    return read_source(owner, saved(picture([("Totaal", "87,47")])))


def has_pictures(request):
    return isinstance(request["messages"][0]["content"], list)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("refusal", "tries"),
    [
        (Failure(500, "server_error", "image input is not supported"), 1),
        (Failure(400, "invalid_request_error", "unknown content type"), 1),
        (Failure(500, "server_error", "internal error"), 3),
    ],
)
def test_a_server_that_refuses_them_gets_the_text_alone(claude, scan, refusal, tries, web):
    claude.otherwise = lambda request: refusal if has_pictures(request) else proposing(scan, LINE)
    assert [extract(scan) for _ in range(tries)][-1] == "in_review"
    assert "87,47" in claude.requests[-1]["messages"][0]["content"]
    assert "refused the pictures" in web.get(scan.get_absolute_url()).text


@pytest.mark.slow
def test_an_outage_does_not_cost_a_source_its_pictures(claude, scan):
    claude.otherwise = Failure(500, "api_error")
    assert {extract(scan) for _ in range(4)} == {"extracting"}
    claude.otherwise = proposing(scan, LINE)
    assert (extract(scan), has_pictures(claude.requests[-1])) == ("in_review", True)
    assert scan.proposals.get().warning == ""


@pytest.mark.parametrize(
    ("size", "sent"),
    [
        ((900, 420), (900, 420)),
        ((1600, 2262), (1600, 2262)),
        ((3840, 2160), (2576, 1449)),
        ((600, 5152), (300, 2576)),
        ((3000, 3000), (1932, 1932)),  # 69 by 69 patches
    ],
)
def test_they_are_as_large_as_the_model_takes(size, sent):
    assert Image.open(io.BytesIO(as_jpeg(Image.new("L", size)))).size == sent
