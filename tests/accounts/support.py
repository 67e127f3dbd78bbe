import re
import time

import pyotp
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.test import Client

from memory.accounts.actions import people
from memory.workspaces.actions import sign_in
from memory.workspaces.selectors import roles_by_user

PASSWORD = "a long way round the hill"
SECRET = "JBSWY3DPEHPK3PXP" * 2


def settled(caller, address="ann@example.com"):
    """Their account, with a password and a verified address."""
    user = caller.holder.user
    sign_in.set_password(user, PASSWORD)
    people.set_verified_address(user, address)
    return user


def give_app(user):
    """Turn on TOTP, and give the recovery codes."""
    TOTP.activate(user, SECRET)
    return RecoveryCodes.activate(user).generate_codes()


def code(secret=SECRET, ahead=0):
    return pyotp.TOTP(secret).at(int(time.time()) + ahead)


def try_password(name, password=PASSWORD, client=None, **options):
    return (client or Client()).post(
        "/sign-in", {"username": name, "password": password}, **options
    )


def signed_in(client):
    page = client.get("/account")
    return page.context["user"] if page.status_code == 200 else None


def link_in(message):
    return re.search(r"http\S+", message.body)[0]


def roles(world, user):
    return roles_by_user(world.operator).get(user.id, [])
