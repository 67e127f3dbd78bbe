from typing import Any

from django import forms

from memory.formats.trial_plan import METRICS, MOST_DAYS, MOST_POINTS, MOST_SHARE, TrialPlan

LABELS = {
    "reward": "Overall score",
    "test": "Scores from tests",
    "human": "Scores from people",
    "judge": "Scores from a judge",
    "metric": "Scores from metrics",
    "reported": "Runs with an outcome",
}


class PlanForm(forms.Form):
    share = forms.IntegerField(
        label="Percentage of users who get the change", min_value=1, max_value=MOST_SHARE
    )
    days = forms.IntegerField(label="Days until the result", min_value=1, max_value=MOST_DAYS)

    def __init__(self, data: Any = None, *, plan: TrialPlan | None = None) -> None:
        super().__init__(data, initial=plan.model_dump() if plan else {})
        for name in METRICS:
            self.fields[f"guard-{name}"] = forms.IntegerField(
                label=LABELS[name],
                required=False,
                min_value=0,
                max_value=MOST_POINTS,
                initial=plan.guards.get(name) if plan else None,
            )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        points = {name: given.pop(f"guard-{name}", None) for name in METRICS}
        return given | {"guards": {name: each for name, each in points.items() if each is not None}}
