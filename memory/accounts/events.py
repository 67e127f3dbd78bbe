from audit.log import EventType
from memory.workspaces import selectors
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import User

INVITED = EventType("member.invited", "invited someone to")
INVITATION_REVOKED = EventType("member.invitation_revoked", "revoked an invitation to")
GROUP_MAPPED = EventType("member.group_mapped", "gave a group roles in")
GROUP_UNMAPPED = EventType("member.group_unmapped", "took a group's roles away in")
GROUPS_UNKNOWN = EventType(
    "member.groups_unknown", "signed in with no list of groups, which left unchecked the roles of"
)
ADDRESS_SET = EventType("member.address_set", "set the e-mail address of")
NAME_CHOSEN = EventType("member.name_chosen", "chose the user name of")
SSO_CONNECTED = EventType("member.sso_connected", "connected single sign-on to")
SECOND_FACTOR_ADDED = EventType("member.second_factor_added", "added a second factor to")
SECOND_FACTOR_REMOVED = EventType("member.second_factor_removed", "removed the second factor of")


def record_everywhere(event: EventType, user: User, *, by_operator: bool = False) -> None:
    """An account belongs to no one workspace, so each of its workspaces is told."""
    for member in selectors.memberships(user):
        own = Actor.person(member, Via.BROWSER)
        event.record(Actor.operator(member.workspace) if by_operator else own, user.id)
