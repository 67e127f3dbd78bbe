"""Fitting the search ranker, and exporting what is needed to train one."""
