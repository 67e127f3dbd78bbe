"""Showing the answer to a pull request on GitHub, GitLab or Gitea, as a status of its commit."""
