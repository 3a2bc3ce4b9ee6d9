from tests.cli.helpers import python

PYTEST = "-m", "pytest", "-p", "game.testing.plugin", "-p", "no:cacheprovider", "-q"


def test_scripts_are_collected_in_a_project_of_one_s_own(tmp_path):
    (tmp_path / "test_good.tide").write_text("# terrain: void\nassert block 0 -1 0 air")
    (tmp_path / "test_bad.tide").write_text("setblock 0 0 0 water\nassert block 1 0 0 water")
    (tmp_path / "helper.tide").write_text("not a test")
    output = python(*PYTEST, cwd=tmp_path).stdout
    assert "1 failed, 1 passed" in output
    assert "test_bad.tide:2: Assertion failed at tick 0: expected water" in output
    assert "...W....." in output


def test_other_test_runs_load_nothing_heavy(tmp_path):
    check = "import sys\ndef test_light(): assert not {'numpy', 'numba'} & set(sys.modules)"
    (tmp_path / "test_other.py").write_text(check)
    assert "1 passed" in python(*PYTEST, "-p", "no:hypothesispytest", cwd=tmp_path).stdout
