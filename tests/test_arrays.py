import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifewright as lw
from tests.oracle import evolve, random_board
from tests.strategies import any_rule, seeds

sides = st.integers(1, 12)
batches = st.sampled_from([(), (1,), (7,), (8,), (3, 7)])


@given(batches, sides, sides, st.integers(0, 4), any_rule, st.booleans(), seeds)
def test_step_and_history_treat_each_board_alone(batch, height, width, steps, rule, wrap, seed):
    flat = random_board(int(np.prod(batch)) * height, width, seed).reshape(-1, height, width)
    boards = flat.reshape(*batch, height, width)
    expected = [[evolve(board, n, rule, wrap) for board in flat] for n in range(steps + 1)]
    expected = np.reshape(expected, (steps + 1, *boards.shape))
    assert np.array_equal(lw.history(boards, steps, rule=rule, wrap=wrap), expected)
    assert np.array_equal(lw.step(boards, steps, rule=rule, wrap=wrap), expected[-1])


def test_batch_larger_than_one_group():
    boards = random_board(500 * 30, 30).reshape(500, 30, 30)
    assert np.array_equal(lw.step(boards, 2), [evolve(board, 2) for board in boards])


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
@pytest.mark.parametrize("generations", [0, 3])
def test_result_is_a_new_array_of_the_same_type(dtype, generations):
    board = random_board(700, 450).astype(dtype).T
    board.flags.writeable = False
    result = lw.step(board, generations)
    assert (result.dtype, np.shares_memory(result, board)) == (board.dtype, False)
    assert np.array_equal(result, evolve(board, generations))


def test_empty_arrays_keep_their_shape():
    assert lw.step([]).shape == (0,)
    assert lw.step(np.zeros((0, 3, 3))).shape == (0, 3, 3)
    assert lw.history(np.zeros((2, 0)), 4).shape == (5, 2, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lw.step([[0, 1], [1]]), "one length"),
        (lambda: lw.step([[[0, 0]], [[0, 3]]]), r"\[1, 0, 1\] is 3"),
        (lambda: lw.step([[0]], wrap="box"), "True or False"),
        (lambda: lw.step([[0]], -1), "generations"),
        (lambda: lw.history([[0]], 10**18), "memory"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(lw.LifeError, match=message):
        call()
