"""What is asked of those who sign in."""

from pydantic import Field

from memory.workspaces.policy.fields import Section


class AccessRules(Section):
    heading = "Signing in"

    second_factor_required: bool = Field(
        default=False,
        title="Require a second factor",
        description="Members need an authenticator app to open this workspace in a browser. "
        "API tokens go on working, but only new ones can administer.",
    )
