from audit.registry import declare
from governance.notifications import models

declare(
    models.Channel,
    workspace="workspace",
    nothing="id workspace format topics encrypted_url url_hint encrypted_secret "
    "encrypted_old_secret old_secret_until paused_at failures_in_a_row "
    "held_until rests_until created_at",
    name="name",
)
declare(
    models.Delivery,
    workspace="workspace",
    nothing="id workspace channel member is_personal topic target document link data state "
    "attempts outcome created_at attempted_at due_at expires_at",
)
declare(
    models.Preferences,
    workspace="member__workspace",
    nothing="id member muted_topics wants_digest digest_hour last_digest_on",
)
