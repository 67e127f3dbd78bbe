from django.db import models
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from memory.workspaces.models import Member, Workspace

GROUP_CHARACTERS = 255


class Invitation(models.Model):
    """An open offer of roles. Accepting or revoking it deletes it, and the address with it."""

    id = id_field("inv")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="invitations")
    email = models.EmailField()
    roles = models.JSONField()
    inviter = models.CharField(max_length=ID_LENGTH)
    secret_hash = models.CharField(max_length=64, unique=True)
    #: Its link went only to the address, so whoever holds it has proved that address.
    mailed = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint("workspace", "email", name="one_invitation_per_address")
        ]

    def __str__(self) -> str:
        return self.id


class GroupRule(models.Model):
    """The roles that go with one of the identity provider's groups."""

    id = id_field("grp")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="group_rules")
    group = models.CharField(max_length=GROUP_CHARACTERS, db_index=True)
    roles = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "group", name="one_rule_per_group")]

    def __str__(self) -> str:
        return self.group


class GroupGrant(models.Model):
    """The roles that a member holds only through groups, and so loses with them."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True)
    roles = models.JSONField()

    def __str__(self) -> str:
        return self.member_id


class CacheEntry(models.Model):
    """The table of Django's database cache, as a model so that migrations and backups have it."""

    cache_key = models.CharField(max_length=255, primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.cache_key
