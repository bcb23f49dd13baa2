"""Spark's addresses are neither taken for files nor given away. No Spark is started."""

from pathlib import Path

import pytest

from linkwell.api.init import saved_database
from linkwell.api.opening import check_built
from linkwell.errors import LinkwellError
from linkwell.warehouses import connect


@pytest.mark.parametrize("address", ["local[2]", "spark://master:7077", "sc://host:15002"])
def test_an_address_is_not_a_file(address):
    check_built(address, None)
    assert saved_database(address, Path("specs")) == address


@pytest.mark.parametrize("parameters", ["token=hunter2", "use_ssl=true;x-api-key=hunter2"])
def test_a_spec_is_saved_without_the_parameters_of_spark_connect(parameters):
    assert saved_database(f"sc://host:15002/;{parameters}", Path()) == "${LINKWELL_DATABASE}"


@pytest.mark.parametrize(
    "address",
    [
        "sc://ann:hunter2@host",
        "spark://ann:hunter2@host:7077",
        "sc://host?token=hunter2",
        "sc:/host/;token=hunter2",
    ],
)
def test_a_misplaced_secret_is_refused_and_not_shown(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LinkwellError, match=";token=") as caught, connect(address, "linkage"):
        pass
    assert "hunter2" not in str(caught.value)
