"""Profiles, the endpoint back end, and changing model."""

import pytest
from django.core.management import call_command

from brain.search.index import vectors
from brain.search.models import Chunk, Embedding, Space
from brain.search.profiles import ModelUnavailable, profile_asked
from brain.search.query.ranking import search
from brain.search.status import search_state
from tests.support.endpoint import Endpoint
from tests.support.making import read_source, work

TEXTS = {
    "Roof": "Het dak lekt bij de schoorsteen.",
    "Garden": "In de tuin planten we een appelboom.",
    "Bank": "De hypotheekrente staat tien jaar vast.",
}


@pytest.fixture
def profiles(settings, tmp_path):
    settings.MODELS_FILE = tmp_path / "models.toml"
    return settings.MODELS_FILE


@pytest.fixture
def endpoint(model, settings, profiles):
    with Endpoint(model) as server:

        def use():
            settings.EMBEDDING_MODEL, settings.EMBEDDING_BACKEND = "served", "endpoint"
            settings.EMBEDDING_URL, settings.EMBEDDING_KEY = server.url, "sesame"

        server.use = use
        yield server


@pytest.fixture
def filled(owner, model):
    for title, text in TEXTS.items():
        read_source(owner, text, title=title)
    work("embed")


def first(owner, query="fruit trees"):
    results = search(owner, query)
    return results.hits[0].title if results.hits else None, results.notice


def follow_settings():
    vectors.catch_up()
    work("embed", "reindex", "embed")


@pytest.mark.parametrize("name", ["0.6b", "270m"])
def test_harrier_is_one_setting_away(settings, name):
    settings.EMBEDDING_MODEL = f"microsoft/harrier-oss-v1-{name}"
    profile = profile_asked()
    assert (profile.backend, profile.pooling) == ("sentence-transformers", "last")
    assert (profile.query_prompt[-8:], profile.document_prompt) == ("\nQuery: ", "")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('["m"]\npoling = "mean"', "poling"),
        ('["m"]\ndimensions = 5000', "dimensions"),
        ('["m"]\nchunk_tokens = "many"', "chunk_tokens"),
        ("pooling = 'mean'", "must be a table"),
        ("[m", "TOML"),
    ],
)
def test_a_faulty_profile_is_named_and_search_goes_on(owner, filled, profiles, text, named):
    profiles.write_text(text)
    with pytest.raises(ModelUnavailable, match=named):
        profile_asked()
    read_source(owner, "De kat slaapt.", title="Cat")
    follow_settings()
    assert first(owner, "sleepy pet") == ("Cat", "")
    assert named in search_state(owner.areas)["problem"]


def test_prompts_go_where_they_belong(owner, endpoint, profiles):
    profiles.write_text('[served]\nquery_prompt = "Q: "\nfloor = 0.0\ndimensions = 300')
    endpoint.use()
    read_source(owner, TEXTS["Garden"], title="Garden")
    work("embed")
    assert first(owner) == ("Garden", "")
    assert (endpoint.passages, endpoint.keys) == (
        [TEXTS["Garden"], "Q: fruit trees"],
        {"Bearer sesame"},
    )
    assert {"appelboom", "trees"} < set(endpoint.texts)  # words meet words, so without a prompt
    assert len(Embedding.objects.get().vector) == 300


def test_with_embedding_off_the_endpoint_gets_nothing_more(owner, endpoint, settings):
    endpoint.use()
    follow_settings()
    settings.EMBEDDING_MODEL, endpoint.texts = "none", []
    read_source(owner, TEXTS["Garden"])
    work("embed")
    assert endpoint.texts == []


def test_a_change_of_model_resumes_and_search_works_throughout(
    owner, filled, endpoint, profiles, monkeypatch, web
):
    monkeypatch.setattr(vectors, "BATCH", 1)
    profiles.write_text("[served]\nword_weight = 0.0")  # so that each request is one chunk
    endpoint.use()
    vectors.catch_up()
    endpoint.texts, endpoint.answers = [], 1
    work("embed")
    state = search_state(owner.areas)
    assert (state["next_model"], state["unembedded_chunks"], state["chunks"]) == ("served", 2, 3)
    assert "503" in state["problem"]
    assert "Changing to served" in web.get("/settings/").text
    assert first(owner) == ("Garden", "")
    read_source(owner, "De kat slaapt.", title="Cat")
    work("embed")
    assert first(owner, "sleepy pet") == ("Cat", "")

    endpoint.answers = None
    follow_settings()
    assert sorted(endpoint.texts) == sorted([*TEXTS.values(), "De kat slaapt."])
    state = search_state(owner.areas)
    assert (state["model"], state["next_model"], state["problem"]) == ("served", "", "")
    assert (first(owner), endpoint.texts[-1]) == (("Garden", ""), "fruit trees")
    vectors.catch_up()
    assert [len(each.vector) for each in Embedding.objects.all()] == [320] * 4


def test_changing_back_halfway_embeds_nothing_again(owner, filled, endpoint, settings, model):
    before = set(Embedding.objects.values_list("id", flat=True))
    endpoint.use()
    vectors.catch_up()
    settings.EMBEDDING_MODEL, settings.EMBEDDING_BACKEND = model.name, ""
    follow_settings()
    vectors.catch_up()
    assert set(Embedding.objects.values_list("id", flat=True)) == before
    assert (Space.objects.count(), first(owner)) == (1, ("Garden", ""))


def test_another_chunk_size_cuts_everything_again(owner, model, endpoint, profiles):
    read_source(
        owner, " ".join(f"Zin {n} gaat over de appelboom." for n in range(25)), title="Long"
    )
    work("embed")
    assert Chunk.objects.count() > 1
    profiles.write_text("[served]\nchunk_tokens = 400\nfloor = 0.0\ndimensions = 320")
    endpoint.use()
    follow_settings()
    assert endpoint.passages == [Chunk.objects.get().text]
    assert (search_state(owner.areas)["model"], first(owner)) == ("served", ("Long", ""))


def test_the_same_text_is_embedded_once(owner, endpoint):
    endpoint.use()
    for area in ("house", "dev"):
        read_source(owner, TEXTS["Roof"], area=area)
        work("embed")
    call_command("reindex")
    assert endpoint.texts.count(TEXTS["Roof"]) == 1
    assert Embedding.objects.filter(vector__isnull=False).count() == 2


def test_reindex_brings_back_what_was_lost(owner, bathroom, filled):
    before = set(Chunk.objects.values_list("text", "terms"))
    Chunk.objects.all().delete()
    call_command("reindex")
    assert set(Chunk.objects.values_list("text", "terms")) == before
    assert first(owner) == ("Garden", "")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (None, "answered 503"),
        ({"error": "no"}, "holds no embeddings"),
        ({"data": [{"index": 0, "embedding": [1, 2]}]}, "2 dimensions, and not 320"),
        ({"data": [{"index": 0, "embedding": [0] * 320}]}, "zero"),
    ],
)
def test_a_failing_endpoint_leaves_keywords_and_says_so(owner, endpoint, reply, said):
    endpoint.use()
    read_source(owner, TEXTS["Roof"], title="Roof")
    work("embed")
    endpoint.reply, endpoint.answers = reply, None if reply else 0
    title, notice = first(owner, "schoorsteen")
    assert (title, "Keyword search only" in notice, said in notice) == ("Roof", True, True)
