from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken

from audit.registry import declare
from memory.accounts import models

declare(
    models.Invitation,
    workspace="workspace",
    nothing="id workspace roles inviter secret_hash mailed created_at expires_at",
    account="email",
)
declare(models.GroupRule, workspace="workspace", nothing="id workspace roles", account="group")
declare(models.GroupGrant, workspace="member__workspace", nothing="member roles")
# Its keys are keyed digests, and its values are times.
declare(models.CacheEntry, nothing="cache_key value expires")

# The tables that allauth brings.
declare(EmailAddress, nothing="id user verified primary", account="email")
declare(Authenticator, nothing="id user type", account="data created_at last_used_at")
declare(SocialAccount, nothing="id user provider", account="uid last_login date_joined extra_data")
# These stay empty.
declare(EmailConfirmation, nothing="id email_address created sent key")
declare(SocialApp, nothing="id provider provider_id name client_id secret key settings")
declare(SocialToken, nothing="id app account expires_at", account="token token_secret")
