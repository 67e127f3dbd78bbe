from governance.notifications.messages import facts
from governance.notifications.models import Delivery


def test_people_are_told_figures_in_plain_words_and_no_ids():
    data = {"agent": "agt_" + "a1" * 12, "kappa": 0.25, "back_to": 3}
    assert facts(Delivery(data=data)) == ["Back to: 3", "Agreement beyond chance: 0.25"]
