import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

from areas.tokens import token_create
from brain.journal.models import Thread
from tests.support.agents import over_http

NAME = "app:sync:design"


def thinker(agent, name=NAME):
    def think(text, target=None, how="builds_on", **more):
        link = {"relates_to": target["thoughtId"], "relationship_type": how} if target else {}
        return agent.json("think", reasoning=text, sessionName=name, **link, **more)

    return think


def test_thoughts_come_back_as_written_with_their_links_and_chains(connect):
    agent = connect("think")
    think = thinker(agent)
    odd = "  cafe\u0301 \x00\x1b[31m\r\n\ufeff password=hunter2 😀 \u202e\n"
    first = think(odd, tags=["x"], mode="critical")
    assert re.fullmatch(r"thought_\d{13}_[a-z0-9]{5}", first["thoughtId"])
    assert first | {"thoughtId": "", "timestamp": ""} == {
        "thinking": odd,
        "thoughtId": "",
        "sessionName": NAME,
        "mode": "critical",
        "tags": ["x"],
        "thoughtCount": 1,
        "preserved": True,
        "isNewSession": True,
        "related_context": None,
        "reasoning_chain": None,
        "timestamp": "",
    }
    last = think("s" * 300, first)
    against = think("c" * 90, last, "contradicts")
    assert against["related_context"] == {
        "relationship": "contradicts",
        "related_thought_id": last["thoughtId"],
        "related_content": "s" * 200 + "...",
        "related_mode": "linear",
    }
    last = think("step 0", last)
    assert last["related_context"] == {
        "type": "builds_on_enhanced",
        "chain_preview": [odd, "s" * 120 + "..."],
        "conflicts": ["c" * 80 + "..."],
        "supports": [],
    }
    for number in range(1, 23):
        last = think(f"step {number}", last)
    chain = last["reasoning_chain"]
    assert (chain["total_length"], chain["truncated"]) == (20, True)
    assert [each["content_preview"] for each in chain["chain"]] == [
        f"step {n}" for n in range(15, 22)
    ]
    assert chain["chain"][0]["truncated"]

    page = agent.json("view_session", sessionName=NAME, limit=2)
    assert (page["count"], page["totalThoughts"], page["hasMore"]) == (2, 26, True)
    one, two = page["thoughts"]
    assert (one["content"], one["timestamp"]) == (odd, first["timestamp"])
    assert one["relationships_in"] == [{"thought_id": two["id"], "relationship_type": "builds_on"}]
    assert two["relationships_out"] == [{"thought_id": one["id"], "relationship_type": "builds_on"}]
    end = agent.json("view_session", sessionName=NAME, offset=25)
    assert ([t["content"] for t in end["thoughts"]], end["hasMore"]) == (["step 22"], False)
    assert agent.json("view_session", sessionName="no:such:one")["thoughts"] == []
    assert re.fullmatch(r"TEMP:\d+:\w{6}", agent.json("think", reasoning="loose")["sessionName"])


def test_searching(connect):
    agent = connect("think")
    think = thinker(agent)
    plain = think("The Retry Queue is 100% full_up.")
    tagged = think("Nothing here.", tags=["retry queue", "big retry queue"])
    linked = think("A retry queue helps.", plain, "supports")
    thinker(agent, "b:b:b")("retry queue")

    def ranked(tool="search_in_session", query="RETRY QUEUE", **given):
        found = agent.json(tool, sessionName=NAME, query=query, **given)["results"]
        return [(each["id"], each["relevance_score"]) for each in found]

    best = [(linked["thoughtId"], 15), (plain["thoughtId"], 14), (tagged["thoughtId"], 10)]
    assert ranked() == best
    assert ranked(offset=1, limit=1) == best[1:2]
    assert [score for _, score in ranked(query="linear")] == [4, 3, 3]
    assert len(ranked(query="%")) == len(ranked(query="_")) == 1
    assert ranked(query="here.\x1flinear") == []
    assert ranked("find_thought_relationships", relationship_types=["supports"]) == best[:1]
    assert ranked("find_thought_relationships", exclude_thought_id=best[0][0]) == best[1:]
    everywhere = agent.json("search_all_sessions", query="retry q")
    assert [(s["sessionName"], s["matchingThoughts"]) for s in everywhere["sessions"]] == [
        (NAME, 3),
        ("b:b:b", 1),
    ]
    assert agent.json("search_all_sessions", query="retry q", offset=1)["totalMatching"] == 2
    missing = agent.error("search_in_session", sessionName="no:such:one", query="x")
    assert (missing["error"], missing["sessionName"]) == (
        "Session not found or empty",
        "no:such:one",
    )
    info = agent.json("get_session_info", sessionName=NAME)
    assert (info["thoughtCount"], info["modes"]) == (3, ["linear"])
    assert (info["firstThought"], info["lastThought"]) == (plain["timestamp"], linked["timestamp"])
    assert agent.json("get_session_info", sessionName="no:such:one")["exists"] is False


