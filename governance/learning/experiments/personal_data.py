from audit.registry import declare
from governance.learning.experiments import models

declare(
    models.Evaluation,
    workspace="experiment__document__workspace",
    nothing="experiment looks concluded_at winner breached figures",
)
