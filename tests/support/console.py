"""The operator of a running installation: a process that answers each line with one line."""

import json
import os
import sys
import traceback

import django

from mnemogate.runtime.startup import loading

os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
with loading():
    django.setup()

from memory.workspaces.actions import agents, keys, members, sign_in, workspaces
from mnemogate.management.base import operator_in


def workspace(name, solo):
    return workspaces.create_workspace(None, name, solo=solo).workspace.slug


def person(slug, name, roles):
    operator = operator_in(slug)
    return members.add_member(operator, name, roles).user_id, keys.issue_token(operator, name)


def agent(slug, name, single_user):
    operator = operator_in(slug)
    made = agents.create_agent(operator, name, single_user=single_user)
    return made.id, keys.issue_key(operator, name)


def sign_in_url(slug, name):
    return sign_in.issue_link(operator_in(slug), name)


def policy(slug, rules):
    workspaces.set_policy(operator_in(slug), rules)


if __name__ == "__main__":
    for line in sys.stdin:
        function, *arguments = json.loads(line)
        try:
            answer = {"result": globals()[function](*arguments)}
        except Exception:
            answer = {"error": traceback.format_exc()}
        print(json.dumps(answer), flush=True)
