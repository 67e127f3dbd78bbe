from argparse import Namespace

from memory.documents import actions, selectors
from memory.errors import Invalid
from memory.workspaces import selectors as people
from memory.workspaces.actions import keys, members, sign_in
from memory.workspaces.models import Member, Role
from mnemogate.management.verbs import Answer, VerbCommand, add_key_arguments, shown_once, table

_ROLE_HELP = f"{', '.join(Role.values)}; repeat it for several"


class Command(VerbCommand):
    help = "Add, list and remove members, set their roles, and make sign-in links and tokens."

    def add_verbs(self) -> None:
        verb = self.verb("create", _create, "name")
        verb.add_argument("--role", action="append", required=True, help=_ROLE_HELP)
        verb.add_argument("--token", action="store_true", help="also make an API token")
        add_key_arguments(verb)
        self.verb("list", _list)
        verb = self.verb("roles", _roles, "name")
        verb.add_argument("--role", action="append", help=_ROLE_HELP)
        self.verb("remove", _remove, "name")
        self.verb("anonymise", _anonymise, "name")
        self.verb("link", _link, "name")
        add_key_arguments(self.verb("token", _token, "name"))
        verb = self.verb("documents", _documents, "name")
        verb.add_argument("documents", nargs="*", metavar="DOCUMENT", help="a name or an id")
        verb.add_argument("--all", action="store_true", help="lift the limit")


def _create(given: Namespace) -> Answer:
    """Add a member. A known name joins the workspace, or gains the roles."""
    member = members.add_member(given.actor, given.name, given.role)
    described, text = _with_roles(given, member)
    link = sign_in.issue_link(given.actor, member.user_id)
    text += f" {_about_link(link)}"
    token = None
    if given.token:
        token = keys.issue_token(given.actor, member.user_id, label=given.label, days=given.days)
        text += f"\n{shown_once('Their token', token)}"
    return Answer(described | {"token": token, "sign_in_url": link}, text)


def _list(given: Namespace) -> Answer:
    """List the members."""
    roles = people.roles_by_user(given.actor)
    rows = [_described(member, roles) for member in people.members(given.actor)]
    return table(rows, "There is no member yet.")


def _roles(given: Namespace) -> Answer:
    """Show a member's roles, or replace them."""
    if given.role:
        members.set_roles(given.actor, given.name, given.role)
    return Answer(*_with_roles(given, people.member(given.actor, given.name)))


def _remove(given: Namespace) -> Answer:
    """End a member's access, tokens and sign-in links."""
    member = people.member(given.actor, given.name)
    members.remove_member(given.actor, member.user_id)
    return Answer({"removed": member.user_id}, f"Removed {member} from {given.actor.workspace}.")


def _anonymise(given: Namespace) -> Answer:
    """Close a member's or former member's account, and strip it of its name."""
    members.anonymise(given.actor, given.name)
    return Answer({"anonymised": True}, "The account is closed and has no name.")


def _link(given: Namespace) -> Answer:
    """Make a link that signs a member in, once."""
    link = sign_in.issue_link(given.actor, given.name)
    return Answer({"sign_in_url": link}, _about_link(link))


def _token(given: Namespace) -> Answer:
    """Make an API token that acts with a member's roles."""
    token = keys.issue_token(given.actor, given.name, label=given.label, days=given.days)
    return Answer({"token": token}, shown_once("Their token", token))


def _documents(given: Namespace) -> Answer:
    """Show the documents that a reviewer is limited to, or replace them."""
    if given.all and given.documents:
        raise Invalid("Name documents or give --all, not both.")
    if given.all or given.documents:
        actions.limit_reviewer(given.actor, given.name, given.documents or None)
    member = people.member(given.actor, given.name)
    if not member.limited:
        return Answer({"limited": False, "documents": []}, f"{member} is not limited.")
    granted = list(selectors.granted_to(given.actor, member).order_by("name").values("id", "name"))
    names = ", ".join(each["name"] for each in granted) or "no document"
    return Answer(
        {"limited": True, "documents": granted}, f"As a reviewer, {member} is limited to {names}."
    )


def _with_roles(given: Namespace, member: Member) -> tuple[dict[str, object], str]:
    roles = people.roles_by_user(given.actor)
    held = ", ".join(roles.get(member.user_id, []))
    return _described(member, roles), f"{member} is a member of {given.actor.workspace}: {held}."


def _described(member: Member, roles: dict[str, list[Role]]) -> dict[str, object]:
    return {
        "id": member.user_id,
        "name": member.user.username,
        "roles": roles.get(member.user_id, []),
        "limited": member.limited,
    }


def _about_link(link: str) -> str:
    return (
        f"This link signs them in once, within {sign_in.LINK_LIFETIME.days} days:\n\n    {link}\n"
    )
