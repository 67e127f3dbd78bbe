"""The people whom memory is about: finding one, and all that is held of them."""
