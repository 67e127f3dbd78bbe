from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from guardian.models import GroupObjectPermission, UserObjectPermission

from audit.registry import declare
from memory.workspaces import models

declare(
    models.User,
    nothing="id is_superuser is_staff is_active may_create_workspaces",
    account="username email invited_as password last_login date_joined",
)
declare(
    models.Workspace,
    workspace="id",
    nothing="id solo is_sample policy_version digest_key created_at",
    account="name slug",
    name="rules",
)
declare(
    models.PolicyVersion,
    workspace="workspace",
    nothing="id workspace number solo author created_at",
    name="rules",
)
declare(
    models.Member,
    workspace="workspace",
    nothing="id workspace user limited created_at granted_at hides_checklist",
)
declare(models.RoleGrant, workspace="content_object", nothing="id permission user content_object")
declare(
    models.Agent,
    workspace="workspace",
    nothing="id workspace single_user allowed_kinds suspended_at resumed_at created_at",
    name="name",
    text="suspension_reason",
)
declare(models.FormerName, workspace="agent__workspace", nothing="id agent", name="name")
declare(
    models.Key,
    workspace="workspace",
    nothing="id workspace agent member secret_hash last_four created_at expires_at revoked_at "
    "last_used_at",
    text="label",
)
declare(
    models.SignInLink,
    workspace="member__workspace",
    nothing="id member secret_hash mailed expires_at",
)
declare(
    models.Subject,
    workspace="workspace",
    nothing="id workspace created_at restricted_at held_at erased_at",
    identity="external_id",
)
declare(
    models.Identifier,
    workspace="subject__workspace",
    nothing="id subject reporter vouched_by created_at",
    identity="text",
)
declare(
    models.StoredReply,
    workspace="workspace",
    nothing="id workspace status created_at",
    derived="key_digest request_digest",
    copy="body",
)

# The tables that Django and guardian bring.
declare(models.User.groups.through, nothing="id user group")
declare(models.User.user_permissions.through, nothing="id user permission")
declare(Group, nothing="id name")
declare(Group.permissions.through, nothing="id group permission")
declare(Permission, nothing="id name content_type codename")
declare(ContentType, nothing="id app_label model")
declare(Session, nothing="session_key expire_date", account="session_data")
declare(UserObjectPermission, nothing="id permission content_type object_pk user")
declare(GroupObjectPermission, nothing="id permission content_type object_pk group")
