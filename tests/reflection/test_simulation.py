from tests.reflection.simulation.arms import Arm, scripted_model


def test_the_gated_arm_runs_for_a_few_days(db):
    with scripted_model() as model:
        tally = Arm("gated", 100, model).live(days=7)
    assert tally["tasks"] == 21
    assert tally["applied"] > 0
