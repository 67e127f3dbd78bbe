import logging
import sys

import pytest
from django.db import IntegrityError, transaction

from memory.jobs.registry import ROUTINES, Routine
from memory.jobs.tasks import run_routine
from mnemogate.runtime.logs import Formatter

NAME = "Ann Lee"


def logged(action):
    try:
        action()
    except Exception:
        record = logging.makeLogRecord({"msg": "It failed.", "exc_info": sys.exc_info()})
    return Formatter().format(record)


def fail():
    try:
        {}[NAME]
    except KeyError as error:
        raise ValueError(NAME) from error


def test_types_and_frames_are_logged_and_messages_are_not():
    assert Formatter in [type(each.formatter) for each in logging.getLogger().handlers]
    text = logged(fail)
    assert NAME not in text
    assert all(words in text for words in ("It failed.", "KeyError", "ValueError", "in fail"))


def test_nor_does_celery_quote_one(caplog, monkeypatch):
    monkeypatch.setitem(ROUTINES, "failing", Routine(fail, 1))
    run_routine.apply(["failing"])
    (text,) = map(Formatter().format, caplog.records)
    assert "ValueError" in text
    assert NAME not in text


def test_nor_does_the_database(world):
    def add():
        with transaction.atomic():
            world.workspace.subjects.create(external_id=NAME)

    add()
    with pytest.raises(IntegrityError):
        add()
    assert NAME not in logged(add)


def test_the_systems_own_reasons_stay(tmp_path):
    assert "No such file or directory" in logged((tmp_path / "none").read_text)
