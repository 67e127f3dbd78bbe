import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from governance.drift.statistics import regressions
from governance.drift.statistics.agreement import Agreement
from governance.drift.statistics.credit import Contrast, Doubt, Verdict, estimate
from governance.drift.statistics.effects import Sample, effect
from governance.drift.statistics.reward import composite
from tests.drift import simulations as simulated


@pytest.fixture
def random():
    return np.random.default_rng(7)


def test_kappa_is_scikit_learns(random):
    for size in (8, 40, 500):
        first = random.random(size)
        second = np.clip(first + random.normal(0.1, 0.3, size), 0, 1)
        pairs = list(zip(first, second, strict=True))
        weeks = [Agreement.of(pairs[:3]), Agreement.of(pairs[3:])]
        expected = cohen_kappa_score(first >= 0.5, second >= 0.5)
        assert Agreement.pooled(weeks).kappa == pytest.approx(expected)


def test_kappa_is_undefined_without_variety():
    assert Agreement.pooled([]).kappa is Agreement.of([(1, 1)] * 9).kappa is None


def test_unclustered_intervals_are_welchs(random):
    exposed = np.arange(1_000) < 200
    rewards = np.where(exposed, random.beta(1, 1, 1_000), random.beta(8, 5, 1_000))
    welch = stats.ttest_ind(rewards[exposed], rewards[~exposed], equal_var=False)
    found = effect(Sample.of(rewards), exposed)
    assert found.size / found.error == pytest.approx(welch.statistic)
    # The degrees of freedom come from the sizes of the two sides, where Welch's use their spread.
    assert found.interval(0.01) == pytest.approx([*welch.confidence_interval(0.99)], abs=5e-4)


def test_clustered_intervals_are_those_of_the_subjects_means(random):
    subjects = np.repeat(np.arange(40), 10)
    rewards = random.uniform(0.2, 0.8, 40)[subjects] + random.uniform(-0.1, 0.1, 400)
    means = rewards.reshape(40, 10).mean(axis=1)
    expected = stats.ttest_ind(means[:20], means[20:]).confidence_interval(0.95)
    found = effect(Sample.of(rewards, subjects), subjects < 20)
    assert found.interval(0.05) == pytest.approx([*expected], abs=2e-4)


@pytest.mark.parametrize("people", [1, 3, 40])
def test_any_number_of_subjects_can_show_an_effect(random, people):
    used = random.random(600) < 0.2
    rewards = (random.random(600) < 0.8 - 0.4 * used).astype(float)
    [found] = estimate(Sample.of(rewards, random.integers(people, size=600)), [Contrast(used)])
    assert found.verdict is Verdict.HARMFUL
    assert found.low < -0.4 < found.high


@pytest.mark.parametrize("people", [3, 40])
def test_one_unhappy_subject_condemns_nothing(people):
    subjects = np.arange(600) % people
    theirs = subjects == 0
    [found] = estimate(Sample.of(1.0 - theirs, subjects), [Contrast(theirs)])
    assert found.verdict is Verdict.UNKNOWN


def test_an_entry_is_not_blamed_for_its_company(random):
    bad = random.random(2_000) < 0.2
    friend = random.random(2_000) < np.where(bad, 0.8, 0.1)
    sample = Sample.of((random.random(2_000) < 0.8 - 0.4 * bad).astype(float))
    assert estimate(sample, [Contrast(friend)])[0].verdict is Verdict.HARMFUL
    beside, culprit = estimate(sample, [Contrast(friend), Contrast(bad)])
    assert (beside.doubt, culprit.verdict) == (Doubt.EXPLAINED, Verdict.HARMFUL)
    assert beside.low < 0 <= beside.high


def test_equal_scores_show_nothing():
    [found] = estimate(Sample.of(np.full(100, 0.7)), [Contrast(np.arange(100) < 30)])
    assert found.verdict is Verdict.UNKNOWN


def test_the_reward_weighs_the_sources_that_reported():
    weights = {"test": 3, "judge": 1, "human": 0}
    assert composite({"test": 1, "judge": 0}, weights) == 0.75
    assert composite({"judge": 0.4}, weights) == 0.4
    assert composite({"human": 1}, weights) is None


def test_simulated_harm_is_found_and_none_is_imagined():
    assert sum(simulated.verdicts(seed, harm=0.2)[0] is Verdict.HARMFUL for seed in range(10)) >= 9
    assert sum(Verdict.HARMFUL in simulated.verdicts(seed) for seed in range(40)) <= 2


def test_a_steady_year_has_at_most_one_false_alarm_and_a_real_drop_is_caught():
    assert max(map(simulated.alarms_in_a_year, range(3))) <= 1
    assert sum(simulated.catches_a_drop(seed, 500) for seed in range(10)) >= 9


@pytest.mark.parametrize(
    ("judge", "others", "rings"), [(0.2, 0, True), (0.2, 0.2, False), (0, -0.2, False)]
)
def test_only_a_judge_that_rises_alone_is_suspect(random, judge, others, rings):
    days = random.normal(0.6, 0.02, (28, 2))
    days[21:] += judge, others
    found = regressions.judge_gap(days[:21], days[21:], yearly_budget=0.1, at_least=0.1)
    assert (found is not None) == rings
