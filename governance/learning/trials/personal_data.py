from audit.registry import declare
from governance.learning.trials import models

declare(
    models.Conclusion,
    workspace="trial__document__workspace",
    nothing="trial looks concluded_at winner breached figures",
)
