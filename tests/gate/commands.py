"""The import and export commands, as a world's people run them."""

from tests.support import commands


def run(world, *arguments):
    return commands.run(*arguments, "--workspace", world.workspace.name)


def run_import(world, *arguments, by=None):
    user = (by or world.admin).holder.user.username
    return run(world, "import", *arguments, "--as", user, "--agent", world.agent.holder.name)


def imported(world, *arguments):
    """Import one document and approve it."""
    [proposal] = run_import(world, *arguments)["proposals"]
    applied = world.approve({"id": proposal})
    assert applied["status"] == "applied", applied
    return applied


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
