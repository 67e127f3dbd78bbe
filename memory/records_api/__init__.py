"""Every route for records and items. It lies above ``runs``, since a record may name its run."""
