from audit.registry import declare
from governance.learning.ranker import models

declare(
    models.Fit,
    workspace="agent__workspace",
    nothing="id agent asked_by result runs held_out in_force fitted figures proposal created_at",
)
declare(
    models.TrainingExport,
    workspace="agent__workspace",
    nothing="id agent requester is_approved decided_by created_at expires_at",
    text="recipient purpose",
)
