from tests.machine import fuzzing


def test_no_program_crashes_the_interpreter():
    outcomes = {fuzzing.run(seed) for seed in range(600)}
    assert outcomes == {"ended", "waiting", "timeout", "refused"}
