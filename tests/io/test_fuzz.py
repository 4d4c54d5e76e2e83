"""A short run of the fuzz; io_fuzz.py runs it for longer."""

from io_fuzz import read_damaged, samples


def test_damaged_files_end_in_results_or_plain_refusals(tmp_path):
    originals = samples()
    assert {read_damaged(seed, originals, tmp_path) for seed in range(150)} == {"read", "refused"}
