from audit.registry import declare
from governance.incidents import models

# An incident about a subject is not theirs to erase: it goes on protecting the others.
declare(
    models.Incident,
    workspace="workspace",
    nothing="id workspace status agent subject run entry records since until writers terms_digest "
    "embargo choices searched_at stamp rounds opened_by opened_at ordered_by contained_by "
    "contained_at closed_at",
    text="reason origin text closing_reason",
)
declare(
    models.Item,
    workspace="incident__workspace",
    nothing="id incident key type why via included subject at",
)
declare(
    models.RuleDecision,
    workspace="incident__workspace",
    nothing="id incident entry verdict proposal reviewer created_at",
    text="reason",
)
