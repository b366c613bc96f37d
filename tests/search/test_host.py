"""The one process that holds the models."""

import os
import subprocess
import sys

import psutil
import pytest

from brain.runtime.home import Home
from brain.search.backends import host, hosted
from brain.search.profiles import ModelUnavailable
from tests.support.machine import eventually

ASK = "import django; django.setup(); from brain.search.backends.hosted import call; "


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    hosted.connections_close()
    settings.HOME = Home(tmp_path.resolve())
    for folder in (settings.HOME.run, settings.HOME.logs):
        folder.mkdir()
    yield
    hosted.connections_close()


def host_id():
    return hosted.call("os:getpid")


def test_processes_share_it_and_it_ends_with_the_last(settings):
    ours = host_id()
    command = [sys.executable, "-c", f"{ASK} print(call('os:getpid'))"]
    env = os.environ | {
        "BRAIN_HOME": str(settings.HOME.path),
        "DJANGO_SETTINGS_MODULE": "brain.settings",
    }
    assert int(subprocess.check_output(command, env=env)) == ours == host_id() != os.getpid()
    folder = settings.HOME.model_socket().parent
    assert folder.stat().st_mode & 0o777 == 0o700
    hosted.connections_close()
    eventually(lambda: not psutil.pid_exists(ours))
    assert not folder.exists()


def test_it_ends_when_idle_but_not_while_it_works(monkeypatch):
    monkeypatch.setattr(host, "IDLE_SECONDS", 0.5)
    first = hosted.call("builtins:eval", "__import__('time').sleep(1) or __import__('os').getpid()")
    eventually(lambda: not psutil.pid_exists(first))
    assert host_id() != first


def test_after_a_kill_the_next_call_starts_another():
    killed = host_id()
    psutil.Process(killed).kill()
    assert host_id() != killed


def test_a_crash_and_an_error_are_told():
    with pytest.raises(ModelUnavailable, match=r"models failed.*models\.log"):
        hosted.call("os:_exit", 1)
    with pytest.raises(ModelUnavailable, match="invalid literal"):
        hosted.call("builtins:int", "many")


def test_a_folder_that_is_not_ours_is_not_entered(settings, tmp_path):
    folder = settings.HOME.model_socket().parent
    folder.rmdir()
    folder.symlink_to(tmp_path)
    try:
        with pytest.raises(ModelUnavailable, match="belongs to someone else"):
            host_id()
    finally:
        folder.unlink()