def test_sessions_keep_their_names_and_are_never_overwritten(connect):
    agent, names = connect("think"), ["a:b:x__y", "a:b:x_y", "a_:b:c"]
    for name in names:
        thinker(agent, name)(name)

    def listed(**paging):
        return [each["sessionName"] for each in agent.json("list_sessions", **paging)["sessions"]]

    assert listed() == ["a_:b:c", "a:b:x__y", "a:b:x_y"]  # as their files sorted
    assert listed(limit=1, offset=1) == ["a:b:x__y"]
    rename = {"oldSessionName": names[0]}
    assert "exists" in agent.error("rename_session", **rename, newSessionName=names[1])["error"]
    assert agent.json("rename_session", **rename, newSessionName=names[0])["thoughtCount"] == 1
    assert agent.json("rename_session", **rename, newSessionName="z:z:z")["newName"] == "z:z:z"
    assert (
        agent.error("rename_session", **rename, newSessionName="y:y:y")["error"]
        == "Session not found"
    )
    assert agent.json("delete_session", sessionName=names[1])["status"] == "success"
    assert (
        agent.error("delete_session", sessionName=names[1])["error"] == "Failed to delete session"
    )
    Thread.objects.filter(name="z:z:z").update(updated_at=timezone.now() - timedelta(days=91))
    assert agent.json("cleanup_sessions", maxAgeDays=92)["deletedCount"] == 0
    assert agent.json("cleanup_sessions")["deletedCount"] == 1
    assert listed() == ["a_:b:c"]


def test_a_faulty_call_says_how_to_mend_it_and_stores_nothing(remote):
    agent = remote("think")
    elsewhere = thinker(agent, "x:y:z")("elsewhere")["thoughtId"]
    for given, said in (
        ({"sessionName": "plain"}, "Invalid session name format"),
        ({"sessionName": "a:b:c\n"}, "Invalid session name format"),
        ({"sessionName": "a:b:" + "c" * 5000}, "Invalid session name format"),
        ({"relates_to": elsewhere}, "both"),
        ({"relationship_type": "refines"}, "both"),
        ({"relates_to": elsewhere, "relationship_type": "refines"}, "Referenced thought not found"),
        ({"relates_to": "\x00", "relationship_type": "builds_on"}, "Referenced thought not found"),
        ({"mode": "wild"}, "'linear'"),
        ({"session": "a:b:c"}, "sessionName"),
    ):
        assert (
            said in agent.error("think", **{"reasoning": "x", "sessionName": NAME} | given)["error"]
        )
    assert "limit" in agent.error("view_session", sessionName=NAME, limit=201)["error"]
    assert "propose" in remote("think", "read").error("cleanup_sessions")["error"]
    assert Thread.objects.count() == 1


def test_the_settings_of_the_original(command, local):
    command.env |= {"SESSION_NAME_PATTERN": "^[a-z]+$", "SESSION_MAX_RETURN": "1"}
    command.env["BRAIN_JOURNAL_AREA"] = "blog"
    agent = local("think")
    for text in "ab":
        thinker(agent, "plain")(text)
    assert agent.json("view_session", sessionName="plain")["count"] == 1
    assert "^[a-z]+$" in agent.error("view_session", sessionName=NAME)["error"]
    assert Thread.objects.get().area.name == "blog"


@pytest.mark.slow
def test_eight_clients_lose_none_of_a_thousand_thoughts(live_server, owner, local, held):
    token = token_create(owner, "many", "propose")
    agents = [local("think") for _ in range(2)]
    agents += [held(over_http(live_server.url, token, "/think")) for _ in range(6)]

    def write(number):
        return [thinker(agents[number])(f"{number} {n}")["thoughtCount"] for n in range(125)]

    with ThreadPoolExecutor(8) as pool:
        counts = [count for own in pool.map(write, range(8)) for count in own]
    assert sorted(counts) == list(range(1, 1001))
    pages = (
        agents[0].json("view_session", sessionName=NAME, limit=200, offset=n)
        for n in range(0, 1000, 200)
    )
    stored = [thought["content"] for page in pages for thought in page["thoughts"]]
    assert sorted(stored) == sorted(f"{number} {n}" for number in range(8) for n in range(125))
