import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from areas.access import caller_for_user
from areas.models import Attempt, User
from areas.tokens import token_authenticate, token_create


def test_someone_is_invited_changed_and_removed(web, bathroom):
    invited = web.post("/people/", {"name": "sam", "area-house": "reader"})
    link = re.search(r"/welcome/[^<\s]+", invited.text)[0]
    sam = Client()
    password = dict.fromkeys(("new_password1", "new_password2"), "correct horse")
    sam.post(sam.get(link)["Location"], password)
    assert sam.get(bathroom.get_absolute_url()).status_code == 200
    assert "/sources/new/" not in sam.get("/").text
    assert "has been used" in Client().get(link).text
    for faulty in (
        {"name": "SAM", "area-dev": "reader"},
        {"name": "a b", "area-dev": "reader"},
        {"name": "kim"},
    ):
        assert web.post("/people/", faulty).status_code == 400
    user = User.objects.get(username="sam")
    secret = token_create(caller_for_user(user, "test"), "hers", "read")
    web.post("/people/", {"person": user.id, "area-dev": "editor"})
    assert sam.get(bathroom.get_absolute_url()).status_code == 404
    assert "/sources/new/" in sam.get("/").text
    assert [area.name for area in token_authenticate(secret).areas] == ["dev"]
    web.post("/people/", {"person": user.id, "action": "remove"})
    web.post("/people/", {"name": "sam", "area-dev": "reader"})
    assert (sam.get("/").status_code, token_authenticate(secret)) == (302, None)


def test_guessing_a_password_is_cut_short_without_locking_others_out(client, owner):
    owner.user.set_password("correct horse")
    owner.user.save()

    def sign_in(password, address="127.0.0.1"):
        form = {"username": "owner", "password": password}
        return client.post("/login/", form, REMOTE_ADDR=address).status_code

    assert [sign_in("correct horse") for _ in range(6)] == [302] * 6
    assert [sign_in("guess") for _ in range(6)] == [200] * 5 + [429]
    assert (sign_in("correct horse"), sign_in("correct horse", "127.0.0.2")) == (429, 302)
    Attempt.objects.update(at=timezone.now() - timedelta(minutes=11))
    assert sign_in("correct horse") == 302


def test_wrong_tokens_and_busy_tokens_are_throttled(client, api, settings):
    replies = [
        client.get("/api/notes/", headers={"Authorization": f"Bearer {n}"}) for n in range(21)
    ]
    assert [each.status_code for each in replies] == [401] * 20 + [429]
    assert replies[-1]["Retry-After"] == "600"
    assert api.get("/api/notes/").status_code == 200
    settings.TOKEN_RATE = 2
    assert 429 in [api.get("/api/notes/").status_code for _ in range(5)]


def test_other_hosts_and_origins_are_refused(owner):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner.user)
    assert browser.get("/", headers={"Host": "rebound.example"}).status_code == 400
    form = {
        "area": "house",
        "text": "x",
        "csrfmiddlewaretoken": browser.get("/").cookies["brain_csrf"].value,
    }
    for path in ("/sources/new/", "/api/sources/"):
        assert (
            browser.post(path, form, headers={"Origin": "https://else.example"}).status_code == 403
        )
    assert browser.post("/sources/new/", form).status_code == 302
