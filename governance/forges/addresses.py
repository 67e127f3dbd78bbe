"""From a repository's web address to its place in the forge's API."""

from urllib.parse import quote, unquote

from governance.forges.models import Kind
from memory.errors import Invalid
from memory.web import allowed_addresses

_EXAMPLES: dict[str, str] = {
    Kind.GITHUB: "https://github.com/OWNER/NAME",
    Kind.GITLAB: "https://gitlab.com/GROUP/NAME",
    Kind.GITEA: "https://HOST/OWNER/NAME",
}


def tidy(url: str) -> str:
    """Without what a clone's address, or one of GitLab's inner pages, adds."""
    parts = allowed_addresses.parse_url(url.strip())
    path = parts.path.partition("/-/")[0].rstrip("/").removesuffix(".git")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def api_of(kind: str, url: str) -> str:
    """The address to which ``/statuses/COMMIT`` is added."""
    scheme, host, path, _, _ = allowed_addresses.parse_url(url)
    names, site = path.split("/")[1:], f"{scheme}://{host}"
    is_too_long = kind == Kind.GITHUB and len(names) > 2
    if len(names) < 2 or is_too_long or {"", ".", ".."} & set(names):
        raise Invalid(f"Give the address of the repository's front page, as in {_EXAMPLES[kind]}.")
    if kind == Kind.GITLAB:
        # Groups nest, so only the API's own address can tell that GitLab is served from a folder.
        if "/api/v4/projects/" in path:
            return url
        return f"{site}/api/v4/projects/{quote(unquote(path[1:]), safe='')}"
    if kind == Kind.GITEA:
        return "/".join([site, *names[:-2], "api/v1/repos", *names[-2:]])
    if host.removeprefix("www.") == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host.removeprefix('www.')}/repos{path}"
    return f"{site}/api/v3/repos{path}"
