import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.installation import CHECKOUT


def test_every_dependency_is_pinned_with_no_download_address():
    lines = (CHECKOUT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert not [pin for pin in pins if pin.url]

    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    wanted = {canonicalize_name(Requirement(each).name) for group in groups for each in group}
    assert wanted <= {pin.name for pin in pins}, "run `make constraints`"
