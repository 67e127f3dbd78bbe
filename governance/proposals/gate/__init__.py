"""The steps by which a proposal moves towards being applied. Each needs the workspace's lock."""
