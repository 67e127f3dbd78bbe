"""Prepared SQL gives what the ORM would, and keeps nothing from one call to the next."""

from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.forms import model_to_dict
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from audit.models import Event
from memory.workspaces.models import Agent, Key
from memory.workspaces.prepared import Prepared, insert


@Prepared
def unexpired(moment, *ids):
    return Key.objects.filter(expires_at__gt=moment, id__in=ids).order_by("id")


def key_of(caller):
    return caller.holder.keys.get()


def test_rows_are_as_the_orm_gives_them(world, django_assert_num_queries):
    expected = key_of(world.agent)
    with django_assert_num_queries(1):
        (found,) = unexpired(timezone.now(), expected.id)
        assert model_to_dict(found) == model_to_dict(expected)


def test_joined_rows_are_as_the_orm_gives_them(world, django_assert_num_queries):
    def keys():
        return Key.objects.select_related("workspace", "agent", "member").order_by("id")

    def values(key):
        rows = filter(None, (key, key.workspace, key.agent, key.member))
        return repr([[getattr(row, f.attname) for f in row._meta.concrete_fields] for row in rows])

    assert {key_of(world.agent), key_of(world.reviewer)} <= set(keys())
    with django_assert_num_queries(2):
        assert [*map(values, Prepared(keys)())] == [*map(values, keys())]
    with pytest.raises(TypeError, match="joined directly"):
        Prepared(lambda: Key.objects.select_related("agent__workspace"))()


def test_only_the_named_fields_are_read_and_only_the_named_table_is_locked(world):
    key_of(world.agent)

    def keys():
        locked = Key.objects.select_for_update(of=["self"]).select_related("agent")
        return locked.only("agent", "expires_at").order_by("id")

    with transaction.atomic(), CaptureQueriesContext(connection) as made:
        found = Prepared(keys)()
    assert found[0].get_deferred_fields() == keys()[0].get_deferred_fields()
    is_locked = any(q["sql"].endswith('FOR UPDATE OF "workspaces_key"') for q in made)
    assert is_locked == connection.features.has_select_for_update


def test_each_call_uses_its_own_arguments(world):
    first, second = key_of(world.agent), key_of(world.reviewer)
    now = timezone.now()
    assert unexpired(now, first.id) == [first]
    assert unexpired(now, second.id) == [second]
    assert unexpired(now, first.id, second.id) == [first, second]
    assert unexpired(first.expires_at, first.id) == []
    assert unexpired(first.expires_at - timedelta(microseconds=1), first.id) == [first]
    assert unexpired(now, "' OR ''='") == []
    assert unexpired(now) == []


def test_a_constant_stays_text(world):
    agent = world.agent.holder
    agent.name = "100%s' OR ''='%"
    agent.save()

    def named(id):
        return Agent.objects.filter(name=agent.name, name__endswith="%", id=id)

    assert Prepared(named)(agent.id) == [agent]
    assert Prepared(named)(agent.id + "x") == []


def test_insert_stores_what_bulk_create_would(db):
    now = timezone.now()

    def events(name):
        return [Event(name=name, at=now, target=f"%s'{n}", data={"n": [n]}) for n in range(3)]

    with transaction.atomic():
        insert(events("inserted")[:1])
        insert(events("inserted")[1:])
        insert([])
        Event.objects.bulk_create(events("created"))
    stored = Event.objects.order_by("id").values("at", "target", "data", "document")
    assert list(stored.filter(name="inserted")) == list(stored.filter(name="created"))
