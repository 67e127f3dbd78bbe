from audit.registry import declare
from governance.learning.advisor import models

declare(
    models.Questionnaire,
    workspace="agent__workspace",
    nothing="id agent must_remember must_improve yeses failures",
    text="signal",
)
