from hypothesis import given
from hypothesis import strategies as st

from eigensweep.cache.blocks import BLOCK_SECONDS, Block, Computation, share_jobs
from eigensweep.cache.costs import Cost

BLOCKS = st.lists(st.tuples(st.sampled_from("ab"), st.floats(1e-3, 4.9)), min_size=1, max_size=200)


@given(BLOCKS, st.integers(1, 64))
def test_batches_take_each_short_block_once_and_stay_short(drawn, cores):
    blocks = [
        Block(Computation(script, number, Cost(seconds)))
        for number, (script, seconds) in enumerate(drawn)
    ]
    jobs = share_jobs(blocks, cores)
    assert sorted(block.of.settings for job in jobs for block in job) == list(range(len(drawn)))
    for job in jobs:
        assert len({block.of.script for block in job}) == 1
        assert sum(block.of.cost.seconds for block in job) < 1.25 * BLOCK_SECONDS
