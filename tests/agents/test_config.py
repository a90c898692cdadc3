import tomllib
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import pytest

from agents import config
from agents.errors import BadInput
from agents.kinds import KINDS, open_fleet

SHIPPED = Path(__file__).parents[2] / "config.toml"


def test_the_shipped_config_has_every_setting_at_its_default():
    loaded = config.load(SHIPPED)
    written = tomllib.loads(SHIPPED.read_text())
    assert not any(loaded.schedule.kinds.values()), "a copy of it would undo the local schedule"
    for kind in KINDS.values():
        for beat, line in kind().schedule.items():
            assert f'# {beat} = "{line}"' in SHIPPED.read_text()
    assert replace(loaded, schedule=replace(loaded.schedule, kinds={})) == config.Config()
    for section in fields(config.Config):
        names = (
            {setting.name for setting in fields(section.type)} - {"kinds"}
            if is_dataclass(section.type)
            else set()
        )
        assert names <= written[section.name].keys(), section.name


def test_a_config_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "config.toml").write_text(SHIPPED.read_text(), "utf-8-sig", newline="\r\n")
    assert config.load(tmp_path / "config.toml") == config.load(SHIPPED)


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ("[model\n", "not valid TOML.*line 1"),
        ("[model]\nmax_step = 3", "Did you mean model.max_steps"),
        ("[modle]", "Did you mean model"),
        ("model = 3", "model should be a table"),
        ("[model]\nmax_steps = true", "max_steps should be a whole number"),
        ("[budget]\nbackground_share = 70", "from 0 to 1"),
        ("[worker]\nlease_seconds = nan", "lease_seconds"),
        ("[console]\ntheme = 'pink'", "one of dark, light"),
        ("[schedule]\ntimezone = 'Mars/Olympus'", "not a time zone"),
        ("[schedule.market]\ndream = '61 * * * *'", "schedule.market.dream.*not a cron line"),
        ("[schedule.market]\ndream = '0 0 30 2 *'", "not a cron line"),
        ("[schedule.market]\ndrem = '0 0 * * *'", "drem is not one of its beats"),
        ("[schedule.markets]\ndream = '0 0 * * *'", "not a kind of agent"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
)
def test_a_bad_config_is_refused_by_name_before_anything_is_made(tmp_path, toml, named):
    (tmp_path / "bad.toml").write_text(toml)
    with pytest.raises(BadInput, match=named):
        open_fleet(tmp_path / "home", tmp_path / "bad.toml")
    assert not (tmp_path / "home").exists()
