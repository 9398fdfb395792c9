from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from eigensweep.studies.batches import batches
from eigensweep.studies.steps import BLOCK_SECONDS, Cost, Step

STEPS = st.lists(st.tuples(st.sampled_from("ab"), st.floats(1e-3, 4.9)), min_size=1, max_size=200)


@given(STEPS, st.integers(1, 64))
def test_batches_take_each_short_step_once_and_stay_short(drawn, cores):
    steps = [
        Step(rule, {}, str(number), Path(str(number)), {}, Cost(seconds))
        for number, (rule, seconds) in enumerate(drawn)
    ]
    jobs = [[*leader.riders, leader] for leader in batches(steps, cores)]
    assert sorted(step.key for job in jobs for step in job) == sorted(step.key for step in steps)
    for job in jobs:
        assert len({step.rule for step in job}) == 1
        assert sum(drawn[int(step.key)][1] for step in job) < 1.25 * BLOCK_SECONDS
