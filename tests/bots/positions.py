import numpy as np

from match3np._play.batch import Batch


def random_positions(level, n_games, n_moves):
    """One batch of live games, after each round of random moves."""
    batch, rng = Batch([level], n_games), np.random.default_rng(0)
    batch.reset(np.arange(n_games), 1, np.arange(n_games))
    for _ in range(n_moves):
        yield batch
        masks = batch.observe()[1]
        batch.step((masks * rng.random(masks.shape)).argmax(axis=1))
        batch.keep_live()
        if not len(batch.states):
            return
